"""With two inputs, each hidden neuron's activation over the plane of the decision map."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from backscope.gui.graph.scene import Scene
from backscope.gui.state.script import Beat, Move
from backscope.gui.theme.colours import image_of, signed_colours
from backscope.gui.theme.type import BOLD, TINY, text_width
from backscope.gui.widgets.dots import draw_marker
from backscope.gui.widgets.text import write
from backscope.model.analysis.decision_map import Extent, neuron_maps, plane_of
from backscope.model.arrays import Array
from backscope.model.network.model import Model
from backscope.model.numbers import figures

_TAG, _TIGHT_TAG = 14.0, 11.0
"""The height of the tag under a map, which gives the neuron's value. A tight one overlaps the map's lower edge."""
_ROOMY, _TAGGED = 54.0, 44.0
"""The distances between neurons from which they get a full tag, and any."""
_TAG_GAP = 90.0
"""Between layers that are closer than this, tags would hide the edges."""
_LEAST_MARKED, _LEAST, _LARGEST = 19.0, 9.0, 64.0


def map_side(scene: Scene, layer: int) -> float:
    """The side of the maps that take the place of a layer's circles, or 0 if the circles stay."""
    column = scene.layout.columns[layer]
    if not column.has_maps or scene.values_hidden:
        return 0.0
    side = column.pitch - (
        18 if column.pitch >= _ROOMY else 12 if column.pitch >= _TAGGED else max(2.5, column.pitch / 7)
    )
    side = min(side, 2.4 * column.most_radius, _LARGEST * scene.camera.zoom**0.25)
    return side if side >= _LEAST else 0.0


def draw_as_maps(painter: QPainter, scene: Scene, beat: Beat, layer: int, seen: range, fills: list[int]) -> None:
    """Each map's frame, and the tag under it, have the colour of the neuron's activation or δ."""
    column, side, values = scene.layout.columns[layer], map_side(scene, layer), scene.node_values(beat, layer)
    size, height, overlap = (TINY + (side >= 48), _TAG, 1) if column.pitch >= _ROOMY else (TINY - 1, _TIGHT_TAG, 3)
    for index, rgba in zip(seen, fills, strict=True):
        centre, fill = column.centre(index), QColor.fromRgba(rgba)
        _draw_map(painter, scene, beat, layer, index, centre, side, fill)
        if values is not None and column.pitch >= _TAGGED and column.x - scene.layout.columns[layer - 1].x >= _TAG_GAP:
            text = figures(values[index])
            width = max(text_width(text, size, BOLD) + 5, side + _frame(side))
            tag = QRectF(centre.x() - width / 2, centre.y() + side / 2 - overlap, width, height)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(fill)
            painter.drawRoundedRect(tag, 3, 3)
            write(painter, centre.x(), tag.center().y(), text, scene.theme.text_on(fill), size, BOLD)


def draw_maps_above(painter: QPainter, scene: Scene, beat: Beat, layer: int, seen: range) -> None:
    """A worked problem keeps its circles and their numbers, and gets the maps too where there is room."""
    column = scene.layout.columns[layer]
    side = min(column.pitch / 2 - column.radius - 10, _LARGEST)
    if side >= _LEAST_MARKED and _extent(scene, layer):
        for index in seen:
            centre = column.centre(index) - QPointF(0, column.radius + 6 + side / 2)
            _draw_map(painter, scene, beat, layer, index, centre, side, QColor(scene.theme.line))


def _extent(scene: Scene, layer: int) -> Extent | None:
    is_shown = 0 < layer < scene.trace.depth and not scene.values_hidden
    return plane_of(scene.shown.signature, scene.shown.data) if is_shown else None


def _frame(side: float) -> float:
    return 2.4 if side >= _LEAST_MARKED else 1.6


def _draw_map(
    painter: QPainter, scene: Scene, beat: Beat, layer: int, index: int, centre: QPointF, side: float, frame: QColor
) -> None:
    extent, theme = _extent(scene, layer), scene.theme
    assert extent
    place = QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)
    painter.fillRect(place, QColor(theme.background))
    painter.setOpacity(0.45 if beat.nodes_show(layer) == "δ" else 1)  # so that the gradient's colours lead
    painter.drawImage(place, _picture(scene, beat, layer, index, extent))
    painter.setOpacity(1)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, inset, width in ((QColor(theme.background), _frame(side) / 2, 1.6), (frame, 0, _frame(side))):
        painter.setPen(QPen(colour, width))
        painter.drawRoundedRect(place.adjusted(inset, inset, -inset, -inset), 2, 2)
    across, up = extent.shares(scene.shown.raw).tolist()
    if side >= _LEAST_MARKED and not scene.shown.is_blank and 0 <= across <= 1 and 0 <= up <= 1:
        draw_marker(painter, place.bottomLeft() + QPointF(across, -up) * side, theme, math.sqrt(side) / 2.6)


def _picture(scene: Scene, beat: Beat, layer: int, index: int, extent: Extent) -> QImage:
    """A bounded activation gets the full colour at ±1, and any other at the neuron's own largest."""
    network, is_updated = scene.trace_at(beat).network, beat.move is Move.UPDATE
    maps = scene.kept(("maps", is_updated), lambda: neuron_maps(Model(network, scene.shown.signature), extent))

    def colour() -> Array:
        values = np.nan_to_num(maps[layer - 1][:, ::-1], posinf=0, neginf=0)
        if not network.layer(layer).activation.bounds:
            largest = np.abs(values).max(axis=(1, 2), keepdims=True)
            values = values / np.where(largest > 0, largest, 1)
        return signed_colours(values.astype(np.float32), 1, scene.theme.forward, scene.theme.node)

    return image_of(scene.kept(("map colours", is_updated, layer, scene.theme.name), colour)[index])
