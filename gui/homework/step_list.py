"""Every step of the solution under its stage's heading: with its value, or with the user's answer and its mark."""

from bisect import bisect_right
from typing import Any

from PySide6.QtCore import QModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from backscope.gui.inspector.blocks import phase_colour
from backscope.gui.inspector.typesetting import typeset
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import BODY, BOLD, MEDIUM, SMALL, text_width
from backscope.gui.widgets.controls import described
from backscope.gui.widgets.flat_table import FlatTable, Index
from backscope.gui.widgets.text import write
from backscope.model.explain.formula import Fraction, Row
from backscope.model.explain.render import plain_text
from backscope.model.numbers import figures
from backscope.model.problems.checking import Outcome
from backscope.model.problems.solution import Solution, Stage

MARKS = {
    Outcome.RIGHT: "✓",
    Outcome.DRIFT: "✓",
    Outcome.CARRIED: "↳",
    Outcome.COARSE: "≈",
    Outcome.SLIP: "✗",
    Outcome.WRONG: "✗",
}
_ROW = 26


class StepList(QTableView):
    """A table of one column, since a list view would visit every row of a long solution."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state, self._is_following = state, False
        self._rows = _Rows(state, self)
        self.setObjectName("step_list")
        described(self, "All the steps", "Pick a step, or go through them with ↑ and ↓")
        self.setModel(self._rows)
        self.setItemDelegate(_RowPainter(state, self._rows, self))
        self.setStyleSheet("QTableView { background: transparent; outline: none; }")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(3 * _ROW)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(_ROW)
        self.selectionModel().currentChanged.connect(self._choose)

    def refresh(self) -> None:
        homework = self._state.homework
        # While answers are typed, a click on a step must leave the keys with the answer's field.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if self._state.values_hidden else Qt.FocusPolicy.StrongFocus)
        self._is_following = True
        self._rows.take(homework.solution)
        if homework.solution and (at := self._rows.row_of(homework.index)) != self.currentIndex().row():
            index = self._rows.index(at, 0)
            if not self.viewport().rect().intersects(self.visualRect(index)):
                self.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtCenter)
            self.setCurrentIndex(index)
            self._reveal()
        self._is_following = False
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._reveal()

    def _reveal(self) -> None:
        """The current row, with its neighbours."""
        at = self.currentIndex().row()
        for row in (at - 1, at + 1, at):
            self.scrollTo(self._rows.index(row, 0))

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_following and isinstance(step := self._rows.at(index.row()), int):
            self._state.homework.go_to(step)


class _Rows(FlatTable):
    def __init__(self, state: AppState, parent: QWidget) -> None:
        super().__init__(parent)
        self._state = state
        self.solution: Solution | None = None
        self._headings = [0]
        """The row of each stage's heading, and last the number of rows."""

    def take(self, solution: Solution | None) -> None:
        self.solution = solution
        headings = [start + stage for stage, start in enumerate(solution.starts)] if solution else [0]
        if headings != self._headings:
            self.beginResetModel()
            self._headings, self.shape = headings, (headings[-1], 1)
            self.endResetModel()

    def row_of(self, step: int) -> int:
        return step + bisect_right(self.solution.starts if self.solution else (), step)

    def at(self, row: int) -> Stage | int:
        assert self.solution
        passed = bisect_right(self._headings, row)
        return self.solution.stages[passed - 1] if row == self._headings[passed - 1] else row - passed

    def value(self, step: int) -> str:
        state = self._state
        if state.values_hidden or not self.solution:
            return state.homework.typed(step).replace("-", "−")
        return figures(self.solution[step].value, state.inspecting.digits)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.NoItemFlags if index.row() in self._headings else Qt.ItemFlag.ItemIsEnabled

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.AccessibleTextRole or not self.solution:
            return None
        at = self.at(index.row())
        if isinstance(at, Stage):
            return at.heading
        return f"{at + 1}. {plain_text(self.solution[at].result)}: {self.value(at) or '?'}"


class _RowPainter(QStyledItemDelegate):
    def __init__(self, state: AppState, rows: _Rows, parent: QTableView) -> None:
        super().__init__(parent)
        self._state, self._rows, self._view = state, rows, parent

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        state, theme, solution = self._state, self._state.theme, self._rows.solution
        if not solution:
            return
        at, place = self._rows.at(index.row()), QRectF(option.rect)
        y, right = place.center().y(), place.right() - 8
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if isinstance(at, Stage):
            write(painter, 0, y + 2, at.heading, phase_colour(theme, at.phase), SMALL, BOLD, align="left")
            return
        step, current = solution[at], state.homework.index
        if at == current:
            painter.setPen(QColor(theme.muted if self._view.hasFocus() else theme.control))
            painter.setBrush(QColor(theme.control))
            painter.drawRoundedRect(place.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        ink = theme.text if at <= current or state.values_hidden else theme.muted
        left = text_width(str(len(solution)), SMALL) + 8
        write(painter, left, y, str(at + 1), theme.muted if at == current else theme.faint, align="right")
        symbol = step.result.symbol
        name = typeset(Row(symbol.above, "/", symbol.below) if isinstance(symbol, Fraction) else symbol, 4)
        name.draw(painter, left + 10, y + 5, ink, place.width() / 2 - left)

        text, colour = self._rows.value(at), ink
        if state.values_hidden:
            verdict = sheet.verdict(at) if (sheet := state.homework.sheet) else None
            if verdict:
                mark = MARKS[verdict.outcome]
                colour = theme.text if verdict.is_right else theme.danger if mark == "✗" else theme.muted
                write(painter, right, y, mark, colour, BODY, BOLD, align="right")
            else:
                text, colour = "?", theme.faint
            right -= 20
        write(painter, right, y, text, colour, BODY, MEDIUM, align="right", room=right - place.width() / 2 - 14)
