import os

import pytest

from backscope.model import BackscopeError, load, save
from backscope.model.files.atomic import atomic_write
from backscope.model.files.run_file import save_run

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits, links and pipes")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "a.backscope").write_bytes(b"old")
    return tmp_path / "a.backscope"


@posix
@pytest.mark.parametrize("room", [0, 500, 20_000])
def test_a_disk_that_fills_leaves_the_old_file_whole(fixtures, old, room):
    import resource

    run, usual = load(fixtures / "version-1.backscope"), resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(BackscopeError, match=r"a.backscope: File too large"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
        try:
            save(run, old)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"old"]


def test_a_cancelled_save_leaves_the_old_file_whole(fixtures, old):
    def cancel(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        save_run(load(fixtures / "version-1.backscope"), old, report=cancel)
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"old"]


@posix
def test_it_writes_through_a_link_and_keeps_the_permissions(old):
    old.chmod(0o640)
    (link := old.with_name("link")).symlink_to(old)
    with atomic_write(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), old.read_bytes(), old.stat().st_mode & 0o777) == (True, b"new", 0o640)


@posix
def test_only_a_file_is_ever_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path, cause in (
        (tmp_path / "pipe", "not a file"),
        (tmp_path, "not a file"),
        (tmp_path / "no" / "a", "No such"),
    ):
        with pytest.raises(BackscopeError, match=cause), atomic_write(path):
            pass
    assert (tmp_path / "pipe").is_fifo()


def test_a_read_only_file_is_not_replaced(old):
    old.chmod(0o444)
    if os.access(old, os.W_OK):
        pytest.skip("this user may write to any file")
    with pytest.raises(BackscopeError, match="read-only"), atomic_write(old):
        pass
