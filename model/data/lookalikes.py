"""Data sets that are made to look like MNIST, with labels from 0 to 9, but whose pictures are not digits."""

from backscope.model.arrays import Array
from backscope.model.data.builtin import DIGITS

FASHION = ("T-shirt", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "ankle boot")
_FASHION_OPENINGS = ([9, 0, 0, 3, 0, 2, 7, 2, 5, 5, 0, 9], [9, 2, 1, 1, 6, 1, 4, 6, 5, 7, 4, 5])
"""The first labels of its training and test files, which have the very same names as MNIST's."""


def picture_classes(names: tuple[str, ...], labels: Array, title: str) -> tuple[str, ...]:
    """Fashion-MNIST's own names for its classes, and any other set's as they are."""
    is_fashion = labels[:12].tolist() in _FASHION_OPENINGS or "fashion" in title.lower()
    return FASHION if names == DIGITS and is_fashion else names


def labels_of(classes: tuple[str, ...]) -> tuple[str, ...]:
    """How a file labels these classes."""
    return DIGITS if classes == FASHION else classes
