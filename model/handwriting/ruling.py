"""Taking the lines of ruled or squared paper, or a frame, out of a picture's ink."""

import numpy as np
from scipy import ndimage

from backscope.model.arrays import Array
from backscope.model.handwriting.ink import peak
from backscope.model.handwriting.marks import Mark, find_pieces, strays_in

_STEEPEST = 0.2  # the slope up to which a line is sought
_PROBES = 24  # the places along a line at which it must be present


def without_ruling(ink: Array, grain: float) -> Array:
    """The ink less the straight lines that cross the whole picture, unless they are strokes of a close crop."""
    if min(ink.shape) < 24:
        return ink
    strength = peak(ink)
    floor = max(grain / 2, 0.12 * strength)
    level, upright = _lines(ink, floor), _lines(ink.T, floor).T
    lines = np.maximum(level, upright)
    if not lines.any():
        return ink
    rest = np.maximum(ink - 1.2 * lines, 0)
    in_a_row = max(_count(level > 0), _count(upright.T > 0))
    strong = _count(level > 0.7 * strength) + _count(0.7 * strength < upright.T)
    if strong and in_a_row < 5 and not _are_ruling(strong, rest > 0.5 * strength):
        return ink
    # Where a stroke crosses a line, the ink on both sides of the line vouches for it.
    gap = max(7, max(ink.shape) // 40) | 1
    rest = np.minimum(ink, ndimage.grey_closing(rest, size=gap))
    if in_a_row >= 3 and all(_is_scrap(piece, rest, lines.max()) for piece in find_pieces(rest, grain)):
        return np.zeros_like(ink)
    return rest


def _count(lines: Array) -> int:
    """How many level lines cross the middle column."""
    return ndimage.label(lines[:, lines.shape[1] // 2])[1]


def _is_scrap(piece: Mark, ink: Array, ruling: float) -> bool:
    """Whether it may be left over from a line that bends, fades or only cuts a corner. `ruling` is their strength."""
    height, width = piece.shape
    is_crumb = height < 0.05 * max(ink.shape) and ink[tuple(piece.pixels.T)].max() < ruling
    return bool(is_crumb or height < 1.25 * _STEEPEST * width or strays_in(piece, ink.shape))


def _are_ruling(count: int, rest: Array) -> bool:
    """Whether lines as dark as the ink are no part of the digit: they are many, or the digit stands clear."""
    if count >= 5 or not rest.any():
        return count >= 2
    reach = max(rest.any(axis=0).mean(), rest.any(axis=1).mean())
    return bool(0.05 < reach < 0.72 and max(rest.shape) < 1.8 * min(rest.shape))


def _lines(ink: Array, floor: float) -> Array:
    """The strength of the nearly level line through each pixel, or 0."""
    height, width = ink.shape
    slack = max(1, round(width / 250))
    # Widening forgives a line that bends a little, or lies between two of the slopes tried.
    wide = ndimage.maximum_filter(ink, size=(2 * slack + 1, 3))
    margin = int(_STEEPEST * width / 2) + 1
    # Beyond the picture a tilted line cannot be seen, which does not speak against it.
    wide = np.pad(wide, [(2 * margin, 2 * margin), (0, 0)], constant_values=np.nan)
    probes = np.linspace(1, width - 2, _PROBES).astype(int)
    rows = np.arange(margin, height + 3 * margin)[:, None]
    lines = np.zeros_like(wide)
    for slope in np.linspace(-_STEEPEST, _STEEPEST, 2 * int(_STEEPEST * width / slack / 2) + 1):
        rise = np.rint(slope * (np.arange(width) - width / 2)).astype(int)
        seen = wide[rows + rise[probes], probes]
        present = (np.isfinite(seen).sum(axis=1) >= 0.6 * _PROBES) & ~(seen <= floor).any(axis=1)
        if present.any():
            at = rows[present] + rise, np.arange(width)
            lines[at] = np.maximum(lines[at], np.sort(seen[present], axis=1)[:, _PROBES // 3, None])
    return lines[2 * margin : -2 * margin]
