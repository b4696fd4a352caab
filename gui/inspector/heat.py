"""Heat maps: a cell for each value, linked both ways to the graph."""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from backscope.gui.inspector.blocks import Block, Look, Spot, draw_chevron, draw_words, words_height
from backscope.gui.inspector.typesetting import text_box, typeset
from backscope.gui.state.inspecting import part_of
from backscope.gui.state.selection import Edge, Neuron, Part
from backscope.gui.theme.colours import Pair, Theme, image_of, reach_of, signed_colours
from backscope.gui.theme.type import BODY, SMALL, TINY, text_width
from backscope.gui.widgets.text import write
from backscope.model.arrays import Array
from backscope.model.explain.parts import HeatMap
from backscope.model.numbers import figures

_SHADES = 255
_MOST_PIXELS = 1024
"""Along one side. A larger matrix is pictured by evenly spaced rows or columns."""
_ROW, _TALLEST, _PICTURE, _LEGEND = 22, 176, 168, 21


@cache
def _shades(pair: Pair, zero: str) -> Array:
    return signed_colours(np.linspace(-1, 1, 2 * _SHADES + 1), 1, pair, zero)


@np.errstate(all="ignore")
def cell_colours(values: Array, reach: float, pair: Pair, theme: Theme) -> Array:
    """Looked up in a table, which is ten times as fast as mixing each."""
    places = np.nan_to_num(np.clip(values / (reach or 1), -1, 1)) * _SHADES + (_SHADES + 0.5)
    return _shades(pair, theme.well)[places.astype(np.intp)]


def reach_of_map(values: Array) -> float:
    """It makes no copy of a large matrix, unless that has values that are not finite."""
    low, high = float(values.min()), float(values.max())
    return max(-low, high) if math.isfinite(high - low) else reach_of(values)


def cells_of(heat: HeatMap, part: Part | None) -> QRectF | None:
    """The cell, row or column that `part` stands for, counted in cells."""
    (rows, columns), first = heat.values.shape, part_of(heat.key_at(0, 0))
    if first is None or not isinstance(part, Neuron | Edge):
        return None
    ends = {part.layer: part.index} if isinstance(part, Neuron) else {part.layer: part.target}
    if isinstance(part, Edge) and part.source is not None:
        ends[part.layer - 1] = part.source
    last = part_of(heat.key_at(rows - 1, columns - 1))
    if isinstance(first, Edge) and isinstance(last, Edge) and first.source is not None:
        if isinstance(part, Edge) and (part.layer != first.layer or part.source is None):
            return None
        row, column = ends.get(first.layer - 1), ends.get(first.layer)
        if last.source == rows - 1 and (first.target, last.target) == (0, columns - 1):
            if row is None and column is None:
                return None
            return QRectF(column or 0, row or 0, columns if column is None else 1, rows if row is None else 1)
        index = row if column in (None, first.target) else None  # one neuron's weights, laid out as the input is
    else:
        index = ends.get(first.layer)
    return None if index is None else QRectF(index % columns, index // columns, 1, 1)


def cell_tip(heat: HeatMap, row: int, column: int, digits: int) -> str:
    key = heat.key_at(row, column)
    where = f"Neuron {key.neuron + 1}" if key.layer else f"Input {key.neuron + 1}"
    if key.source is not None:
        where = f"From {key.source + 1} to {key.neuron + 1}"
    return f"{where}: {figures(float(heat.values[row, column]), digits)}"


def draw_outline(painter: QPainter, place: QRectF, theme: Theme) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((theme.well, 3.0), (theme.text, 1.3)):
        painter.setPen(QPen(QColor(colour), width))
        painter.drawRect(place.adjusted(-1, -1, 1, 1))


class Heat(Block):
    """Its symbol and shape, the cells (with their numbers, where they fit), and the colour scale."""

    def __init__(self, heat: HeatMap, look: Look, open_in_full: Callable[[], object] | None) -> None:
        self.item, self._heat, self._look, self._open = heat, heat, look, open_in_full
        rows, columns = heat.values.shape
        self._name = typeset(heat.symbol, look.digits, BODY)
        self._caption_left = self._name.width + 8
        self._caption_width = look.width - self._caption_left - (84 if open_in_full else 0)
        self._caption_height = words_height(heat.caption, self._caption_width, SMALL)
        self._head = math.ceil(max(self._name.height, self._caption_height, 16)) + 4
        if heat.is_picture:
            cell = min(_PICTURE, look.width) / max(rows, columns)
            cell = math.floor(cell) or cell
            width, height = cell * columns, cell * rows
        else:
            tallest = max(_TALLEST, look.width * 0.55)
            width, height = min(look.width, columns * (7 * look.digits + 46)), min(rows * _ROW, tallest)
        self._place = QRectF(0, self._head, width, height)
        self.height = self._place.bottom() + _LEGEND

    @cached_property
    def _reach(self) -> float:
        return reach_of_map(self._heat.values)

    @cached_property
    def _image(self) -> QImage:
        values = self._heat.values
        down, across = (math.ceil(count / _MOST_PIXELS) for count in values.shape)
        image = image_of(cell_colours(values[::down, ::across], self._reach, self._look.pair, self._look.theme))
        width = min(image.width(), round(2 * self._place.width()))
        height = min(image.height(), round(2 * self._place.height()))
        return image.scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation)

    def paint(self, painter: QPainter, _seen: QRectF, hovered: Part | None) -> None:
        heat, look, theme, place = self._heat, self._look, self._look.theme, self._place
        middle = (self._head - 4) / 2
        self._name.draw(painter, 0, middle - self._name.height / 2 + self._name.up, theme.text)
        caption = QRectF(self._caption_left, middle - self._caption_height / 2, self._caption_width, self._head)
        draw_words(painter, caption, heat.caption, theme.muted, SMALL)
        if self._open:
            write(painter, look.width - 13, middle, "All numbers", theme.muted, align="right")
            draw_chevron(painter, look.width - 6, middle, theme.muted, is_open=False)
        painter.drawImage(place, self._image)
        self._write_numbers(painter)
        self._draw_scale(painter)
        if cells := cells_of(heat, hovered):
            draw_outline(painter, self._rect_of(cells), theme)

    def spot_at(self, point: QPointF) -> Spot | None:
        if point.y() < self._head and self._open:
            return Spot(QRectF(0, 0, self._look.width, self._head - 4), "Scroll through every number", run=self._open)
        if not self._place.contains(point):
            return None
        (rows, columns), inside = self._heat.values.shape, point - self._place.topLeft()
        row = min(int(inside.y() / self._place.height() * rows), rows - 1)
        column = min(int(inside.x() / self._place.width() * columns), columns - 1)
        tip = cell_tip(self._heat, row, column, self._look.digits)
        return Spot(self._rect_of(QRectF(column, row, 1, 1)), tip, self._heat.key_at(row, column))

    def stops(self) -> Sequence[QPointF]:
        return [QPointF(1, 1)]

    def _rect_of(self, cells: QRectF) -> QRectF:
        (rows, columns), place = self._heat.values.shape, self._place
        across, down = place.width() / columns, place.height() / rows
        return QRectF(cells.x() * across, place.y() + cells.y() * down, cells.width() * across, cells.height() * down)

    def _write_numbers(self, painter: QPainter) -> None:
        cell, look, values = self._rect_of(QRectF(0, 0, 1, 1)), self._look, self._heat.values
        if cell.height() < 14 or cell.width() < 6 * look.digits + 14:
            return
        for (row, column), value in np.ndenumerate(values):
            place, box = self._rect_of(QRectF(column, row, 1, 1)), text_box(figures(value, look.digits), SMALL)
            colour = look.theme.text_on(self._image.pixelColor(column, row))
            left = place.center().x() - min(box.width, place.width() - 4) / 2
            box.draw(painter, left, place.center().y() + 4, colour, place.width() - 4)

    def _draw_scale(self, painter: QPainter) -> None:
        look, y = self._look, self._place.bottom() + 11
        low, high = figures(-self._reach), figures(self._reach, signed=True)
        left = write(painter, 0, y, low, look.theme.muted, TINY, align="left") + 5
        ramp = image_of(cell_colours(np.linspace(-1, 1, 49)[None], 1, look.pair, look.theme))
        painter.drawImage(QRectF(left, y - 2.5, 49, 5), ramp)
        right = left + 54 + write(painter, left + 54, y, high, look.theme.muted, TINY, align="left")
        rows, columns = self._heat.values.shape
        shape = f"{rows:,} from × {columns:,} to"
        end = max(right + text_width(shape, TINY) + 12, self._place.right())
        if rows > 1 and not self._heat.is_picture and end <= look.width:
            write(painter, end, y, shape, look.theme.muted, TINY, align="right")
