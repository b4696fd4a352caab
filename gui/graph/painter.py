"""The one function that paints a scene at a position, for the window, the presenter and every export.

The picture at each whole position is a still, drawn once. A frame between two of them wipes from one to the next,
so it costs the same for any network.
"""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from backscope.gui.graph.edge_drawing import lines_shown
from backscope.gui.graph.edge_labels import draw_edge_labels
from backscope.gui.graph.focus import dimming, draw_focus_rings, draw_lit_edges
from backscope.gui.graph.layout import FOOTER
from backscope.gui.graph.margins import draw_heading, draw_legend, draw_loss
from backscope.gui.graph.nodes import draw_nodes
from backscope.gui.graph.scene import HINTS, Scene
from backscope.gui.state.script import Beat, Move
from backscope.gui.theme.colours import faded

_STILLS_KEPT = 4
_TRAVEL = 0.78
"""The share of a beat in which the front crosses the gap. The neurons fill as it comes in."""
_FEATHER, _STRIPS = 42.0, 7
_SPARKS = 36


def paint_graph(painter: QPainter, scene: Scene, position: float, *, vector: bool = False) -> None:
    """With `vector`, the still at a whole `position` is drawn as shapes and text, and not copied from an image."""
    index = math.ceil(position)
    beat, progress = scene.beats[index], 1 - (index - position)
    painter.save()
    painter.setRenderHints(HINTS)
    if vector:
        painter.fillRect(QRectF(0, 0, scene.width + 1, scene.height + 1), QColor(scene.theme.background))
        _draw_still(painter, scene, beat, vector=True)
    elif progress == 1:
        painter.drawImage(0, 0, still(scene, index))
    else:
        _draw_between(painter, scene, index, progress)
    draw_loss(painter, scene, beat, _eased(progress))
    painter.restore()


def stills_needed(position: float) -> set[int]:
    return {math.floor(position), math.ceil(position)}


def still(scene: Scene, index: int) -> QImage:
    """The picture once beat `index` is over. It may be made on any thread."""
    if (image := scene.stills.get(index)) is None:
        image = scene.blank_image(scene.width, scene.height, QImage.Format.Format_RGB32)
        image.fill(QColor(scene.theme.background))
        with QPainter(image) as painter:
            painter.setRenderHints(HINTS)
            _draw_still(painter, scene, scene.beats[index], vector=False)
        if len(scene.stills) >= _STILLS_KEPT:
            del scene.stills[max(scene.stills, key=lambda other: abs(other - index))]
        scene.stills[index] = image
    return image


def _draw_still(painter: QPainter, scene: Scene, beat: Beat, *, vector: bool) -> None:
    layout, depth = scene.layout, scene.trace.depth
    gaps = [layer for layer in range(1, depth + 1) if not layout.gap(layer).isEmpty()]
    painter.save()
    if not vector:
        painter.setClipRect(layout.stage.toAlignedRect())
    for layer in gaps:
        painter.setOpacity(scene.edge_opacity(beat, layer) * dimming(scene, layer))
        if vector:
            scene.draw_edges(painter, beat.edges_show(layer), layer)
        else:
            place, image = scene.edge_image(beat.edges_show(layer), layer)
            painter.drawImage(place.topLeft(), image)
        painter.setOpacity(1)
        draw_lit_edges(painter, scene, beat, layer)
    for layer in range(depth + 1):
        draw_nodes(painter, scene, beat, layer)
    for layer in gaps:
        draw_edge_labels(painter, scene, beat, layer)
    draw_focus_rings(painter, scene)
    painter.restore()
    for layer in range(depth + 1):
        draw_heading(painter, scene, beat, layer)
    for layer in gaps:
        draw_legend(painter, scene, beat, layer)


def _draw_between(painter: QPainter, scene: Scene, index: int, progress: float) -> None:
    beat, after = scene.beats[index], still(scene, index)
    painter.drawImage(0, 0, still(scene, index - 1))
    sweeps = beat.move in (Move.SIGNAL, Move.ERROR)
    arrival = _eased((progress - 0.62) / 0.34 if sweeps else progress / 0.7)
    if arrival:
        painter.setOpacity(arrival)
        painter.drawImage(0, 0, after)
    if sweeps and not scene.layout.gap(beat.layer).isEmpty():
        _draw_sweep(painter, scene, beat, after, _eased(progress / _TRAVEL, gently=True))
    painter.setOpacity(1)


def _draw_sweep(painter: QPainter, scene: Scene, beat: Beat, after: QImage, travelled: float) -> None:
    """The new picture behind a soft, bright front, with a spark riding each of the strongest edges."""
    layout, layer = scene.layout, beat.layer
    left, right = layout.columns[layer - 1].rect.right(), layout.columns[layer].rect.left()
    stage, forward = layout.stage, beat.move is Move.SIGNAL
    start, way = (left, 1) if forward else (right, -1)
    front = travelled * (right - left + _FEATHER)

    def copy(image: QImage, origin: QPointF, near: float, far: float, opacity: float) -> None:
        """The part of `image` that lies from `near` to `far` along the way."""
        x1, x2 = sorted(
            round((start + way * min(max(d, 0), right - left)) * scene.scale) / scene.scale for d in (near, far)
        )
        part = QRectF(x1, stage.top(), x2 - x1, stage.height()).intersected(stage)
        if not part.isEmpty():
            source = part.translated(-origin)
            painter.setOpacity(opacity)
            painter.drawImage(
                part.topLeft(), image, QRectF(source.topLeft() * scene.scale, source.size() * scene.scale).toRect()
            )

    painter.save()  # the legend changes as the sweep sets out, and not when it arrives
    painter.setOpacity(min(1.0, 8 * travelled))
    painter.setClipRect(QRectF(layout.gap(layer).left(), stage.bottom(), layout.gap(layer).width(), FOOTER).toRect())
    painter.drawImage(0, 0, after)
    painter.restore()
    copy(after, QPointF(), 0, front - _FEATHER, 1)
    place, edges = scene.edge_image(beat.edges_show(layer), layer)
    strength, strip = scene.edge_opacity(beat, layer) * dimming(scene, layer), _FEATHER / _STRIPS
    is_apart = scene.edges(beat.edges_show(layer), layer).is_apart
    for number in range(_STRIPS):
        far = front - number * strip
        copy(after, QPointF(), far - strip, far, (number + 0.5) / _STRIPS)
        if not is_apart:
            copy(edges, place.topLeft(), far - strip, far, strength * math.sin(math.pi * (number + 0.5) / _STRIPS))
    ahead = front - _FEATHER / 2
    if 0 < ahead < right - left and scene.focus is None:
        painter.setOpacity(min(1.0, ahead / 14, (right - left - ahead) / 14) * max(strength, 0.4))
        _draw_sparks(painter, scene, beat, start + way * ahead)


def _draw_sparks(painter: QPainter, scene: Scene, beat: Beat, x: float) -> None:
    quantity, layout = beat.edges_show(beat.layer), scene.layout
    field, pair = scene.edges(quantity, beat.layer), scene.pair(quantity)
    shown = scene.kept(("sparks", beat), lambda: lines_shown(field, layout, beat.layer)[:_SPARKS], of_view=True)
    x1, y1, x2, y2 = layout.ends(beat.layer, field.sources[shown], field.targets[shown]).T
    heights, largest = y1 + (y2 - y1) * (x - x1) / (x2 - x1), 7.0 if len(field.values) <= _SPARKS else 3.2
    radii = largest * np.sqrt(np.abs(field.values[shown]) / (field.reach or 1))
    painter.setPen(Qt.PenStyle.NoPen)
    for y, radius, value in zip(heights.tolist(), radii.tolist(), field.values[shown].tolist(), strict=True):
        if layout.stage.top() < y < layout.stage.bottom():
            painter.setBrush(faded(pair.of(value), 0.95))
            painter.drawEllipse(QPointF(x, y), radius, radius)


def _eased(share: float, *, gently: bool = False) -> float:
    share = min(max(share, 0.0), 1.0)
    smooth = share * share * (3 - 2 * share)
    return (share + smooth) / 2 if gently else smooth
