"""The samples around the one on show, in type for the back row."""

from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QShowEvent

from backscope.gui.input.sample_rows import SampleRows
from backscope.gui.present.strips import Strip
from backscope.gui.state.inputs import Sample
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import BODY, MEDIUM, text_width
from backscope.gui.widgets.controls import described
from backscope.gui.widgets.text import write

_ROWS, _LINE, _BETWEEN = 5, 20, 10
_MOST_COLUMNS = 8


class SampleStrip(Strip):
    """It has the sample table's first columns, as many as fit."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state, (_ROWS + 1) * _LINE)
        self.setObjectName("samples")
        described(self, "Samples", "Click a sample to send it through the network. S and Shift+S step.")
        self._rows = SampleRows(state, self)
        self._rows.dataChanged.connect(self._redraw)
        state.changed.connect(self._follow)

    @property
    def lines(self) -> list[list[str]]:
        """The heading, and a line for each row in view. Each starts with its number."""
        rows, across, down = self._rows, Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        columns = range(min(rows.columnCount(), _MOST_COLUMNS))
        body = [[rows.headerData(n, down), *(rows.data(rows.index(n, at)) for at in columns)] for n in self._in_view]
        return [["", *(rows.headerData(at, across) for at in columns)], *body]

    def showEvent(self, _event: QShowEvent) -> None:
        self._follow()

    def draw(self, painter: QPainter) -> None:
        theme, rows, lines, room = self._state.theme, self._rows, self.lines, self.place.width() - 4
        widths = [
            max(text_width(text, BODY, MEDIUM) for text in cells) + _BETWEEN for cells in zip(*lines, strict=True)
        ]
        rights = [right for right in accumulate(widths) if right <= room]
        if (current := self._current) is not None and current in self._in_view:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.control))
            top = (current - self._in_view.start + 1) * _LINE
            painter.drawRoundedRect(QRectF(0, top, self.place.width(), _LINE), 4, 4)
        for line, cells in enumerate(lines):
            for at, (right, text) in enumerate(zip(rights, cells, strict=False)):
                colour = theme.muted
                if line and at:
                    cell = rows.index(self._in_view[line - 1], at - 1)
                    colour = rows.data(cell, Qt.ItemDataRole.ForegroundRole) or theme.text
                write(
                    painter, right * room / rights[-1], (line + 0.5) * _LINE, text, colour, BODY, MEDIUM, align="right"
                )

    def point_at(self, point: QPointF) -> None:
        line = int(point.y() // _LINE) - 1
        if 0 <= line < len(self._in_view) and not self._rows.is_upright and self._in_view[line] != self._current:
            self._state.inputs.put(Sample(self._in_view[line]))

    @property
    def _current(self) -> int | None:
        inputs = self._state.inputs
        is_listed = inputs.batch_sample is None and not self._rows.is_upright
        return inputs.source.index if is_listed and isinstance(inputs.source, Sample) else None

    @property
    def _in_view(self) -> range:
        """A page at a time, so that a click does not move the rows."""
        first = (self._current or 0) // _ROWS * _ROWS
        return range(first, min(first + _ROWS, self._rows.rowCount()))

    def _follow(self) -> None:
        if self.isVisible():
            self._rows.refresh()
            self._height = (min(self._rows.rowCount(), _ROWS) + 1) * _LINE
            self.magnify(self._magnification)

    def _redraw(self) -> None:
        self.update()
