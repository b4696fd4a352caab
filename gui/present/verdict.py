"""The input's title and the network's answer, in type for the back row."""

import math

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from backscope.gui.input.answer import wording
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import ANSWER, BODY, BOLD, MEDIUM, TITLE, text_width
from backscope.gui.widgets.controls import described
from backscope.gui.widgets.text import write

HEIGHT = 124


class Verdict(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state, self._magnification = state, 1.0
        self.setObjectName("verdict")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        described(self, "The network's answer")
        state.passed.connect(self._refresh)
        state.theme_changed.connect(self.update)
        self._refresh()

    def magnify(self, magnification: float) -> None:
        self._magnification = magnification
        self.setMinimumHeight(round(HEIGHT * magnification))

    def paintEvent(self, _event: QPaintEvent) -> None:
        theme, by = self._state.theme, self._magnification
        (answer, sureness, truth, is_sure), room = wording(self._state), self.width() / by
        middle = self.height() / by / 2 + (0 if truth else 9)
        lit = theme.forward.positive if is_sure else theme.muted
        with QPainter(self) as painter:
            painter.scale(by, by)
            for down, text, colour, size, weight in (
                (-52, self._state.shown.title, theme.muted, BODY, MEDIUM),
                (-10, answer, lit, ANSWER + 16 if len(answer) <= 2 else ANSWER - 8, BOLD),
                (32, sureness, theme.text, TITLE + 2, MEDIUM),
                (52, truth, theme.muted, BODY, MEDIUM),
            ):
                fitting = math.floor(0.97 * size * room / max(text_width(text, size, weight), 1))
                write(painter, room / 2, middle + down, text, colour, min(size, max(fitting, 11)), weight, room=room)

    def _refresh(self) -> None:
        self.setAccessibleDescription(", ".join(filter(None, wording(self._state)[:3])))
        self.update()
