"""The data sets that ship with Backscope."""

import gzip
from collections.abc import Callable
from functools import cache

import numpy as np

from backscope.assets import ASSETS
from backscope.model.arrays import Array
from backscope.model.data.dataset import Dataset, DataSource, Split
from backscope.model.data.toys import TOYS
from backscope.model.network.model import Scaling, Signature

DIGITS = tuple("0123456789")


@cache
def mnist() -> Dataset:
    def read(name: str, header: int) -> Array:
        return np.frombuffer(gzip.decompress((ASSETS / "data" / "mnist" / name).read_bytes()), np.uint8, offset=header)

    def split(prefix: str) -> Split:
        labels = read(f"{prefix}-labels-idx1-ubyte.gz", 8)
        return Split(lambda: read(f"{prefix}-images-idx3-ubyte.gz", 16).reshape(-1, 784), labels)

    signature = Signature((28, 28), "classify", DIGITS, Scaling("unit", factor=(1 / 255,)))
    return Dataset("MNIST", DataSource("mnist"), split("train"), split("t10k"), signature, version="mnist")


@cache
def digits8() -> Dataset:
    """The 8×8 digits, with a fixed quarter held out."""
    table = np.loadtxt(ASSETS / "data" / "digits8x8.csv.gz", delimiter=",").astype(np.uint8)
    # The legacy generator's stream is frozen, so the split is the same under every numpy.
    table = table[np.random.RandomState(0).permutation(len(table))]
    train, test = (Split(part[:, :-1].copy(), part[:, -1].copy()) for part in np.split(table, [len(table) * 3 // 4]))
    signature = Signature((8, 8), "classify", DIGITS, Scaling("unit", factor=(1 / 16,)), full_ink=16)
    return Dataset("8×8 digits", DataSource("digits8"), train, test, signature)


BUILT_IN: dict[str, Callable[[], Dataset]] = {"mnist": mnist, "digits8": digits8, **TOYS}
