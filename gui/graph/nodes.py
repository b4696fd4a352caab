"""Drawing neurons: as a picture, a strip, bars or circles, whichever their number leaves room for."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen

from backscope.gui.graph.layout import LEFT, MIN_CIRCLE, Column
from backscope.gui.graph.names import input_name, output_class
from backscope.gui.graph.neuron_maps import draw_as_maps, draw_maps_above, map_side
from backscope.gui.graph.scene import Scene
from backscope.gui.state.script import Beat, Move
from backscope.gui.theme.colours import faded, image_of, reach_of, signed_colours
from backscope.gui.theme.type import BODY, BOLD, MEDIUM, SMALL, TINY, TITLE, text_width
from backscope.gui.widgets.text import write
from backscope.model.arrays import Array
from backscope.model.numbers import figures, stated

_PRINTED = 14.0
"""The radius from which a neuron's value is printed on it."""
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
                _label(painter, scene, beat, layer, index, QColor.fromRgba(fill))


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


def _label(painter: QPainter, scene: Scene, beat: Beat, layer: int, index: int, fill: QColor) -> None:
    column, theme, shown = scene.layout.columns[layer], scene.theme, scene.shown
    centre, radius, values = column.centre(index), column.radius, scene.node_values(beat, layer)
    is_given = layer == 0 and beat.nodes_show(0) == "a"
    value = None if values is None else "?" if scene.values_hidden and not is_given else figures(values[index])
    is_output = layer == scene.trace.depth
    name = shown.signature.output_names[output_class(shown.signature, column.count, index)] if is_output else ""
    name_inside = (
        is_output and shown.signature.task == "classify" and len(name) <= 2 and column.count > 4 and radius >= 7
    )
    mask = scene.trace.masks[layer]
    if name_inside:
        write(painter, centre.x(), centre.y(), name, theme.text_on(fill), min(TITLE + 1, round(radius * 1.2)), BOLD)
    elif value and radius >= _PRINTED and (mask is None or mask[shown.sample, index]):
        size = min(TITLE + 2, math.floor(BODY * 1.75 * radius / text_width(value, BODY, MEDIUM)))
        write(painter, centre.x(), centre.y(), value, theme.text_on(fill), max(size, 7), MEDIUM)
    if layer == 0:
        room = max(centre.x() - radius - LEFT + 4, 0)
        text = input_name(shown.signature, index)
        write(
            painter,
            centre.x() - radius - 6,
            centre.y(),
            text,
            theme.muted,
            BODY if len(text) < 5 else TINY,
            align="right",
            room=room,
        )
    elif radius >= _PRINTED and column.pitch - 2 * radius >= 14:
        _write_bias(painter, scene, beat, layer, index)
    if is_output:
        symbol = beat.nodes_show(layer)
        named = "" if values is None else f"{symbol} = ?" if value == "?" else stated(symbol or "", values[index])
        beside = named if name_inside else name if radius >= _PRINTED else f"{name}  {named}"
        _label_output(painter, scene, index, beside)


def _write_bias(painter: QPainter, scene: Scene, beat: Beat, layer: int, index: int) -> None:
    biases, column = scene.trace_at(beat).network.layer(layer).biases, scene.layout.columns[layer]
    if biases is not None and (old := scene.trace.network.layer(layer).biases) is not None:
        is_new = beat.move is Move.UPDATE and scene.trace.rule is not None and scene.trace.rule.update_biases
        text = stated("b", biases[index])
        if is_new and scene.values_hidden:  # the old bias is a given, which the answer needs
            text = f"b: {figures(old[index])} → ?"
        centre, width = column.centre(index) + QPointF(0, column.radius + 8), text_width(text, TINY) + 6
        painter.fillRect(QRectF(centre.x() - width / 2, centre.y() - 6, width, 12), faded(scene.theme.background, 0.8))
        write(painter, centre.x(), centre.y(), text, scene.theme.text if is_new else scene.theme.muted, TINY)


def _label_output(painter: QPainter, scene: Scene, index: int, text: str) -> None:
    """Beside an output: its name or value, and its target."""
    column, theme, shown = scene.layout.columns[-1], scene.theme, scene.shown
    centre, targets = column.centre(index), scene.trace.targets
    x, y = centre.x() + column.half_width + 9, centre.y()
    room, target = max(scene.width - x - 2, 60), ""
    if targets is not None and (shown.target is None or column.count == 1 or shown.target == index):
        target = stated("y", targets[shown.sample, index])
    is_marked = shown.target == index and column.count > 1
    if is_marked or (shown.wants_target and scene.is_asking):
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(
            QPen(
                QColor(theme.text), 1.6 if is_marked else 1, Qt.PenStyle.SolidLine if is_marked else Qt.PenStyle.DotLine
            )
        )
        painter.drawEllipse(centre, column.half_width + 3, column.half_width + 3)
    colour = theme.text if index == shown.answer and not scene.values_hidden else theme.muted
    if target and column.pitch >= 26:
        write(painter, x, y - 7, text, colour, SMALL + 1, align="left", room=room)
        write(painter, x, y + 8 if text else y, f"target {target}", theme.text, SMALL, BOLD, align="left", room=room)
    else:
        used = write(
            painter, x, y, text, colour, SMALL + (column.pitch >= 26), align="left", room=room - 38 * bool(target)
        )
        if target:
            write(painter, x + used + 5, y, "target" if is_marked else target, theme.text, SMALL, BOLD, align="left")
