"""The operation that the user is at: in symbols, in numbers, and its result."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from backscope.gui.inspector.blocks import phase_colour
from backscope.gui.inspector.typesetting import Box, draw_lines, lines_height, typeset_lines
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import BOLD, SMALL, TINY
from backscope.gui.widgets.controls import described
from backscope.gui.widgets.text import write
from backscope.model.explain.formula import Formula
from backscope.model.explain.render import plain_text


class CurrentStep(QWidget):
    """The type is `size` pixels, or smaller where that would not fit. A screen reader gets the line as text."""

    def __init__(self, state: AppState, size: int) -> None:
        super().__init__()
        self._state, self._size = state, size
        self._lines: list[Box] = []
        self._set_for: tuple[object, ...] = ()
        self._needs = 0
        self.setObjectName("current_step")
        described(self, "The current step")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        state.changed.connect(self._refresh)
        state.theme_changed.connect(self.update)

    def set_size(self, size: int) -> None:
        self._size = size
        self._refresh()

    def sizeHint(self) -> QSize:
        return QSize(20 * self._size, max(self._needs, 5 * self._size))

    def minimumSizeHint(self) -> QSize:
        return QSize(10 * SMALL, 6 * SMALL)

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._refresh()

    def paintEvent(self, _event: QPaintEvent) -> None:
        theme, size, room = self._state.theme, self._heading_size, self.width()
        if step := self._state.homework.current:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                y, colour = 0.7 * size, phase_colour(theme, step.phase)
                used = write(painter, 0, y, step.heading, colour, size, BOLD, align="left", room=room) + 0.7 * size
                if not step.heading.lower().startswith(step.title):
                    write(painter, used, y, step.title, theme.muted, size, align="left", room=max(room - used, 0))
                draw_lines(painter, self._lines, 0, self._top, theme.text, room)

    @property
    def _heading_size(self) -> int:
        return max(round(0.75 * self._size), SMALL + 1)

    @property
    def _top(self) -> int:
        return round(2.1 * self._heading_size)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        state, homework = self._state, self._state.homework
        digits = state.inspecting.digits
        wanted = (
            homework.solution,
            homework.index,
            homework.help,
            state.values_hidden,
            digits,
            self._size,
            self.size(),
        )
        if wanted == self._set_for:
            return
        self._set_for, formula = wanted, homework.formula
        self.setAccessibleDescription("" if formula is None else plain_text(formula, digits))
        if formula is not None:
            self._set(formula, digits)
        self.update()

    def _set(self, formula: Formula, digits: int) -> None:
        width, size = self.width(), self._size
        self._lines = typeset_lines(formula, digits, width, size)
        if (needs := self._top + round(lines_height(self._lines, width)) + 3) != self._needs:
            self._needs = needs
            self.updateGeometry()
        while size > TINY and self._top + lines_height(self._lines, width) > self.height():
            size = int(0.92 * size)
            self._lines = typeset_lines(formula, digits, width, size)
