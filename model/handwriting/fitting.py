"""From a picture to the one digit in it, fitted to the frame that a network was trained on."""

import numpy as np
from PIL import Image
from scipy import ndimage

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.handwriting.frame import (
    BOX,
    SIDE,
    UCI_BITMAP,
    UCI_INK,
    UCI_SIDE,
    UCI_WIDTH,
    centring_shift,
    shrink,
)
from backscope.model.handwriting.ink import find_sheet
from backscope.model.handwriting.marks import Mark
from backscope.model.handwriting.search import reduced, search
from backscope.model.handwriting.strokes import PEN

_WORKING = 640  # the longer side at which a picture is searched
_FINE = 6  # a digit is reshaped at this many times its final size


def locate(picture: Image.Image) -> tuple[Array, Array | None]:
    """The picture's ink, and the digit's alone, cropped; both from 0 to 1. Several digits are refused."""
    small, factor = reduced(picture, _WORKING)
    if sheet := find_sheet(np.asarray(small.convert("L"))):
        rows, columns = sheet
        picture = _crop(picture, factor * np.array([columns.start, rows.start, columns.stop, rows.stop]))
        small, factor = reduced(picture, _WORKING)
    ink, mark = _only_mark(small)
    if mark is None:
        return np.zeros_like(ink), None
    whole = ink / ink.max()
    if factor > 1 and (size := mark.shape.max()) < 60:  # a small digit in a large picture deserves a closer look
        middle = (mark.low + mark.shape / 2)[::-1]
        around = _crop(picture, factor * np.concatenate([middle - size, middle + size]))
        closer_ink, closer = _only_mark(reduced(around, _WORKING)[0])
        ink, mark = (closer_ink, closer) if closer else (ink, mark)
    return whole, mark.cut_from(ink)


def _crop(picture: Image.Image, box: Array) -> Image.Image:
    left, top, right, bottom = np.clip(box, 0, picture.size * 2).astype(int).tolist()
    return picture.resize((right - left, bottom - top), Image.Resampling.NEAREST, (left, top, right, bottom))


def _only_mark(picture: Image.Image) -> tuple[Array, Mark | None]:
    ink, marks = search(picture)
    if len(marks) > 1:
        raise BackscopeError(f"shows {len(marks)} separate characters; crop it to one digit")
    return ink, marks[0] if marks else None


def restroke(digit: Array) -> Array:
    """The cropped digit as a mask of a standard size, its strokes solid and no thinner than MNIST's usually are."""
    size = BOX * _FINE
    scale = size / max(digit.shape)
    if scale < 1:  # a hair-thin stroke would fade away as it shrinks
        digit = ndimage.maximum_filter(digit, int(1 / scale) + 1)
    shape = np.maximum(1, np.rint(np.array(digit.shape) * scale)).astype(int)
    ink = np.asarray(Image.fromarray(digit).resize((shape[1], shape[0]), Image.Resampling.BICUBIC))
    # A stroke ends at half its own strength, so one written lightly stays as wide as one pressed hard.
    nearby = ndimage.maximum_filter(ink, size // 10 | 1)
    mask = np.pad(ink > 0.5 * np.maximum(nearby, 0.5 * ink.max()), 2 * _FINE)
    rim = np.hypot(*np.gradient(ndimage.gaussian_filter(mask.astype(np.float32), 0.7))).sum()
    width, length = 2 * mask.sum() / rim, max(_cropped(mask).shape)
    wanted = 0.95 * PEN / BOX
    growth = (wanted * length - width) / (1 - wanted) / 2
    return _cropped(ndimage.distance_transform_edt(~mask) <= min(max(growth + 0.3, 0), 2 * _FINE))


def _cropped(mask: Array) -> Array:
    return mask[ndimage.find_objects(mask.astype(np.uint8))[0]]


def fit(mask: Array, side: int) -> tuple[Array, Array]:
    """The mask scaled into a (side, side) uint8 frame: first by its outline, then moved to centre its mass."""
    if side == UCI_SIDE:
        canvas, fine = _like_uci(mask), UCI_BITMAP // UCI_SIDE
    else:
        fine = _FINE
        canvas = _placed(mask, np.array(mask.shape) * (BOX * side / SIDE * fine / max(mask.shape)), side * fine)
    # In the UCI digits the centre lies between two pixels; in MNIST, on one.
    shift = centring_shift(canvas, -0.5 if side == UCI_SIDE else (fine - 1) / 2)
    moved = np.roll(canvas, np.rint(shift).astype(int), axis=(1, 0))
    return shrink(canvas, side), shrink(moved, side)


def _placed(mask: Array, shape: Array, side: int) -> Array:
    height, width = np.maximum(1, np.rint(shape)).astype(int).tolist()
    canvas = Image.new("F", (side, side))
    scaled = Image.fromarray(mask.astype(np.float32)).resize((width, height), Image.Resampling.BOX)
    canvas.paste(scaled, ((side - width) // 2, (side - height) // 2))
    return np.asarray(canvas)


def _like_uci(mask: Array) -> Array:
    height = UCI_BITMAP - 1
    canvas = _placed(mask, np.array([height, min(UCI_WIDTH - 1, height * mask.shape[1] / len(mask))]), UCI_BITMAP)
    blurred = ndimage.gaussian_filter(canvas, 1.2)
    return (blurred > np.sort(blurred, axis=None)[-int(UCI_INK)]).astype(np.float32)
