"""A grid of a problem's numbers, filled by typing or by pasting."""

import re
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QHeaderView, QTableView, QWidget

from backscope.gui.theme.colours import Theme
from backscope.gui.theme.type import BODY, SMALL, font, text_width
from backscope.gui.widgets.controls import described
from backscope.gui.widgets.flat_table import FlatTable, Index
from backscope.model.errors import BackscopeError
from backscope.model.numbers import subscript
from backscope.model.problems.draft import Draft, Grid
from backscope.model.problems.typed_number import parse_number

_KEYPAD = Qt.KeyboardModifier.KeypadModifier
_ROW, _COLUMN, _SIDE, _SCROLL_BAR = 26, 62, 62, 10
_MOST_ROWS, _WIDEST = 10, 560
Attempt = Callable[[Callable[[], object]], bool]


class GridView(QTableView):
    """`attempt` makes a change to the draft, and shows the reason if it is refused."""

    filled = Signal()
    """Enter has run past the last cell."""

    def __init__(self, draft: Draft, grid: Grid, theme: Theme, attempt: Attempt) -> None:
        super().__init__()
        self._draft, self.grid, self._attempt = draft, grid, attempt
        self.setObjectName(f"grid_{grid.letter}{grid.layer or ''}")
        described(self, grid.title.capitalize(), "Type numbers, or paste them from numpy, MATLAB or a spreadsheet")
        self._cells = _Cells(draft, grid, theme, self._enter, self)
        self.setModel(self._cells)
        self.setFont(font(BODY))
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        for header, size in ((self.horizontalHeader(), _COLUMN), (self.verticalHeader(), _ROW)):
            header.setFont(font(SMALL))
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setDefaultSectionSize(size)
            header.setHighlightSections(False)
        self.verticalHeader().setFixedWidth(_SIDE)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setFixedHeight(_ROW - 4)
        self.refresh()

    def refresh(self) -> None:
        """Show the draft as it now is, at the size that it needs."""
        self._cells.refresh()
        rows, columns = self._cells.shape
        texts = (self._draft.text(self.grid, r, c) for r in range(min(rows, _MOST_ROWS)) for c in range(columns))
        width = min(max(_COLUMN, round(text_width(max(texts, key=len))) + 14), 2 * _COLUMN - 24)
        self.horizontalHeader().setDefaultSectionSize(width)
        is_wide, is_tall = _SIDE + columns * width > _WIDEST, rows > _MOST_ROWS
        policy = Qt.ScrollBarPolicy
        self.setHorizontalScrollBarPolicy(policy.ScrollBarAlwaysOn if is_wide else policy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOn if is_tall else policy.ScrollBarAlwaysOff)
        self.setFixedSize(
            min(_SIDE + columns * width, _WIDEST) + _SCROLL_BAR * is_tall,
            _ROW - 4 + min(rows, _MOST_ROWS) * _ROW + _SCROLL_BAR * is_wide,
        )

    def point_at(self, row: int, column: int) -> None:
        self.setFocus()
        self.selectionModel().setCurrentIndex(
            self._cells.index(row, column), QItemSelectionModel.SelectionFlag.ClearAndSelect
        )

    def paste(self) -> None:
        text, at = QGuiApplication.clipboard().text(), self.currentIndex()
        self._attempt(lambda: self._draft.paste(self.grid, text, max(at.row(), 0), max(at.column(), 0)))

    def finish_typing(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        chosen = [(index.row(), index.column()) for index in self.selectedIndexes()]
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.matches(QKeySequence.StandardKey.Copy):
            rows, columns = (sorted({at[axis] for at in chosen}) for axis in (0, 1))
            lines = ("\t".join(self._draft.text(self.grid, row, column) for column in columns) for row in rows)
            QGuiApplication.clipboard().setText("\n".join(lines))
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._attempt(lambda: self._draft.write(self.grid, dict.fromkeys(chosen, "")))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not event.modifiers() & ~_KEYPAD:
            if not self.indexWidget(self.currentIndex()):  # an open editor moves on as it closes
                self._enter_next()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, onwards: bool) -> bool:
        return self._move_on(1 if onwards else -1) or super().focusNextPrevChild(onwards)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        hints = QAbstractItemDelegate.EndEditHint
        super().closeEditor(editor, hints.NoHint)
        if hint == hints.SubmitModelCache:
            self._enter_next()
        elif hint in (hints.EditNextItem, hints.EditPreviousItem):
            self.focusNextPrevChild(hint == hints.EditNextItem)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.TabFocusReason:
            self.point_at(0, 0)
        elif event.reason() == Qt.FocusReason.BacktabFocusReason:
            self.point_at(self._cells.rowCount() - 1, self._cells.columnCount() - 1)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if not self.indexWidget(self.currentIndex()) and event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self.clearSelection()

    def _enter_next(self) -> None:
        if not self._move_on(1):
            self.filled.emit()

    def _move_on(self, by: int) -> bool:
        """Along the rows as one reads them, unless the grid ends. Qt's own Tab would go round for ever."""
        (rows, columns), at = self._cells.shape, self.currentIndex()
        place = max(at.row(), 0) * columns + max(at.column(), 0) + by
        if is_inside := 0 <= place < rows * columns:
            self.point_at(*divmod(place, columns))
        return is_inside

    def _enter(self, row: int, column: int, text: str) -> None:
        def enter() -> None:
            self._draft.write(self.grid, {(row, column): text})
            if not _is_number(text) and re.search(r"[\[;\s]", text.strip()):  # a whole matrix, put into one cell
                self._draft.paste(self.grid, text, row, column)

        if text != self._draft.text(self.grid, row, column):
            self._attempt(enter)


class _Cells(FlatTable):
    def __init__(
        self, draft: Draft, grid: Grid, theme: Theme, enter: Callable[[int, int, str], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._draft, self._grid, self._theme, self._enter = draft, grid, theme, enter
        self.shape = draft.shape(grid)

    def refresh(self) -> None:
        if (shape := self._draft.shape(self._grid)) != self.shape:
            self.beginResetModel()
            self.shape = shape
            self.endResetModel()
        self.tell_cells_changed()
        for orientation, count in zip((Qt.Orientation.Vertical, Qt.Orientation.Horizontal), shape, strict=True):
            self.headerDataChanged.emit(orientation, 0, count - 1)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        text = self._draft.text(self._grid, index.row(), index.column())
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return text.replace("-", "−")
            case Qt.ItemDataRole.EditRole:
                return text
            case Qt.ItemDataRole.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignCenter
            case Qt.ItemDataRole.ForegroundRole if text and not _is_number(text):
                return QColor(self._theme.danger)
        return None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self._enter(index.row(), index.column(), str(value))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        letter, is_side = self._grid.letter, orientation == Qt.Orientation.Vertical
        if letter == "W":
            is_source = is_side == (self._draft.layout != "to-from")
            source = "x" if self._grid.layer == 1 else "a"
            return (f"from {source}" if is_source else "to z") + subscript(section + 1)
        if is_side:
            return "bias" if letter == "b" else f"sample {section + 1}"
        return letter + subscript(section + 1)


def _is_number(text: str) -> bool:
    try:
        parse_number(text)
    except BackscopeError:
        return False
    return True
