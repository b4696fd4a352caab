"""A matrix with every number written out. Only the cells in view are painted, so any size scrolls alike."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QWidget

from backscope.gui.inspector.blocks import phase_pair
from backscope.gui.inspector.clipboard import copy_item, open_copy_menu
from backscope.gui.inspector.heat import cell_colours, cells_of, draw_outline, reach_of_map
from backscope.gui.inspector.sheet import MARGIN
from backscope.gui.inspector.typesetting import text_box
from backscope.gui.state.inspecting import part_of
from backscope.gui.state.state import AppState
from backscope.gui.theme.colours import image_of
from backscope.gui.theme.type import SMALL, TINY, text_width
from backscope.gui.widgets.controls import column, combo_box, described, label
from backscope.gui.widgets.text import write
from backscope.model.explain.parts import Explanation, HeatMap, Phase
from backscope.model.explain.render import plain_text
from backscope.model.numbers import figures

_ROW, _LEFT = 22, 36
_ARROWS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}
Cell = tuple[int, int]


def heat_maps(explanation: Explanation) -> list[tuple[HeatMap, Phase]]:
    return [(item, part.phase) for part in explanation.sections for item in part.items if isinstance(item, HeatMap)]


class MatrixPage(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._maps: list[tuple[HeatMap, Phase]] = []
        self._names: list[str] = []
        self._choice = combo_box("Matrix", "Which of the layer's matrices and vectors is shown")
        self._choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._choice.activated.connect(state.inspecting.show_matrix)
        self._choice.setObjectName("inspector_matrix_choice")
        self._choice.setMinimumWidth(100)
        self._shape, self._grid = label(size=SMALL, role="muted", wrap=True), NumberGrid(state)
        layout = column(self._choice, self._shape, self._grid, spacing=6)
        layout.setContentsMargins(MARGIN, 0, MARGIN, 0)
        self.setLayout(layout)
        state.inspecting.changed.connect(self._turn)

    def show_explanation(self, explanation: Explanation) -> None:
        self._maps = heat_maps(explanation)
        names = [f"{plain_text(heat.symbol)}   {heat.caption}".strip() for heat, _ in self._maps]
        if names != self._names:
            self._names = names
            self._choice.clear()
            self._choice.addItems(names)
        self._turn()

    def _turn(self) -> None:
        if not self._maps:
            self._shape.clear()
            self._grid.show_map(None, Phase.FORWARD)
            return
        index = self._state.inspecting.matrix if self._state.inspecting.matrix < len(self._maps) else 0
        heat, phase = self._maps[index]
        self._choice.setCurrentIndex(index)
        rows, columns = heat.values.shape
        words = f"{rows:,} × {columns:,}: a row for each neuron that an edge comes from."
        if heat.key_at(0, 0).source is None:  # a vector is easier to read downwards
            key_at = heat.key_at
            heat, words = replace(heat, values=heat.values.T, key_at=lambda i, j: key_at(j, i)), f"{columns:,} values."
        self._shape.setText(f"{words} Click a cell for its arithmetic.")
        self._grid.show_map(heat, phase)


class NumberGrid(QAbstractScrollArea):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.heat: HeatMap | None = None
        self._phase, self._reach, self._cell_width = Phase.FORWARD, 1.0, 60
        self._cell: Cell | None = None
        """Where the pointer or the keys are."""
        described(self, "The matrix", "Arrows move through the cells, and Enter selects one")
        self.setObjectName("inspector_matrix")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setCornerWidget(QWidget())
        self.viewport().setAutoFillBackground(False)
        self.viewport().setMouseTracking(True)
        state.selection.hover_changed.connect(self._show_hovered)

    def show_map(self, heat: HeatMap | None, phase: Phase) -> None:
        if heat and (self.heat is None or heat.values is not self.heat.values):
            self._reach = reach_of_map(heat.values)
        if not (heat and self.heat and heat.values.shape == self.heat.values.shape):
            self._cell = None
        self.heat, self._phase = heat, phase
        self._cell_width = round(text_width("−0.000" + "0" * self._state.inspecting.digits, SMALL)) + 8
        self._fit_scroll_bars()
        self.viewport().update()

    def rect_of(self, cells: QRectF) -> QRectF:
        """From a place counted in cells to one in the viewport."""
        x = _LEFT + cells.x() * self._cell_width - self.horizontalScrollBar().value()
        y = _ROW + cells.y() * _ROW - self.verticalScrollBar().value()
        return QRectF(x, y, cells.width() * self._cell_width, cells.height() * _ROW)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit_scroll_bars()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self.heat is None:
            return
        theme, digits, view, wide = self._state.theme, self._state.inspecting.digits, self.viewport(), self._cell_width
        top, left = self.verticalScrollBar().value() // _ROW, self.horizontalScrollBar().value() // wide
        values = self.heat.values[top : top + view.height() // _ROW + 1, left : left + view.width() // wide + 2]
        colours = cell_colours(values, self._reach, phase_pair(theme, self._phase), theme)
        place = self.rect_of(QRectF(left, top, values.shape[1], values.shape[0]))
        with QPainter(view) as painter:
            painter.setClipRect(QRectF(_LEFT, 0, view.width(), _ROW))
            for at in range(values.shape[1]):
                write(painter, place.x() + (at + 0.5) * wide, _ROW / 2, str(left + at + 1), theme.muted, TINY)
            painter.setClipRect(QRectF(0, _ROW, _LEFT, view.height()))
            for at in range(values.shape[0]):
                y = place.y() + (at + 0.5) * _ROW
                write(painter, _LEFT - 6, y, str(top + at + 1), theme.muted, TINY, align="right")
            painter.setClipRect(QRectF(_LEFT, _ROW, view.width(), view.height()))
            painter.drawImage(place, image_of(colours))
            for (row, at), value in np.ndenumerate(values):
                box = text_box(figures(value, digits), SMALL)
                ink = theme.text_on(QColor(int(colours[row, at]))) if value else theme.faint
                box.draw(painter, place.x() + (at + 1) * wide - 5 - box.width, place.y() + row * _ROW + 15, ink)
            if cells := cells_of(self.heat, self._state.selection.hovered):
                draw_outline(painter, self.rect_of(cells).adjusted(2, 2, -2, -2), theme)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._cell_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._select(self._cell_at(event.position()))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(None)
        return super().viewportEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._point_at(self._first_in_view)

    def focusOutEvent(self, _event: QFocusEvent) -> None:
        self._point_at(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        value = float(self.heat.values[self._cell]) if self.heat and self._cell else None
        open_copy_menu(self, self._state, event.globalPos(), self.heat, value)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = _ARROWS.get(Qt.Key(event.key()))
        if self.heat and move:
            wanted = np.add(self._cell, move) if self._cell else self._first_in_view
            row, at = np.clip(wanted, 0, np.subtract(self.heat.values.shape, 1))
            self._point_at((int(row), int(at)))
            self._reveal(QRectF(at, row, 1, 1))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._select(self._cell)
        elif self.heat and event.matches(QKeySequence.StandardKey.Copy):
            copy_item(self._state, self.heat)
        else:
            super().keyPressEvent(event)

    @property
    def _first_in_view(self) -> Cell:
        return self._cell_at(QPointF(_LEFT, _ROW)) or (0, 0)

    def _cell_at(self, point: QPointF) -> Cell | None:
        if self.heat is None or point.x() < _LEFT or point.y() < _ROW:
            return None
        inside, (rows, columns) = point - self.rect_of(QRectF()).topLeft(), self.heat.values.shape
        row, at = int(inside.y() // _ROW), int(inside.x() // self._cell_width)
        return (row, at) if row < rows and at < columns else None

    def _point_at(self, cell: Cell | None) -> None:
        if cell != self._cell:
            self._cell = cell
            self._state.selection.hover(part_of(self.heat.key_at(*cell)) if self.heat and cell else None)

    def _select(self, cell: Cell | None) -> None:
        if self.heat and cell:
            self._cell = None
            self._state.inspecting.follow(self.heat.key_at(*cell))

    def _show_hovered(self) -> None:
        if not (self.heat and self.isVisible()):
            return
        if self._cell is None and (cells := cells_of(self.heat, self._state.selection.hovered)):
            self._reveal(cells)
        self.viewport().update()

    def _reveal(self, cells: QRectF) -> None:
        """Scroll a cell, a row or a column into view."""
        place, view = self.rect_of(cells), self.viewport()
        for bar, count, start, end, low, high in (
            (self.horizontalScrollBar(), cells.width(), place.left(), place.right(), _LEFT, view.width()),
            (self.verticalScrollBar(), cells.height(), place.top(), place.bottom(), _ROW, view.height()),
        ):
            if count == 1:
                bar.setValue(bar.value() + round(min(start - low, 0) or max(end - high, 0)))

    def _fit_scroll_bars(self) -> None:
        (rows, columns), view = self.heat.values.shape if self.heat else (0, 0), self.viewport()
        for bar, count, step, room in (
            (self.horizontalScrollBar(), columns, self._cell_width, view.width() - _LEFT),
            (self.verticalScrollBar(), rows, _ROW, view.height() - _ROW),
        ):
            bar.setRange(0, max(count * step - room, 0))
            bar.setSingleStep(step)
            bar.setPageStep(room)
