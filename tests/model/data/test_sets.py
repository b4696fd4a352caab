"""IDX sets, .npz archives and folders of images, and every reader under damage."""

import gzip
import io
import random

import numpy as np
import pytest
from PIL import Image

from backscope.model.data.builtin import digits8, mnist
from backscope.model.data.dataset import DataSource
from backscope.model.data.loading import load_data
from backscope.model.errors import BackscopeError
from tests.model.damage import ROUNDS

X = mnist().test.inputs[:70].reshape(-1, 28, 28)
Y = mnist().test.targets[:70]


def load(path, like=None):
    return load_data(DataSource(str(path)), like=like)


def pairs(*splits):
    return sorted((x.tobytes(), int(y)) for split in splits for x, y in zip(split.inputs, split.targets, strict=True))


def expected(part=slice(None)):
    return sorted((x.tobytes(), int(y)) for x, y in zip(X[part], Y[part], strict=True))


def idx(values):
    return bytes([0, 0, 8, values.ndim]) + np.array(values.shape, ">u4").tobytes() + values.tobytes()


def npz(**arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


@pytest.fixture
def idx_set(tmp_path):
    (tmp_path / "train-images-idx3-ubyte.gz").write_bytes(gzip.compress(idx(X[:50])))
    (tmp_path / "train-labels-idx1-ubyte").write_bytes(idx(Y[:50]))
    (tmp_path / "t10k-images.idx3-ubyte").write_bytes(idx(X[50:]))
    (tmp_path / "t10k-labels.idx1-ubyte").write_bytes(idx(Y[50:]))
    return tmp_path


def test_an_idx_set_opens_by_its_folder_or_any_file(idx_set):
    for path in (idx_set, *idx_set.iterdir()):
        data = load(path)
        assert (pairs(data.train), pairs(data.test)) == (expected(slice(50)), expected(slice(50, None)))
        assert data.signature.reads_digits


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "has no file of labels"),
        (idx(Y[:49]), "do not pair up"),
        (idx(Y[:50])[:-1], "train-labels-idx1-ubyte: it is shorter"),
        (bytes([0, 0, 8, 2]) + b"\xff" * 8, "more than the limit"),
        (b"hello", "not an IDX file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_idx_set_is_refused(idx_set, content, message):
    labels = idx_set / "train-labels-idx1-ubyte"
    labels.write_bytes(content) if content else labels.unlink()
    with pytest.raises(BackscopeError, match=message):
        load(idx_set)


@pytest.mark.parametrize(
    "arrays",
    [
        {"X": X, "y": Y},
        {"X": X.reshape(70, -1) / 255, "y": np.eye(10)[Y]},
        {"images": X[:, None] / 127.5 - 1, "labels": Y[:, None]},
        {"arr_0": np.repeat(X[..., None], 3, axis=3), "arr_1": Y.astype(str)},
        {"x_train": X[:50], "y_train": Y[:50], "x_test": X[50:], "y_test": Y[50:]},
    ],
)
def test_npz_forms_give_the_same_pictures(tmp_path, arrays):
    (tmp_path / "d.npz").write_bytes(npz(**arrays))
    data = load(tmp_path / "d.npz")
    assert pairs(data.train, data.test) == expected()
    assert data.signature.reads_digits
    assert data.held_out == ("x_test" not in arrays)


def test_an_npz_regression_of_two_values(tmp_path):
    x = np.random.default_rng(0).normal(size=(50, 3))
    (tmp_path / "d.npz").write_bytes(npz(X=x, y=x[:, :2] * 10))
    data = load(tmp_path / "d.npz")
    assert data.signature.output_names == ("y1", "y2")
    np.testing.assert_array_equal(data.test.targets, data.test.inputs[:, :2] * 10)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"X": X, "y": Y.astype(object)}, "pickled objects"),
        ({"weights": X}, "but holds weights"),
        ({"x_train": X, "y_train": Y, "x_test": X}, "not its targets"),
        ({"X": np.full((70, 2), np.inf), "y": Y}, "infinite"),
        ({"X": X, "y": np.full(70, np.nan)}, "target of sample 1 is missing"),
    ],
)
def test_a_bad_npz_is_refused(tmp_path, arrays, message):
    (tmp_path / "d.npz").write_bytes(npz(**arrays))
    with pytest.raises(BackscopeError, match=message):
        load(tmp_path / "d.npz")


def write_images(folder, part=slice(None), change=lambda pixels: pixels):
    for number, (pixels, label) in enumerate(zip(X[part], Y[part], strict=True)):
        (folder / str(label)).mkdir(parents=True, exist_ok=True)
        Image.fromarray(change(pixels)).save(folder / str(label) / f"{number}.PNG")


@pytest.mark.parametrize("change", [lambda pixels: pixels, lambda pixels: 255 - pixels.repeat(4, 0).repeat(4, 1)])
def test_a_folder_for_each_class(tmp_path, change):
    write_images(tmp_path, change=change)
    (tmp_path / "3" / "Thumbs.db").touch()
    data = load(tmp_path)
    assert pairs(data.train, data.test) == expected()
    assert data.signature.reads_digits


def test_train_and_test_folders_share_their_classes(tmp_path):
    write_images(tmp_path / "Train")
    write_images(tmp_path / "test", slice(3))
    assert pairs(load(tmp_path).test) == expected(slice(3))
    small = load(tmp_path / "test", like=digits8().signature).test
    assert (small.inputs.shape, sorted(small.targets)) == ((3, 64), sorted(Y[:3]))
    assert 8 < small.inputs.max() <= 16
    (tmp_path / "test" / "7" / "bad.png").write_bytes(b"\x89PNG")
    with pytest.raises(BackscopeError, match=r"bad\.png: damaged"):
        load(tmp_path)


@pytest.mark.parametrize(
    ("name", "message"),
    [("none.csv", "no such file or data set"), ("a.xlsx", "save the sheet as CSV"), ("", "no folder")],
)
def test_what_is_not_data_is_named(tmp_path, name, message):
    (tmp_path / "a.xlsx").touch()
    with pytest.raises(BackscopeError, match=message):
        load(tmp_path / name)


ORIGINALS = {
    "t.csv": b"Title\nid,a,b,c\n" + b"".join(b'%d,%d.5,"w%d",%d\n' % (n, n, n % 3, n % 2) for n in range(14)),
    "u.csv": b"1,5;2;x\n2,5;3;y\n4;NA;x\n",
    "t.csv.gz": gzip.compress(b"1,2\n3,4\n", mtime=0),
    "t.npz": npz(X=np.arange(24.0).reshape(12, 2), y=np.arange(12) % 2),
    "train-images": idx(X[:12, 12:15, 12:15]),
}
PIECES = [
    b"",
    b",",
    b";",
    b"\n",
    b'"',
    b"\0",
    b"\xff",
    b" ",
    b"\t",
    b"-",
    b"1e29",
    b"1e-320",
    b"NA",
    b"x",
    b"#",
    b"\x0d",
]


@pytest.mark.parametrize("name", ORIGINALS)
def test_damage_gives_sound_data_or_one_line(tmp_path, name):
    (tmp_path / "train-labels").write_bytes(idx(Y[:12]))
    (tmp_path / name).write_bytes(ORIGINALS[name])
    like, rng = load(tmp_path / name).signature, random.Random(0)
    for _ in range(ROUNDS):
        content = bytearray(ORIGINALS[name])
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(content) + 1)
            content[at : at + rng.choice([0, 1, 1, 1, 9])] = rng.choice([*PIECES, rng.randbytes(1)])
        (tmp_path / name).write_bytes(content)
        try:
            data = load(tmp_path / name, rng.choice([None, like]))
        except BackscopeError as error:
            assert str(error).startswith(f"{tmp_path / name}: ") and "\n" not in str(error)
        else:
            assert len(data.train) and len(data.test)
            assert np.isfinite(data.signature.scaling.apply(data.train.inputs, np.float32)).all()


def test_fashion_mnist_is_known_by_its_first_labels_and_is_not_digits(tmp_path):
    labels = np.resize(np.uint8([9, 0, 0, 3, 0, 2, 7, 2, 5, 5, 0, 9, 1, 4, 6, 8]), len(X))
    (tmp_path / "set.npz").write_bytes(npz(X=X, y=labels))
    data = load(tmp_path / "set.npz")
    assert not data.signature.reads_digits and data.signature.output_names[9] == "ankle boot"
    assert load(tmp_path / "set.npz", data.signature).fingerprint == data.fingerprint


def test_the_small_digits_divided_by_16_are_still_those_pictures(tmp_path):
    digits = digits8().test
    (tmp_path / "set.npz").write_bytes(npz(X=digits.inputs / 16, y=digits.targets))
    data = load(tmp_path / "set.npz")
    assert data.signature == digits8().signature and pairs(data.train, data.test) == pairs(digits)
