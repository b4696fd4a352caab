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
from backscope.model.handwriting.ink import close_ink, find_ink, find_sheet
from backscope.model.handwriting.marks import Mark, find_marks
from backscope.model.handwriting.ruling import without_ruling
from backscope.model.handwriting.strokes import PEN

_WORKING = 640  # the longer side at which a picture is searched
_FINE = 6  # a digit is reshaped at this many times its final size


def locate(picture: Image.Image) -> tuple[Array, Array | None]:
    """The picture's ink, and the digit's alone, cropped; both from 0 to 1. Several digits are refused."""
    small, factor = _reduced(picture)
    if sheet := find_sheet(np.asarray(small.convert("L"))):
        rows, columns = sheet
        picture = _crop(picture, factor * np.array([columns.start, rows.start, columns.stop, rows.stop]))
        small, factor = _reduced(picture)
    ink, marks = _search(small)
    if len(marks) > 1:
        raise BackscopeError(f"shows {len(marks)} separate characters; crop it to one digit")
    if not marks:
        return np.zeros_like(ink), None
    whole = ink / ink.max()
    if factor > 1 and (size := marks[0].shape.max()) < 60:  # a small digit in a large picture deserves a closer look
        middle = (marks[0].low + marks[0].shape / 2)[::-1]
        closer = _search(_reduced(_crop(picture, factor * np.concatenate([middle - size, middle + size])))[0])
        if len(closer[1]) > 1:
            raise BackscopeError(f"shows {len(closer[1])} separate characters; crop it to one digit")
        ink, marks = closer if closer[1] else (ink, marks)
    return whole, _cut_out(ink, marks[0])


def _reduced(picture: Image.Image) -> tuple[Image.Image, int]:
    factor = -(-max(picture.size) // _WORKING)
    return picture.reduce(factor), factor


def _crop(picture: Image.Image, box: Array) -> Image.Image:
    left, top, right, bottom = np.clip(box, 0, picture.size * 2).astype(int).tolist()
    return picture.resize((right - left, bottom - top), Image.Resampling.NEAREST, (left, top, right, bottom))


def _search(picture: Image.Image) -> tuple[Array, list[Mark]]:
    if (ink := close_ink(np.asarray(picture.convert("L")))) is not None:
        return ink, find_marks(ink, 0.5)
    ink, grain = find_ink(np.asarray(picture))
    ink = without_ruling(ink, grain)
    return ink, find_marks(ink, grain)


def _cut_out(ink: Array, mark: Mark) -> Array:
    alone = np.zeros(mark.shape + 4, np.float32)
    rows, columns = (mark.pixels - mark.low + 2).T
    alone[rows, columns] = 1
    top, left = mark.low
    # One more pixel all round keeps the strokes' soft edges, which say where within a pixel they lie.
    alone = ndimage.maximum_filter(alone, 3) * np.pad(ink, 2)[top : top + len(alone), left : left + alone.shape[1]]
    return alone / alone.max()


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
