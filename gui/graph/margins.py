"""Around the stage: a heading over each layer, a legend under each set of edges, and the loss beside the outputs."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

from backscope.gui.graph.edge_labels import label_places
from backscope.gui.graph.layout import FOOTER, HEADER, RIGHT
from backscope.gui.graph.names import layer_name
from backscope.gui.graph.nodes import node_reach
from backscope.gui.graph.scene import Scene
from backscope.gui.state.script import Beat, Move, Phase
from backscope.gui.theme.colours import faded
from backscope.gui.theme.type import BODY, BOLD, MEDIUM, SMALL, TINY, TITLE, text_width
from backscope.gui.widgets.text import write
from backscope.model.network.losses import LOSSES
from backscope.model.network.trace import EdgeQuantity
from backscope.model.numbers import figures, stated

_LOSS_WIDTH = RIGHT + 26


def heading_rect(scene: Scene, layer: int) -> QRectF:
    """Where a layer's heading is, which is also where to click for the whole layer."""
    columns = scene.layout.columns
    width = min(columns[1].x - columns[0].x - 4, 150)
    return QRectF(columns[layer].rect.center().x() - width / 2, 2, width, HEADER - 4)


def draw_heading(painter: QPainter, scene: Scene, beat: Beat, layer: int) -> None:
    trace, theme, place = scene.trace, scene.theme, heading_rect(scene, layer)
    x, room, size = place.center().x(), place.width(), trace.network.sizes[layer]
    if room < 52:
        if room >= 14 or layer % 5 == 0:
            write(painter, x, 30, str(layer), theme.muted)
        return
    if layer:
        activation = trace.network.layer(layer).activation.title
        detail = _fitting(room, f"{size:,} · {activation}", activation, f"{size:,}")
    else:
        detail = " × ".join(map(str, scene.shown.signature.input_shape))
    write(painter, x, 13, layer_name(layer, trace.depth), theme.text, BODY if room > 62 else SMALL, BOLD)
    write(painter, x, 30, detail, theme.muted)
    symbol, values = beat.nodes_show(layer), scene.node_values(beat, layer)
    if symbol and values is not None and not scene.values_hidden:
        name, reach = symbol if layer else {"a": "x", "δ": "∂E/∂x"}[symbol], node_reach(scene, beat, layer)
        if symbol == "a" and not (values < 0).any():
            scales = (f"{name}: 0 to {figures(reach)}", f"{name} ≤ {figures(reach, 2)}", f"≤ {figures(reach, 1)}")
        else:
            scales = (f"{name}: ±{figures(reach)}", f"{name}: ±{figures(reach, 2)}", f"±{figures(reach, 1)}")
        write(painter, x, 45, _fitting(room, *map(scene.worded, scales)), scene.pair(symbol).positive, TINY)


def draw_legend(painter: QPainter, scene: Scene, beat: Beat, layer: int) -> None:
    """What the edges into `layer` show, with its range; in the backward pass also the gradient's true size."""
    theme, quantity, gap = scene.theme, beat.edges_show(layer), scene.layout.gap(layer)
    left, right = gap.left() + 4, min(gap.right() - 4, scene.width - _LOSS_WIDTH - 4)
    x, y, room = (left + right) / 2, scene.height - FOOTER, right - left
    if room < 30:
        return
    is_current = beat.has_reached(layer) or quantity is EdgeQuantity.WEIGHT
    name = _fitting(room, *map(scene.worded, _legend_names(scene, beat, layer)))
    write(painter, x, y + 9, name, theme.text if is_current else theme.faint, SMALL, MEDIUM)
    if scene.values_hidden and quantity is not EdgeQuantity.WEIGHT:
        return
    colour, pair = theme.muted if is_current else theme.faint, scene.pair(quantity)
    reach = scene.edges(quantity, layer).reach
    bar = min(70.0, room - 2 * text_width(figures(-reach), TINY) - 22)
    if bar < 18 or not reach:
        ranges = (f"±{figures(reach, digits)}" for digits in (3, 1))
        write(painter, x, y + 24, _fitting(room, *ranges) if reach else "all 0", colour, TINY)
    else:
        negative, positive = (faded(end, max(scene.edge_opacity(beat, layer), 0.25)) for end in pair)
        ramp = QLinearGradient(x - bar / 2, 0, x + bar / 2, 0)
        ramp.setStops([(0.0, negative), (0.5, QColor(theme.node)), (1.0, positive)])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ramp)
        painter.drawRoundedRect(QRectF(x - bar / 2, y + 21, bar, 6), 3, 3)
        write(painter, x - bar / 2 - 5, y + 24, figures(-reach), colour, TINY, align="right")
        write(painter, x + bar / 2 + 5, y + 24, figures(reach, signed=True), colour, TINY, align="left")
    if beat.phase is Phase.BACKWARD and quantity is EdgeQuantity.GRADIENT:
        size = scene.gradient_sizes[layer - 1]
        text = _fitting(room, stated("gradient size", size), stated("size", size, 2), figures(size, 1))
        write(painter, x, y + 40, text, pair.positive, SMALL, MEDIUM)


def _legend_names(scene: Scene, beat: Beat, layer: int) -> tuple[str, ...]:
    """Names for what the edges and their labels show, longest first."""
    quantity, trace, places = beat.edges_show(layer), scene.trace, label_places(scene.layout, layer)
    bare = name = quantity.value
    if places and beat.has_reached(layer):
        is_update, has_two_lines = quantity is EdgeQuantity.CHANGE, places[1] == 2
        if has_two_lines:
            name = "w → new w" if is_update else f"w, then {bare}"
        elif scene.values_hidden:
            return ("w",)
        elif is_update:
            name = "new w, and Δw"
    notes = ["this sample"] * (trace.sample_count > 1 and quantity is EdgeQuantity.GRADIENT)
    notes += ["approximate"] * (
        trace.objective.softmax_derivative == "diagonal" and scene.pair(quantity) == scene.theme.gradient
    )
    note = f" ({', '.join(notes)})" if notes else ""
    return name + note, bare + note, bare


def _fitting(room: float, *texts: str) -> str:
    """The first of `texts` that has room. A number is better left out than cut short."""
    return next((text for text in texts if text_width(text, SMALL, MEDIUM) <= room + 2), "")


def loss_rect(scene: Scene) -> QRectF:
    return QRectF(scene.width - _LOSS_WIDTH, scene.height - FOOTER, _LOSS_WIDTH - 2, FOOTER - 1)


def draw_loss(painter: QPainter, scene: Scene, beat: Beat, progress: float) -> None:
    """The loss, which counts to its new value in the update; or the question that a drawing needs answered."""
    shown, trace, theme, place = scene.shown, scene.trace, scene.theme, loss_rect(scene)
    if not (trace.has_backward or shown.wants_target) or shown.is_blank:
        return
    is_urgent = shown.wants_target and scene.is_asking
    painter.setPen(QPen(QColor(theme.gradient.positive), 1.5) if is_urgent else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(QColor(theme.panel))
    painter.drawRoundedRect(place.adjusted(1, 1, -1, -1), 7, 7)
    centre, room = place.center(), place.width() - 10

    def line(down: float, text: str, colour: str, size: int = TINY) -> None:
        at = centre + QPointF(0, down)
        write(painter, at.x(), at.y(), scene.worded(text), colour, size, BOLD if size > TINY else MEDIUM, room=room)

    if shown.wants_target:
        line(-8, "Which digit was it?" if shown.signature.reads_digits else "Which class is it?", theme.text, SMALL + 1)
        line(9, "Click it above ↑", theme.text if is_urgent else theme.muted)
        return
    loss, many = trace.loss, trace.sample_count > 1
    note = f"mean of {trace.sample_count:,} samples" if many else "with the penalty" if trace.penalty else "loss"
    if beat.move is Move.UPDATE:
        note = f"was {figures(loss)}"
        loss = trace.update.loss if progress == 1 else _between(loss, trace.update.loss, progress)
    line(-15, LOSSES[trace.objective.loss].title, theme.muted)
    line(0, "E = ?" if scene.values_hidden else stated("E", loss, 4), theme.text, TITLE)
    line(15, "loss" if scene.values_hidden else note, theme.muted)


def _between(old: float, new: float, progress: float) -> float:
    """Counting in equal ratios, so that a fall from 2 to 0.001 is seen all the way."""
    return old * (new / old) ** progress if 0 < old < math.inf and new > 0 else old + (new - old) * progress
