"""What is written on and beside neurons: values, biases, names and targets."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from backscope.gui.graph.layout import LEFT, Column
from backscope.gui.graph.names import input_name, output_name
from backscope.gui.graph.scene import Scene
from backscope.gui.state.script import Beat, Move
from backscope.gui.theme.colours import faded
from backscope.gui.theme.type import BODY, BOLD, MEDIUM, SMALL, TINY, TITLE, font, text_width
from backscope.gui.widgets.text import write
from backscope.model.numbers import figures, stated

_PRINTED = 14.0
"""The radius from which a neuron's value is printed on it."""
_TWO_LINES = 26
"""The pitch from which an output has room for two lines beside it."""


def label_neuron(painter: QPainter, scene: Scene, beat: Beat, layer: int, index: int, fill: QColor) -> None:
    column, shown, ink = scene.layout.columns[layer], scene.shown, scene.theme.text_on(fill)
    centre, radius, values = column.centre(index), column.radius, scene.node_values(beat, layer)
    symbol, mask, is_output = beat.nodes_show(layer), scene.trace.masks[layer], layer == scene.trace.depth
    is_hidden = scene.values_hidden and (layer, symbol) != (0, "a")
    name = output_name(shown.signature, column.count, index) if is_output else ""
    # Among many classes with short names, such as digits, the name is what one looks for.
    name_inside = shown.signature.task == "classify" and 0 < len(name) <= 2 and column.count > 4 and radius >= 7
    if name_inside:
        write(painter, centre.x(), centre.y(), name, ink, min(TITLE + 1, round(radius * 1.2)), BOLD)
    elif values is not None and radius >= _PRINTED and (mask is None or mask[shown.sample, index]):
        text, size = ("?", TITLE) if is_hidden else _fitted(values[index], radius)
        write(painter, centre.x(), centre.y(), text, ink, size, MEDIUM)
    if layer == 0:
        _write_input_name(painter, scene, column, index)
    elif radius >= _PRINTED and column.pitch - 2 * radius >= 16:
        _write_bias(painter, scene, beat, layer, index)
    if is_output:
        value = "" if values is None else f"{symbol} = ?" if is_hidden else stated(str(symbol), values[index])
        value = scene.worded(value)
        _label_output(
            painter, scene, index, value if name_inside else name if radius >= _PRINTED else f"{name}  {value}"
        )


def _fitted(value: float, radius: float) -> tuple[str, int]:
    """The value as text that fits a circle, and its type size. A long number gives up a digit before it gets tiny."""
    for text in (figures(value), figures(value, 2), f"{value:.0e}".replace("e-0", "e-").replace("-", "−")):
        size = math.floor(BODY * 1.78 * radius / text_width(text, BODY, MEDIUM))
        if size >= TINY - 1:
            break
    return text, min(max(size, 7), TITLE + 2)


def _write_input_name(painter: QPainter, scene: Scene, column: Column, index: int) -> None:
    name, right = input_name(scene.shown.signature, index), column.x - column.radius - 6
    size, room = BODY if len(name) < 5 else TINY, max(right - LEFT + 10, 0)
    # The columns of one text column differ only at the end, as in "island = Dream".
    name = QFontMetricsF(font(size)).elidedText(name, Qt.TextElideMode.ElideMiddle, room)
    write(painter, right, column.centre(index).y(), name, scene.theme.muted, size, align="right")


def _write_bias(painter: QPainter, scene: Scene, beat: Beat, layer: int, index: int) -> None:
    old, now = (trace.network.layer(layer).biases for trace in (scene.trace, scene.trace_at(beat)))
    if old is None or now is None:
        return
    is_new = beat.move is Move.UPDATE and scene.trace.rule is not None and scene.trace.rule.update_biases
    # The old bias is a given, which the answer needs.
    text = f"b: {figures(old[index])} → ?" if is_new and scene.values_hidden else stated("b", now[index])
    column, theme, width = scene.layout.columns[layer], scene.theme, text_width(text, TINY) + 6
    centre = column.centre(index) + QPointF(0, column.radius + 10)
    painter.fillRect(QRectF(centre.x() - width / 2, centre.y() - 5.5, width, 11), faded(theme.background, 0.8))
    write(painter, centre.x(), centre.y(), text, theme.text if is_new else theme.muted, TINY)


def _label_output(painter: QPainter, scene: Scene, index: int, text: str) -> None:
    """Beside an output: its name or value, and its target."""
    column, theme, shown = scene.layout.columns[-1], scene.theme, scene.shown
    centre, targets = column.centre(index), scene.trace.targets
    x, y = centre.x() + column.half_width + 9, centre.y()
    room, target = max(scene.width - x - 2, 60), ""
    if targets is not None and (shown.target in (None, index) or column.count == 1):
        target = stated("y", targets[shown.sample, index])
    is_marked = shown.target == index and column.count > 1
    if is_marked or (shown.wants_target and scene.is_asking):
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(theme.text), 1.6) if is_marked else QPen(QColor(theme.text), 1, Qt.PenStyle.DotLine))
        painter.drawEllipse(centre, column.half_width + 3, column.half_width + 3)
    colour = theme.text if index == shown.answer and not scene.values_hidden else theme.muted
    size = SMALL + (column.pitch >= _TWO_LINES)
    if target and column.pitch >= _TWO_LINES:
        write(painter, x, y - 7, text, colour, size, align="left", room=room)
        write(painter, x, y + 8 * bool(text), f"target {target}", theme.text, SMALL, BOLD, align="left", room=room)
    else:
        used = write(painter, x, y, text, colour, size, align="left", room=room) + 5
        marks = ("target", "◀") if is_marked else (target,)
        mark = next((mark for mark in marks if used + text_width(mark, SMALL, BOLD) <= room), "")
        write(painter, x + used, y, mark, theme.text, SMALL, BOLD, align="left")
