"""The card beside the pointer, with the numbers of what it is over."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from backscope.gui.graph.names import layer_name, neuron_name
from backscope.gui.graph.scene import Scene
from backscope.gui.state.script import Beat, Move
from backscope.gui.state.selection import Edge, Neuron, Part
from backscope.gui.theme.colours import faded
from backscope.gui.theme.type import BOLD, SMALL, text_width
from backscope.gui.widgets.text import write
from backscope.model.network.trace import EdgeQuantity
from backscope.model.numbers import stated

_LINE, _PADDING = 17, 9


def describe(scene: Scene, beat: Beat, part: Part) -> list[tuple[str, str]]:
    """The card's lines, each with its colour. The first is its title."""
    shown, trace, theme = scene.shown, scene.trace_at(beat), scene.theme
    sample, sizes, forward, backward = shown.sample, trace.network.sizes, theme.forward, theme.gradient
    values: list[tuple[str, float, str]] = []
    hints = []
    if isinstance(part, Neuron):
        title, at = neuron_name(shown.signature, sizes, part.layer, part.index), (sample, part.index)
        if part.layer:
            values.append(("z", trace.z[part.layer][at], theme.text))
        values.append(("a" if part.layer else "x", a := trace.a[part.layer][at], forward.of(a)))
        if trace.has_backward:
            values.append(("δ" if part.layer else "∂E/∂x", delta := trace.delta[part.layer][at], backward.of(delta)))
        elif shown.wants_target:
            hints.append("δ needs a target")
        if (mask := trace.masks[part.layer]) is not None and not mask[at]:
            is_off = (part.layer, part.index) in trace.network.architecture.switched_off
            hints.append("Switched off" if is_off else "Dropped for this sample")
        if part.layer == trace.depth and shown.signature.task == "classify" and not shown.is_blank:
            hints.append("Click: make it the target · Right-click: inspect")
    elif isinstance(part, Edge) and part.source is not None:
        title = f"{layer_name(part.layer, trace.depth)}: weight from {part.source + 1} to {part.target + 1}"
        kinds = [EdgeQuantity.WEIGHT, EdgeQuantity.SIGNAL]
        for kind in kinds + [EdgeQuantity.ERROR, EdgeQuantity.GRADIENT] * trace.has_backward:
            value = trace.edges(kind, part.layer, sample, [part.source], [part.target])[0, 0]
            values.append((kind.value, value, scene.pair(kind).of(value)))
    else:
        title, hints = layer_name(part.layer, trace.depth), ["Click for its matrices and equation"]
    if shown.is_blank or scene.values_hidden:
        values = [entry for entry in values if entry[0] == "w" and beat.move is not Move.UPDATE]
    elif values and beat.move is Move.UPDATE:
        hints.insert(0, "After the update")
    lines = [(scene.worded(stated(name, value, 4)), colour if value else theme.muted) for name, value, colour in values]
    return [(title, theme.text), *lines, *((hint, theme.muted) for hint in hints)]


def draw_card(painter: QPainter, scene: Scene, lines: list[tuple[str, str]], pointer: QPointF) -> None:
    width = min(max(text_width(text, SMALL + 1, BOLD) for text, _ in lines), 320) + 2 * _PADDING
    height = _LINE * len(lines) + _PADDING + 2
    x = pointer.x() + 18 if pointer.x() + 18 + width < scene.width else max(pointer.x() - 24 - width, 1)
    place = QRectF(x, min(pointer.y() + 14, scene.height - height - 1), width, height)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(scene.theme.hover))
    painter.setBrush(faded(scene.theme.panel, 0.96))
    painter.drawRoundedRect(place, 6, 6)
    for number, (text, colour) in enumerate(lines):
        at = place.topLeft() + QPointF(_PADDING, _PADDING + 5 + number * _LINE)
        if number:
            write(painter, at.x(), at.y(), text, colour, SMALL + 1, align="left", room=320)
        else:
            write(painter, at.x(), at.y(), text, colour, SMALL + 1, BOLD, align="left", room=320)
