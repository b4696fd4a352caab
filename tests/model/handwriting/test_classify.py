import pytest

from tests.model.handwriting.scenes import encoded, painted
from tests.model.handwriting.test_pictures import COVER


@pytest.fixture
def seven(tmp_path):
    (tmp_path / "seven.png").write_bytes(encoded(painted(COVER)))
    return tmp_path / "seven.png"


def test_bad_files_are_named_and_the_others_still_read(backscope, tmp_path, seven):
    blank, damaged, missing = (tmp_path / name for name in ("blank.png", "damaged.png", "missing.png"))
    blank.write_bytes(encoded(painted(0 * COVER)))
    damaged.write_bytes(seven.read_bytes()[:200])
    outcome = backscope("classify", "--json", damaged, seven, missing, blank, tmp_path)
    first, second = outcome.objects
    assert (first["file"], first["digit"], first["sure"]) == (str(seven), 7, True)
    assert sum(first["probabilities"]) == pytest.approx(1, abs=1e-5)
    assert (second["digit"], second["probabilities"]) == (None, None)
    assert outcome.status == 1
    for line, path in zip(outcome.err.splitlines(), (damaged, missing, tmp_path), strict=True):
        assert f"{path}: " in line


def test_it_prints_for_people(backscope, seven):
    outcome = backscope("classify", seven)
    assert (outcome.status, outcome.out.startswith(f"{seven}: 7 (")) == (0, True)


def test_a_network_trained_on_the_8x8_digits_reads_pictures(backscope, tmp_path, seven):
    backscope("train", "--data", "digits8", "--epochs", 10, "--out", tmp_path / "small.backscope")
    assert backscope("classify", "--json", "--model", tmp_path / "small.backscope", seven).objects[0]["digit"] == 7


def test_a_network_that_reads_no_digits_is_refused(backscope, tmp_path, seven):
    backscope("train", "--preset", "xor", "--epochs", 1, "--out", tmp_path / "xor.backscope")
    outcome = backscope("classify", "--model", tmp_path / "xor.backscope", seven)
    assert outcome.status == 1
    assert "xor.backscope: this network does not read" in outcome.err
