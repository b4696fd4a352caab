"""Recognising rows of numbers as grey pictures."""

import math
from typing import NamedTuple

import numpy as np

from backscope.model.arrays import Array
from backscope.model.network.model import Signature


class Pictures(NamedTuple):
    rows: Array
    """uint8, a row for each picture."""
    shape: tuple[int, ...]
    full_ink: float = 255.0


def picture_shape(columns: int, like: Signature | None = None) -> tuple[int, ...] | None:
    """The shape of the picture that so many columns could be: 28×28 for 784."""
    if like and (like.is_picture or like.input_names):
        return like.input_shape if like.is_picture and columns == like.input_size else None
    side = math.isqrt(columns)
    return (side, side) if side * side == columns and (side == 8 or side >= 16) else None


def as_pictures(rows: Array, shape: tuple[int, ...], notes: list[str], *, certain: bool = False) -> Pictures | None:
    """The rows as pictures, if their values are those of pixels. `certain` is for data that came in that shape."""
    low, high = float(rows.min()), float(rows.max())
    if not -1 <= low <= high <= 255 or (low < 0 and high > 1):
        return None
    is_whole = rows.dtype.kind in "biu" or not any((rows[at : at + 1000] % 1).any() for at in range(0, len(rows), 1000))
    if shape == (8, 8) and is_whole and low == 0 and high == 16:
        return Pictures(rows.astype(np.uint8), shape, 16.0)
    if shape == (8, 8) and not is_whole and low == 0 and high == 1 and not (rows * 16 % 1).any():
        notes.append("Pixel values in sixteenths were stored as 0 to 16.")
        return Pictures((rows * 16).astype(np.uint8), shape, 16.0)
    # Any table may happen to have a square number of columns, so only MNIST's 784 get the benefit of the doubt.
    if not certain and not (low >= 0 and (shape == (28, 28) or (is_whole and high > 127 and shape != (8, 8)))):
        return None
    if high <= 1:
        start = -1 if low < 0 else 0
        notes.append(f"Pixel values from {start} to 1 were stored as 0 to 255.".replace("-", "−"))
        rows = np.subtract(rows, start, dtype=np.float32)
        rows *= 255 / (1 - start)
    return Pictures((rows.round() if rows.dtype.kind == "f" else rows).astype(np.uint8, copy=False), shape)
