"""Searching a picture for its ink, and the ink for characters."""

import numpy as np
from PIL import Image

from backscope.model.arrays import Array
from backscope.model.handwriting.ink import close_ink, find_ink
from backscope.model.handwriting.marks import Mark, find_marks
from backscope.model.handwriting.ruling import without_ruling


def reduced(picture: Image.Image, side: int) -> tuple[Image.Image, int]:
    """The picture at most `side` pixels long, and the whole factor by which it shrank."""
    factor = -(-max(picture.size) // side)
    return picture.reduce(factor), factor


def search(picture: Image.Image) -> tuple[Array, list[Mark]]:
    """The picture's ink without any ruling, and the characters in it, the heaviest first."""
    if (ink := close_ink(np.asarray(picture.convert("L")))) is not None:
        return ink, find_marks(ink, 0.5)
    ink, grain = find_ink(np.asarray(picture))
    ink = without_ruling(ink, grain)
    return ink, find_marks(ink, grain)
