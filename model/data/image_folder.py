"""Samples in a folder of images for each class, with or without train/ and test/ above those."""

from pathlib import Path

import numpy as np

from backscope.model.arrays import Array, Report
from backscope.model.data.column import Column
from backscope.model.data.pictures import Pictures
from backscope.model.data.samples import Samples
from backscope.model.errors import BackscopeError
from backscope.model.handwriting.pictures import SUFFIXES, open_picture
from backscope.model.limits import MAX_CELLS, MAX_CLASSES, MAX_SAMPLES, require_at_most
from backscope.model.network.model import Signature
from backscope.model.text import counted, listed, natural_order, printable, tidy

_TRAIN, _TEST = ("train", "training"), ("test", "testing", "val", "valid", "validation")
_LARGEST_KEPT, _SHRUNK = 64 * 64, (28, 28)


def folder_samples(folder: Path, like: Signature | None, report: Report) -> Samples:
    notes: list[str] = []
    inside = {child.name.lower(): child for child in _children(folder) if child.is_dir()}
    train, test = (next((inside[name] for name in names if name in inside), None) for names in (_TRAIN, _TEST))
    roots = [root for root in (train, test) if root] if train or len(inside) == 1 else []
    if roots and (spare := [child.name for child in inside.values() if child not in roots]):
        notes.append(f"Left out the folders {listed(spare)}.")
    parts = [_labelled_files(root, notes) for root in roots or [folder]]
    if not parts[0]:
        raise BackscopeError("it has no IDX files, and no folder of images for each class")
    if len(parts) > 1 and not parts[1]:
        notes.append(f"Left out {roots[1].name}, which has no folder of images for each class.")
        parts.pop()
    files = [file for part in parts for file in part]
    require_at_most(len(files), MAX_SAMPLES, "pictures")
    pictures = _pictures([file for _, file in files], like, notes, report)
    labels = Column("folder", np.array([label for label, _ in files], object), named=False)
    return Samples(pictures, [labels], notes, len(parts[0]) if len(parts) > 1 else None)


def _children(folder: Path) -> list[Path]:
    shown = (child for child in folder.iterdir() if not child.name.startswith((".", "__")))
    return sorted(shown, key=lambda child: natural_order(child.name))


def _labelled_files(root: Path, notes: list[str]) -> list[tuple[str, Path]]:
    classes = [child for child in _children(root) if child.is_dir()]
    require_at_most(len(classes), MAX_CLASSES, "folders of classes")
    found = []
    for folder in classes:
        label = tidy(printable(folder.name)) or "?"
        found += [(label, file) for file in _children(folder)]
    images = [(label, file) for label, file in found if file.suffix.lower() in SUFFIXES]
    if others := [file.name for _, file in found if file.suffix.lower() not in SUFFIXES]:
        notes.append(f"Left out what is not an image: {listed(others, 3)}.")
    return images


def _pictures(files: list[Path], like: Signature | None, notes: list[str], report: Report) -> Pictures:
    shape = like.input_shape if like and like.is_picture else None
    rows: list[Array] = []
    resized = 0
    for at, file in enumerate(files):
        report(at / len(files))
        pixels, was_resized = _read(file, shape)
        shape, resized = pixels.shape, resized + was_resized
        require_at_most(len(files) * pixels.size, MAX_CELLS, "pixels")
        rows.append(pixels)
    stack = np.stack(rows)
    if resized:
        notes.append(f"Resized {counted(resized, 'picture')}.")
    if np.median(np.concatenate([stack[:, [0, -1]].ravel(), stack[:, :, [0, -1]].ravel()])) > 200:
        notes.append("The pictures are dark on light, so they were inverted: ink is high, as in MNIST.")
        stack = 255 - stack
    return Pictures(stack.reshape(len(stack), -1), stack.shape[1:])


def _read(file: Path, shape: tuple[int, ...] | None) -> tuple[Array, bool]:
    """The picture in grey, and whether it had to be resized. Without `shape`, a small one keeps its own."""
    from PIL.Image import Resampling

    image = open_picture(file).convert("L")
    height, width = shape or (image.size[::-1] if image.width * image.height <= _LARGEST_KEPT else _SHRUNK)
    return np.asarray(image.resize((width, height), Resampling.BOX)), image.size != (width, height)
