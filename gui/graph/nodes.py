"""Drawing neurons: as a picture, a strip, bars or circles, whichever their number leaves room for."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen

from backscope.gui.graph.layout import MIN_CIRCLE, Column
from backscope.gui.graph.neuron_maps import draw_as_maps, draw_maps_above, map_side
from backscope.gui.graph.node_labels import label_neuron
from backscope.gui.graph.scene import Scene
from backscope.gui.state.script import Beat
from backscope.gui.theme.colours import faded, image_of, reach_of, signed_colours
from backscope.model.arrays import Array

_MIN_BAR = 2.4


def node_reach(scene: Scene, beat: Beat, layer: int) -> float:
    """The value that gets the full colour: 1 for a bounded activation, and otherwise the layer's largest."""
    values = scene.node_values(beat, layer)
    if layer and beat.nodes_show(layer) == "a" and scene.trace.network.layer(layer).activation.bounds:
        return 1.0
    return 0.0 if values is None else reach_of(values)


def draw_nodes(painter: QPainter, scene: Scene, beat: Beat, layer: int) -> None:
    column, stage, theme = scene.layout.columns[layer], scene.layout.stage, scene.theme
    if not column.rect.adjusted(-60, -1, 120, 1).intersects(stage):
        return
    values, symbol = scene.node_values(beat, layer), beat.nodes_show(layer)
    levels = np.zeros(column.count) if values is None else values
    if symbol == "δ":
        levels = levels * scene.gradient_emphasis(max(layer, 1))
    reach, pair = node_reach(scene, beat, layer), scene.pair(symbol)
    seen = column.between(stage.top(), stage.bottom())
    if column.picture:
        _draw_pixels(painter, column.rect, signed_colours(levels.reshape(column.picture), reach, pair, theme.panel))
    elif column.pitch < _MIN_BAR and seen:
        place = QRectF(
            column.rect.left(), column.top + seen.start * column.pitch, column.rect.width(), len(seen) * column.pitch
        )
        strongest = _strongest(levels[seen.start : seen.stop], max(1, round(place.height() * scene.scale)))
        _draw_pixels(painter, place, signed_colours(strongest[:, None], reach, pair, theme.node))
    else:
        fills = signed_colours(levels[seen.start : seen.stop], reach, pair, theme.node).tolist()
        if map_side(scene, layer):
            draw_as_maps(painter, scene, beat, layer, seen, fills)
            _cross_out(painter, scene, layer, seen)
            return
        draw_maps_above(painter, scene, beat, layer, seen)
        if column.radius < 2 * MIN_CIRCLE:  # small neurons would drown in the edges that meet at them
            painter.fillRect(column.rect.adjusted(-1.5, 0, 1.5, 0).intersected(stage), faded(theme.background, 0.85))
        _draw_shapes(painter, column, seen, fills)
        _cross_out(painter, scene, layer, seen)
        if column.pitch >= 12:
            for index, fill in zip(seen, fills, strict=True):
                label_neuron(painter, scene, beat, layer, index, QColor.fromRgba(fill))


def _draw_pixels(painter: QPainter, place: QRectF, pixels: Array) -> None:
    if painter.paintEngine().type() == QPaintEngine.Type.SVG:  # many viewers blur a small image, whatever it asks
        down, across = np.ceil(2 * np.array([place.height(), place.width()]) / pixels.shape).astype(int)
        pixels = pixels.repeat(down, axis=0).repeat(across, axis=1)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(place, image_of(pixels))
    painter.restore()


def _strongest(values: Array, rows: int) -> Array:
    """Where several neurons share a row of pixels, the one furthest from 0 colours it."""
    if len(values) <= rows:
        return values
    starts = np.arange(rows) * len(values) // rows
    high, low = np.maximum.reduceat(values, starts), np.minimum.reduceat(values, starts)
    return np.where(high >= -low, high, low)


def _draw_shapes(painter: QPainter, column: Column, seen: range, fills: list[int]) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    radius, half, x = column.radius, column.half_width, column.x
    for y, fill in zip(column.ys(np.array(seen)).tolist(), fills, strict=True):
        if radius >= MIN_CIRCLE:
            painter.setBrush(QColor.fromRgba(fill))
            painter.drawEllipse(QPointF(x, y), radius, radius)
        else:
            painter.fillRect(QRectF(x - half, y - radius, 2 * half, 2 * radius), QColor.fromRgba(fill))


def _cross_out(painter: QPainter, scene: Scene, layer: int, seen: range) -> None:
    """Mark the neurons that are dropped or switched off."""
    mask, column = scene.trace.masks[layer], scene.layout.columns[layer]
    if mask is None:
        return
    arm = max(0.7 * column.radius, 1.2)
    for index in np.flatnonzero(mask[scene.shown.sample, seen.start : seen.stop] == 0).tolist():
        centre = column.centre(seen.start + index)
        painter.setPen(QPen(QColor(scene.theme.muted), max(1.0, column.radius / 10)))
        for across in (arm, -arm):
            painter.drawLine(centre + QPointF(across, arm), centre - QPointF(across, arm))
