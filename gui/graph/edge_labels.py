"""Values printed on the edges of a small network, placed so that none overlap."""

from functools import lru_cache
from itertools import product

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from backscope.gui.graph.layout import Column, Layout
from backscope.gui.graph.scene import Scene
from backscope.gui.state.script import Beat
from backscope.gui.state.selection import Edge, Neuron, Part, WholeLayer
from backscope.gui.theme.colours import faded
from backscope.gui.theme.type import MEDIUM, TINY, TITLE, text_width
from backscope.gui.widgets.text import write
from backscope.model.arrays import Array
from backscope.model.network.trace import EdgeQuantity
from backscope.model.numbers import figures

_MOST = 64
_STYLES = ((TITLE - 1, 2), (TINY + 1, 2), (TINY, 2), (TINY, 1), (TINY - 1, 1))
"""(type size, lines), tried in turn until the labels fit."""


def label_places(layout: Layout, layer: int) -> tuple[int, int, Array] | None:
    """The type size, the number of lines, and the [from, to] centres of the labels; None if there is no room."""
    before, after = layout.columns[layer - 1 : layer + 1]
    if before.picture or before.count * after.count > _MOST:
        return None
    return _places(before, after)


def draw_edge_labels(painter: QPainter, scene: Scene, beat: Beat, layer: int) -> None:
    """Each label has the weight and, under it, what the edge carries now. With room for one line, the newer wins."""
    if not (places := label_places(scene.layout, layer)):
        return
    (size, lines, centres), theme, trace = places, scene.theme, scene.trace
    quantity, weights = beat.edges_show(layer), trace.edges(EdgeQuantity.WEIGHT, layer)
    carried = trace.edges(quantity, layer, scene.shown.sample) if beat.has_reached(layer) else None
    for edge in product(range(len(weights)), range(weights.shape[1])):
        rows = [(figures(weights[edge]), theme.text)]
        if carried is not None and (lines == 2 or not scene.values_hidden):  # a student needs the weight itself
            is_new = quantity is EdgeQuantity.CHANGE
            value = trace.update.network.layer(layer).weights[edge] if is_new else carried[edge]
            text = ("→ " if is_new and lines == 2 else "") + ("?" if scene.values_hidden else figures(value))
            colour = (
                scene.pair(quantity).of(carried[edge]) if carried[edge] and not scene.values_hidden else theme.muted
            )
            rows = [*rows, (text, colour)][-lines:]
        x, y = centres[edge]
        painter.setOpacity(1 if _is_in_focus(scene.focus, layer, *edge) else 0.7)
        width, height = max(text_width(text, size, MEDIUM) for text, _ in rows) + 4 * lines, (size + 2) * len(rows) + 3
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(theme.panel, 0.94))
        painter.drawRoundedRect(QRectF(x - width / 2, y - height / 2, width, height), 4, 4)
        for number, (text, colour) in enumerate(rows):
            write(painter, x, y + (number - (len(rows) - 1) / 2) * (size + 2), text, colour, size, MEDIUM)
    painter.setOpacity(1)


def _is_in_focus(focus: Part | None, layer: int, source: int, target: int) -> bool:
    if isinstance(focus, Edge):
        is_on_its_path = layer > focus.layer + 1 or (layer, source) == (focus.layer + 1, focus.target)
        return is_on_its_path or focus == Edge(layer, source, target)
    return focus in (None, WholeLayer(layer), Neuron(layer, target), Neuron(layer - 1, source))


@lru_cache(64)
def _places(before: Column, after: Column) -> tuple[int, int, Array] | None:
    for size, lines in _STYLES:
        centres = _place(
            before,
            after,
            text_width("→ −0.000" if lines == 2 else "−0.0000", size, MEDIUM) + 4 * lines,
            (size + 2) * lines + 4,
        )
        if centres is not None:
            return size, lines, centres
    return None


def _place(before: Column, after: Column, width: float, height: float) -> Array | None:
    """Slide each label along its edge to where the fewest other edges pass behind it."""
    low, high = before.x + before.clearance + width / 2, after.x - after.clearance - width / 2
    if low > high:
        return None
    xs = np.linspace(low, high, 25)
    along = (xs - before.x) / (after.x - before.x)
    sources, targets = np.indices((before.count, after.count)).reshape(2, -1)
    ys = before.ys(sources)[:, None] * (1 - along) + after.ys(targets)[:, None] * along  # [edge, candidate]
    crossings = (np.abs(ys[:, None] - ys[None]) < 0.7 * height).sum(axis=1)
    for wish in (0.3, 0.7, 0.0, 1.0):  # a crowded gap may fit only with its labels against one side
        costs = crossings + np.abs(along - wish) * (2 if 0 < wish < 1 else 50)
        chosen = np.zeros(len(ys), int)
        for edge in np.argsort(-crossings.min(axis=1), kind="stable"):
            best = chosen[edge] = costs[edge].argmin()
            if np.isinf(costs[edge, best]):
                break
            costs[(np.abs(xs - xs[best]) < width) & (np.abs(ys - ys[edge, best]) < height)] = np.inf
        else:
            return np.stack([xs[chosen], ys[np.arange(len(ys)), chosen]], axis=1).reshape(before.count, after.count, 2)
    return None
