"""Samples in numpy's .npz archives."""

from pathlib import Path

from backscope.model.arrays import Report
from backscope.model.data.array_samples import array_samples
from backscope.model.data.cells import name_key
from backscope.model.data.samples import Samples
from backscope.model.errors import BackscopeError
from backscope.model.files.archive import open_archive, read_array
from backscope.model.limits import MAX_DATA_BYTES
from backscope.model.network.model import Signature
from backscope.model.text import listed

_INPUTS = ("x", "images", "inputs", "features", "data", "arr0")
_TARGETS = ("y", "labels", "label", "targets", "target", "arr1")


def holds_samples(path: Path) -> bool | None:
    """Whether the archive is data, and not a network. None for two unnamed arrays of floats, which can be either."""
    with open_archive(path, "an .npz archive", MAX_DATA_BYTES) as archive:
        members = {name_key(name.removesuffix(".npy")): name for name in archive.namelist()}
        if members.keys() == {"arr0", "arr1"}:
            return read_array(archive, members["arr1"]).dtype.kind != "f" or None
    splits = ("", "train", "test", "val", "valid")
    return any(word + split in members or split + word in members for word in _INPUTS[:-1] for split in splits)


def npz_samples(path: Path, like: Signature | None, report: Report) -> Samples:
    with open_archive(path, "an .npz archive", MAX_DATA_BYTES) as archive:
        members = {name_key(name.removesuffix(".npy")): name for name in archive.namelist()}

        def pair(split: str) -> tuple[str, str] | None:
            inputs, targets = (
                [members[name] for word in words for name in (word + split, split + word) if name in members]
                for words in (_INPUTS, _TARGETS)
            )
            if split and bool(inputs) != bool(targets):
                raise BackscopeError(
                    f"it has {(inputs or targets)[0]}, but not its {'targets' if inputs else 'inputs'}"
                )
            return (inputs[0], targets[0]) if inputs and targets else None

        train, test = pair("train") or pair(""), pair("test") or pair("val") or pair("valid")
        if not (pairs := [found for found in (train, test) if found]):
            found = listed([name.removesuffix(".npy") for name in members.values()]) or "nothing"
            raise BackscopeError(f"it needs arrays X and y, or x_train, y_train, x_test and y_test, but holds {found}")
        parts = []
        for at, (inputs, targets) in enumerate(pairs):
            report(at / len(pairs))
            parts.append((read_array(archive, inputs), read_array(archive, targets)))
    used = listed([name.removesuffix(".npy") for found in pairs for name in found])
    return array_samples(parts, like, [f"Read the arrays {used}."])
