"""Pen strokes redrawn at a standard size and pen width, so that size and place on the pad do not matter."""

from collections.abc import Sequence

import numpy as np

from backscope.model.arrays import Array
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

PEN = 2.5
"""The pen's width in a 28×28 frame, about that of MNIST's average writer."""

_SPACING = 0.3  # pixels between the points that stand for a line; its edge then ripples by under 0.01 pixel


def render_strokes(strokes: Sequence[Array], side: int = SIDE, *, dot: float = 0.0) -> Array | None:
    """The (side, side) uint8 image of (n, 2) strokes, x right and y down in any units; None without strokes.

    A drawing no larger than `dot`, in the strokes' units, stays a dot: enlarged, a click's wobble would pass for a 1.
    """
    lines = unit_strokes(strokes, dot)
    if not lines:
        return None
    if side == UCI_SIDE:
        return _like_uci(lines)
    return draw_centred(lines, side, PEN * side / SIDE)


def unit_strokes(strokes: Sequence[Array], dot: float = 0.0) -> list[Array]:
    """The strokes that have points, with their bounding box centred on 0 and its longer side 1."""
    lines = [np.asarray(stroke, np.float64).reshape(-1, 2) for stroke in strokes]
    lines = [kept for line in lines if len(kept := line[np.isfinite(line).all(axis=1)])]
    if not lines:
        return []
    points = np.concatenate(lines)
    low, high = points.min(axis=0), points.max(axis=0)
    extent = (high - low).max()
    if extent <= dot:
        return [np.zeros((1, 2))]
    return [(line - (low + high) / 2) / extent for line in lines]


def draw_centred(lines: Sequence[Array], side: int = SIDE, pen: float = PEN, *, by_mass: bool = True) -> Array:
    """Unit strokes fitted to MNIST's box, with their centre of mass (or else of outline) where MNIST has it."""
    points = points_along([line * (BOX * side / SIDE - pen) + side / 2 for line in lines])
    if by_mass:
        points = points + centring_shift(stamp(points, (side, side), pen))
    return np.rint(255 * stamp(points, (side, side), pen)).astype(np.uint8)


def points_along(lines: Sequence[Array], spacing: float = _SPACING) -> Array:
    """Points at most `spacing` apart along every line, with both its ends."""
    found = []
    for line in lines:
        path = line[:, 0] + 1j * line[:, 1]
        travelled = np.concatenate([[0.0], np.cumsum(np.abs(np.diff(path)))])
        count = int(travelled[-1] / spacing) + 2
        found.append(np.interp(np.arange(count) * (travelled[-1] / (count - 1)), travelled, path))
    return np.concatenate(found).view(np.float64).reshape(-1, 2)


def stamp(points: Array, shape: tuple[int, int], pen: float) -> Array:
    """Ink from 0 to 1 left by a round pen at each (x, y) point. Pixel centres lie on whole numbers."""
    height, width = shape
    reach = int(pen / 2 + 1)
    offsets = np.arange(-reach, reach + 1)
    # Clipping to the image only visits its border pixels twice: the distances stay true.
    x = np.clip(np.rint(points[:, :1]) + offsets, 0, width - 1)
    y = np.clip(np.rint(points[:, 1:]) + offsets, 0, height - 1)
    squares = ((y - points[:, 1:]) ** 2)[:, :, None] + ((x - points[:, :1]) ** 2)[:, None, :]
    pixels = (y * width).astype(np.intp)[:, :, None] + x.astype(np.intp)[:, None, :]
    nearest = np.full(height * width, np.inf)
    np.minimum.at(nearest, pixels.ravel(), squares.ravel())
    return np.clip(pen / 2 + 0.5 - np.sqrt(nearest), 0, 1).reshape(shape)


def _like_uci(lines: Sequence[Array]) -> Array:
    shape, middle = (UCI_BITMAP, UCI_BITMAP), (UCI_BITMAP - 1) / 2
    width, height = np.maximum(np.ptp(np.concatenate(lines), axis=0), 1e-9)
    pen, across = 5.0, middle
    for _ in range(3):  # the pen that gives the usual amount of ink is found by trying
        tall = (UCI_BITMAP - pen) / max(height, 0.5)
        scale = np.array([min(tall, (UCI_WIDTH - pen) / width), tall])
        ink = stamp(points_along([line * scale + (across, middle) for line in lines], 1.0), shape, pen)
        across += middle - ink.sum(axis=0) @ np.arange(UCI_BITMAP) / ink.sum()
        pen = float(np.clip(pen * UCI_INK / ink.sum(), 3.0, 10.0))
    return shrink(ink, UCI_SIDE)
