"""Lighting up what a neuron, an edge or a layer touches, and finding the one under the pointer."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from backscope.gui.graph.edge_drawing import draw_fine, draw_separate, lines_shown
from backscope.gui.graph.edge_field import SEPARATE
from backscope.gui.graph.edge_labels import label_places
from backscope.gui.graph.layout import MIN_CIRCLE
from backscope.gui.graph.margins import heading_rect
from backscope.gui.graph.neuron_maps import map_side
from backscope.gui.graph.scene import Scene
from backscope.gui.state.script import Beat
from backscope.gui.state.selection import Edge, Neuron, Part, WholeLayer
from backscope.gui.theme.colours import faded, reach_of
from backscope.model.arrays import Array

_DIMMED = 0.22
_MOST_LIT = 1500
_NEAR = 4.0
"""How close the pointer must come to an edge."""


def dimming(scene: Scene, layer: int) -> float:
    """What is left of the opacity of the edges into `layer`, before the lit ones are drawn over them."""
    focus = scene.focus
    if focus is None or focus == WholeLayer(layer):
        return 1.0
    # Until the gradient tells them apart, every edge beyond the next layer may lie on a path to the loss.
    if isinstance(focus, Edge) and layer > focus.layer + 1 and not scene.trace.has_backward:
        return 0.8
    return 2 * _DIMMED if scene.draws_apart(layer) else _DIMMED  # a few thin lines vanish sooner than a mesh


def paths(scene: Scene, edge: Edge) -> dict[int, tuple[Array, Array]]:
    """For each later layer, the sources and targets of the edges that carry the most of one weight's gradient."""

    def find() -> dict[int, tuple[Array, Array]]:
        from backscope.model.explain.edge import paths_to_loss

        found = {}
        for layer, shares in paths_to_loss(
            scene.trace, edge.layer, edge.source, edge.target, scene.shown.sample
        ).items():
            sizes = np.abs(shares).ravel()
            carriers = np.flatnonzero(sizes > (0.02 * sizes.max() if sizes.size > SEPARATE else 0))
            found[layer] = np.divmod(carriers[np.argsort(-sizes[carriers])[:_MOST_LIT]], shares.shape[1])
        return found

    return scene.kept(edge, find)


def draw_lit_edges(painter: QPainter, scene: Scene, beat: Beat, layer: int) -> None:
    focus = scene.focus
    neuron = Neuron(focus.layer, focus.target) if isinstance(focus, Edge) else focus
    if not isinstance(neuron, Neuron):
        return
    quantity, trace, sample = scene.drawn(beat.edges_show(layer)), scene.trace, scene.shown.sample
    if layer == neuron.layer + 1:
        values = trace.edges(quantity, layer, sample, np.array([neuron.index]))[0]
        _light(painter, scene, beat, layer, np.full(len(values), neuron.index), np.arange(len(values)), values)
    elif layer == neuron.layer and isinstance(focus, Neuron):
        values = trace.edges(quantity, layer, sample, targets=np.array([neuron.index]))[:, 0]
        _light(painter, scene, beat, layer, np.arange(len(values)), np.full(len(values), neuron.index), values)
    elif layer > neuron.layer and isinstance(focus, Edge) and trace.has_backward:
        sources, targets = paths(scene, focus)[layer]
        rows, places = np.unique(sources, return_inverse=True)
        _light(
            painter, scene, beat, layer, sources, targets, trace.edges(quantity, layer, sample, rows)[places, targets]
        )
    elif layer == neuron.layer and isinstance(focus, Edge) and focus.source is not None:
        value = trace.edges(quantity, layer, sample, np.array([focus.source]))[0, focus.target]
        line = QLineF(*scene.layout.ends(layer, np.array([focus.source]), np.array([focus.target]))[0])
        for colour, width in (
            (scene.theme.text, 5.5),
            (scene.pair(beat.edges_show(layer)).of(value) if value else scene.theme.faint, 3),
        ):
            painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(line)


def _light(
    painter: QPainter, scene: Scene, beat: Beat, layer: int, sources: Array, targets: Array, values: Array
) -> None:
    quantity = beat.edges_show(layer)
    values = np.where(np.isfinite(values), values, 0)
    order = np.argsort(-np.abs(values))[:_MOST_LIT]
    ends, pair = scene.layout.ends(layer, sources[order], targets[order]), scene.pair(quantity)
    if scene.draws_apart(layer):
        draw_separate(painter, ends, values[order], scene.edges(quantity, layer).reach, pair, scene.theme)
    elif values.any():
        draw_fine(painter, ends, values[order], reach_of(values), pair, least=0.1)
    else:  # the edges of a neuron that is not firing carry nothing, but are there
        draw_separate(painter, ends[:: max(1, len(ends) // SEPARATE)], values[:0], 0, pair, scene.theme)


def draw_focus_rings(painter: QPainter, scene: Scene) -> None:
    focus = scene.focus
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(scene.theme.danger), 1.2))
    for neuron in scene.marked:
        _ring(painter, scene, neuron.layer, neuron.index)
    painter.setPen(QPen(QColor(scene.theme.text), 1.8))
    if isinstance(focus, WholeLayer):
        painter.setPen(QPen(faded(scene.theme.text, 0.7), 1.2))
        painter.drawRoundedRect(scene.layout.columns[focus.layer].rect.adjusted(-5, -3, 5, 3), 6, 6)
    elif isinstance(focus, Neuron):
        _ring(painter, scene, focus.layer, focus.index)
    elif isinstance(focus, Edge):
        _ring(painter, scene, focus.layer, focus.target)
        if focus.source is not None:
            _ring(painter, scene, focus.layer - 1, focus.source)


def _ring(painter: QPainter, scene: Scene, layer: int, index: int) -> None:
    column = scene.layout.columns[layer]
    centre = column.centre(index)
    if column.picture:
        across = down = column.height / column.picture[0] / 2 + 1
    else:
        across, down = column.half_width + 2.5, max(column.radius, 1) + 2.5
    corner = across if not column.picture and column.radius >= MIN_CIRCLE else 2
    if side := map_side(scene, layer):
        across, down, corner = side / 2 + 2.5, side / 2 + 2.5, 4
    painter.drawRoundedRect(QRectF(centre.x() - across, centre.y() - down, 2 * across, 2 * down), corner, corner)


def part_at(scene: Scene, beat: Beat, point: QPointF, *, any_edge: bool) -> Part | None:
    """What is at `point`. Without `any_edge`, only edges that are drawn apart count, as a dense mesh is all edges."""
    layout = scene.layout
    for layer, column in enumerate(layout.columns):
        if layer and heading_rect(scene, layer).contains(point):
            return WholeLayer(layer)
        if layout.stage.contains(point) and (index := column.neuron_at(point)) is not None:
            return Neuron(layer, index)
    for layer in range(1, len(layout.columns)):
        if layout.gap(layer).contains(point):
            return _edge_at(scene, beat, layer, point, any_edge)
    return None


def _edge_at(scene: Scene, beat: Beat, layer: int, point: QPointF, any_edge: bool) -> Edge | None:
    x, y = point.x(), point.y()
    if places := label_places(scene.layout, layer):
        on_label = np.argwhere(
            (np.abs(places[2] - (x, y)) < (2.2 * places[0], 0.6 * places[0] * places[1])).all(axis=2)
        )
        if len(on_label):
            return Edge(layer, *on_label[0].tolist())
    field = scene.edges(beat.edges_show(layer), layer)
    if not field.is_apart and not any_edge:
        return None
    shown = lines_shown(field, scene.layout, layer)
    x1, y1, x2, y2 = scene.layout.ends(layer, field.sources[shown], field.targets[shown]).T
    distance = np.abs((x2 - x1) * (y1 - y) - (x1 - x) * (y2 - y1)) / np.hypot(x2 - x1, y2 - y1)
    near = np.flatnonzero(distance < _NEAR)
    if not len(near):
        return None
    best = shown[distance.argmin() if field.is_apart else near[0]]  # in a mesh, the strongest is the one that is seen
    return Edge(layer, int(field.sources[best]), int(field.targets[best]))
