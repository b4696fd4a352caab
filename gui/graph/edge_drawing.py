"""Drawing edges: the haze of them all, and lines for the strong ones."""

from collections.abc import Callable
from typing import cast

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from shiboken6 import wrapInstance

from backscope.gui.graph.edge_field import EdgeField
from backscope.gui.graph.layout import Layout
from backscope.gui.theme.colours import Pair, Theme, channels, faded, image_of, packed
from backscope.model.arrays import Array

LINES = 2200
"""The lines in one picture. Qt takes 1 to 4 µs for each."""
_LEVELS = 12
_BOLD = 10
"""The strongest few are wider, which costs six times as much."""


def draw_field(painter: QPainter, field: EdgeField, layout: Layout, layer: int, pair: Pair, theme: Theme) -> None:
    before, after = layout.columns[layer - 1], layout.columns[layer]
    if field.is_apart:
        draw_separate(painter, layout.ends(layer, field.sources, field.targets), field.values, field.reach, pair, theme)
        return
    if field.haze is not None:
        place = QRectF(before.x, min(before.top, after.top), after.x - before.x, max(before.height, after.height))
        painter.drawImage(place, image_of(_haze_pixels(field.haze, pair)))
    shown = lines_shown(field, layout, layer)
    ends = layout.ends(layer, field.sources[shown], field.targets[shown])
    draw_fine(painter, ends, field.values[shown], field.reach, pair)


def lines_shown(field: EdgeField, layout: Layout, layer: int) -> Array:
    """The strongest of the field's edges that cross the stage, as many as the picture has room for."""
    if field.haze is None:
        return np.arange(len(field.values))
    gap, (x1, y1, x2, y2) = layout.gap(layer), layout.ends(layer, field.sources, field.targets).T
    left, right = (y1 + (y2 - y1) * (x - x1) / (x2 - x1) for x in (gap.left(), gap.right()))
    crosses = (np.maximum(left, right) > gap.top()) & (np.minimum(left, right) < gap.bottom())
    return np.flatnonzero(crosses)[: round(min(0.5, 1.5 * gap.width() / layout.width) * LINES)]


def draw_separate(painter: QPainter, ends: Array, values: Array, reach: float, pair: Pair, theme: Theme) -> None:
    """A few edges, each as wide as it is strong. One that carries nothing is still there, in grey."""
    painter.setPen(QPen(faded(theme.faint, min(0.5, 5 / max(len(ends), 1) ** 0.7)), 1))
    draw_lines(painter, ends)
    widest = float(np.interp(len(ends), [6, 30, 150, 400], [5.5, 3.6, 2.0, 1.4]))
    least = float(np.interp(len(ends), [20, 200], [0.35, 0.08]))

    def pen(strength: float, sign: int) -> QPen:
        colour = faded(pair.of(sign), least + (0.95 - least) * strength**0.8)
        return QPen(colour, 0.8 + (widest - 0.8) * strength, c=Qt.PenCapStyle.FlatCap)

    _draw_by_strength(painter, ends, values, reach, pen)


def draw_fine(painter: QPainter, ends: Array, values: Array, reach: float, pair: Pair, least: float = 0.0) -> None:
    """Many edges, strongest first, as hairlines that are as bright as they are strong."""
    if not (reach and values.any()):
        return
    # Where many edges are about as strong as the strongest, they would merge into a block, so all are toned down.
    ink = float(np.abs(values).sum() / reach)
    density = painter.deviceTransform().m11()
    width, density = (0.5, 2.0) if density >= 4 else (0, density)  # in a picture for print, one pixel would vanish
    tone = min(1.0, (170 / ink) ** 0.75) * max(1.0, density) ** 0.6
    contrast = float(np.interp(ink, [15, 150], [0.65, 1.2]))  # a sparse mesh has room to show its weak edges too
    bold = int(np.count_nonzero(np.abs(values[:_BOLD]) > 0.5 * reach))

    def hairline(strength: float, sign: int) -> QPen:
        return QPen(faded(pair.of(sign), least + 0.95 * tone * strength**contrast), width)  # width 0 is Qt's fast path

    def wider(strength: float, sign: int) -> QPen:
        return QPen(faded(pair.of(sign), 0.95 * strength), 1 + 0.5 * strength)

    _draw_by_strength(painter, ends[bold:], values[bold:], reach, hairline)
    _draw_by_strength(painter, ends[:bold], values[:bold], reach, wider)


def _draw_by_strength(
    painter: QPainter, ends: Array, values: Array, reach: float, pen: Callable[[float, int], QPen]
) -> None:
    """Draw in batches of one sign and strength (0 to 1), weakest first so that the strong lie on top."""
    kinds = (2 * np.ceil(np.sqrt(np.abs(values) / (reach or 1)) * _LEVELS) + (values > 0)).astype(np.uint8)
    ends, start = ends[np.argsort(kinds, kind="stable")], 0
    for kind, count in enumerate(np.bincount(kinds).tolist()):
        level, is_positive = divmod(kind, 2)
        if count and level:
            painter.setPen(pen(((level - 0.3) / _LEVELS) ** 2, 1 if is_positive else -1))
            draw_lines(painter, ends[start : start + count])
        start += count


def draw_lines(painter: QPainter, ends: Array) -> None:
    """Draw rows of x₁, y₁, x₂, y₂. A QLineF is four doubles, so Qt can read them where they lie in memory."""
    ends = np.ascontiguousarray(ends, np.float64)
    if len(ends):
        painter.drawLines(cast(QLineF, wrapInstance(ends.ctypes.data, QLineF)), len(ends))


def _haze_pixels(haze: Array, pair: Pair) -> Array:
    strength = np.maximum(haze[0], 0)
    usual = float(np.square(strength).sum() / (strength.sum() or 1)) or 1.0
    balance = 0.5 + 0.5 * np.tanh(3.5 * haze[1] / (strength + 1e-4 * usual))
    negative, positive = channels(pair.negative), channels(pair.positive)
    alpha = 0.27 * (1 - np.exp(-((np.maximum(strength / usual - 2e-3, 0)) ** 0.75)))
    return packed(negative + (positive - negative) * balance[..., None], 255 * alpha)
