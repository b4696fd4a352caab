"""A grid of things to point at and pick, by mouse or keys, with a line under it that says what is pointed at."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QMouseEvent, QPainter, QPen, QResizeEvent

from backscope.gui.state.selection import Neuron
from backscope.gui.state.side import Page
from backscope.gui.state.state import AppState
from backscope.gui.theme.colours import image_of
from backscope.gui.theme.type import SMALL
from backscope.gui.widgets.picker import Picker
from backscope.gui.widgets.text import write
from backscope.model.arrays import Array

READOUT = 20


class Cells(Picker):
    """Subclasses set `count`, say how wide a cell is, and draw the cells."""

    origin = QPointF()
    readout = READOUT

    def __init__(self, state: AppState, name: str, tip: str) -> None:
        super().__init__(state, name, tip)
        self.count = 0
        self.pointed: int | None = None

    @property
    def columns(self) -> int:
        raise NotImplementedError

    @property
    def pitch(self) -> tuple[float, float]:
        side = (self.width() - self.origin.x()) / self.columns
        return side, side

    @property
    def is_pointing(self) -> bool:
        return self.pointed is not None

    @property
    def rows(self) -> int:
        return math.ceil(self.count / self.columns)

    @property
    def chosen(self) -> int | None:
        raise NotImplementedError

    def draw_cells(self, painter: QPainter) -> None:
        raise NotImplementedError

    def describe(self, index: int | None) -> str:
        raise NotImplementedError

    def pick(self, index: int) -> None:
        raise NotImplementedError

    def point(self, index: int | None) -> None:
        if index != self.pointed:
            self.pointed = index
            self.setAccessibleDescription(self.describe(index))
            self.update()

    def set_count(self, count: int) -> None:
        self.count = count
        if self.pointed is not None and self.pointed >= count:
            self.point(None)
        self.setFixedHeight(math.ceil(self.origin.y() + self.rows * self.pitch[1]) + self.readout)
        self.update()

    def place_of(self, index: int) -> QRectF:
        (row, column), (across, down) = divmod(index, self.columns), self.pitch
        return QRectF(self.origin.x() + column * across, self.origin.y() + row * down, across, down)

    def draw_colours(self, painter: QPainter, colours: Array) -> None:
        """Fill each cell with its 0xAARRGGBB, as one picture, since there may be thousands."""
        (across, down), columns, rows = self.pitch, self.columns, self.rows
        grid = QRectF(self.origin.x(), self.origin.y(), across * columns, down * rows)
        painter.drawImage(grid, image_of(np.pad(colours, (0, rows * columns - self.count)).reshape(rows, columns)))
        if across >= 6:
            panel, gap = QColor(self._state.theme.panel), 1 + (across >= 11)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            for column in range(columns + 1):
                painter.fillRect(
                    QRectF(round(grid.left() + column * across - gap / 2), grid.top(), gap, grid.height()), panel
                )
            for row in range(rows + 1):
                painter.fillRect(
                    QRectF(grid.left(), round(grid.top() + row * down - gap / 2), grid.width(), gap), panel
                )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draw(self, painter: QPainter) -> None:
        theme = self._state.theme
        if self.count:
            self.draw_cells(painter)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for index, width in ((self.pointed, 1.2), (self.chosen, 2.0)):
            if index is not None and 0 <= index < self.count:
                painter.setPen(QPen(QColor(theme.text), width))
                painter.drawRoundedRect(self.place_of(index).adjusted(1, 1, -1, -1), 2, 2)
        if self.readout:
            colour, text = theme.muted if self.pointed is None else theme.text, self.describe(self.pointed)
            write(painter, 0, self.height() - READOUT / 2 + 1, text, colour, SMALL, align="left", room=self.width())

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.set_count(self.count)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.point(index := self._index_at(event.position()))
        self.setCursor(Qt.CursorShape.ArrowCursor if index is None else Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (index := self._index_at(event.position())) is not None:
            self.point(index)
            self.pick(index)

    def leaveEvent(self, _event: QEvent) -> None:
        self.point(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.move_by(0, 0)

    def focusOutEvent(self, _event: QFocusEvent) -> None:
        self.point(None)

    def move_by(self, right: int, down: int) -> None:
        start = self.chosen if self.pointed is None else self.pointed
        index = 0 if start is None else start + right + down * self.columns
        if 0 <= index < self.count:
            self.point(index)

    def enter(self) -> None:
        if self.pointed is not None:
            self.pick(self.pointed)

    def _index_at(self, point: QPointF) -> int | None:
        (across, down), inside = self.pitch, point - self.origin
        row, column = math.floor(inside.y() / down), math.floor(inside.x() / across)
        index = row * self.columns + column
        return index if 0 <= column < self.columns and 0 <= index < self.count else None


class NeuronCells(Cells):
    """A cell for each of some neurons of a layer. Pointing and picking show in the graph, and the other way round."""

    def __init__(self, state: AppState, name: str, tip: str, layer: int) -> None:
        super().__init__(state, name, f"{tip} Click to select a neuron, and again for its arithmetic.")
        self.layer, self.start = layer, 0
        state.selection.changed.connect(self.update)
        state.selection.hover_changed.connect(self._follow_hover)

    @property
    def chosen(self) -> int | None:
        return self._index_of(self._state.selection.part)

    def point(self, index: int | None) -> None:
        if index != self.pointed:
            super().point(index)
            self._state.selection.hover(None if index is None else Neuron(self.layer, self.start + index))

    def pick(self, index: int) -> None:
        if index == self.chosen:
            self._state.side.show(Page.INSPECTOR)
        else:
            self._state.side.select_here(Neuron(self.layer, self.start + index))

    def _follow_hover(self) -> None:
        if self.isVisible():
            super().point(self._index_of(self._state.selection.hovered))

    def _index_of(self, part: object) -> int | None:
        is_here = isinstance(part, Neuron) and part.layer == self.layer and 0 <= part.index - self.start < self.count
        return part.index - self.start if is_here and isinstance(part, Neuron) else None
