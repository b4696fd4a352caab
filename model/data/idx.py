"""Samples in IDX files, the format of MNIST, Fashion-MNIST, KMNIST and EMNIST."""

import math
import re
from pathlib import Path

import numpy as np

from backscope.model.arrays import Array, Report, part_of, unreported
from backscope.model.data.array_samples import array_samples
from backscope.model.data.samples import Samples
from backscope.model.data.unpacking import unpack
from backscope.model.errors import BackscopeError, naming
from backscope.model.limits import MAX_CELLS, require_at_most
from backscope.model.network.model import Signature
from backscope.model.text import listed

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_NAME = re.compile(r"(.*?)(train|t10k|test)?[-_.]?(images|labels)(?:[-_.]idx\d?)?(?:[-_.]ubyte)?(?:\.gz)?")


def is_idx(path: Path) -> bool:
    start = unpack(path, most=4)
    return len(start) == 4 and start[:2] == b"\0\0" and start[2] in _TYPES


def read_idx(path: Path, report: Report = unreported) -> Array:
    with naming(path.name):
        header = unpack(path, most=20)
        if not is_idx(path) or not 1 <= header[3] <= 4 or len(header) < (start := 4 + 4 * header[3]):
            raise BackscopeError("it is not an IDX file")
        shape, dtype = np.frombuffer(header[4:start], ">u4").tolist(), np.dtype(_TYPES[header[2]])
        require_at_most(math.prod(max(1, size) for size in shape), MAX_CELLS, "values")
        length = start + math.prod(shape) * dtype.itemsize
        content = unpack(path, report, most=length + 1)
        if len(content) != length:
            raise BackscopeError(f"it is {'shorter' if len(content) < length else 'longer'} than its header says")
        return np.frombuffer(content, dtype, offset=start).reshape(shape)


def idx_sets(folder: Path) -> dict[str, dict[tuple[bool, str], Path]]:
    """The folder's IDX files: for each set's prefix, by (whether it is for testing, "images" or "labels")."""
    sets: dict[str, dict[tuple[bool, str], Path]] = {}
    for path in sorted(folder.iterdir()):
        if (found := _NAME.fullmatch(path.name.lower())) and not path.name.startswith(".") and path.is_file():
            sets.setdefault(found[1], {}).setdefault((found[2] in ("t10k", "test"), found[3]), path)
    return sets


def idx_samples(path: Path, like: Signature | None, report: Report) -> Samples:
    """`path` is the folder of a set, or any one of its files."""
    sets = idx_sets(path if path.is_dir() else path.parent)
    if path.is_dir() and len(sets) > 1:
        raise BackscopeError(f"it holds several IDX sets ({listed(list(sets))}); give a file of the one to use")
    found = _NAME.fullmatch(path.name.lower())
    prefix = next(iter(sets)) if path.is_dir() else found[1] if found else None
    if prefix not in sets:
        raise BackscopeError("IDX files are paired by name, like train-images-idx3-ubyte and train-labels-idx1-ubyte")
    files, parts = sets[prefix], []
    for (is_test, kind), file in files.items():
        if (is_test, other := "labels" if kind == "images" else "images") not in files:
            raise BackscopeError(f"{file.name} has no file of {other} beside it")
    splits = sorted({is_test for is_test, _ in files})
    for at, is_test in enumerate(splits):
        images = read_idx(files[is_test, "images"], part_of(report, at / len(splits), (at + 1) / len(splits)))
        parts.append((images, read_idx(files[is_test, "labels"])))
    notes = [f"Read {listed([file.name for file in files.values()])}."]
    if prefix.startswith("emnist") and all(images.ndim == 3 for images, _ in parts):
        parts = [(images.swapaxes(1, 2), labels) for images, labels in parts]
        notes.append("EMNIST stores its pictures transposed, so they were turned upright.")
    return array_samples(parts, like, notes)
