"""The network's answer: the class, how sure it is, what it received, and every probability."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from backscope.gui.input.pictures import draw_input
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import ANSWER, BOLD, FIGURE, MEDIUM, REGULAR, SMALL, TITLE, font, text_width
from backscope.gui.widgets.controls import STRETCH, ShortenedLabel, column, described, row
from backscope.gui.widgets.text import write
from backscope.model.numbers import figures, percent

_THUMBNAIL = 56
_MOST_BARS = 12


class Answer(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._prediction = ShortenedLabel(ANSWER, BOLD, "forward")
        self._prediction.setObjectName("prediction")
        self._prediction.setAccessibleName("The network's answer")
        self._prediction.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self._sureness, self._truth = ShortenedLabel(TITLE, MEDIUM), ShortenedLabel(SMALL, role="muted")
        self._sureness.setObjectName("sureness")
        self._received = Received(state)
        self._row = row(
            self._prediction, column(STRETCH, self._sureness, self._truth, STRETCH, spacing=2), self._received
        )
        self._row.setStretch(1, 1)
        self.setLayout(self._row)
        self.setFixedHeight(_THUMBNAIL)
        state.passed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        shown = self._state.shown
        names, answer = shown.signature.output_names, None if self._state.values_hidden else shown.answer
        text, sureness = ("?", "Hidden") if self._state.values_hidden else ("–", "No answer")
        if answer is not None:
            text, sureness = names[answer], f"{percent(shown.prediction[answer])} sure"
        elif shown.signature.task == "regress" and not (shown.is_blank or self._state.values_hidden):
            text, sureness = figures(shown.prediction[0], 4), names[0]
        size = ANSWER if len(text) <= 2 else FIGURE
        if self._prediction.font().pixelSize() != size:
            self._prediction.setFont(font(size, BOLD))
        self._prediction.setText(text)
        self._prediction.setFixedWidth(min(max(round(text_width(text, size, BOLD)) + 4, 36), 130))
        self._sureness.setText(sureness)
        verdict = "" if answer is None else "Right: " if answer == shown.label else "Wrong: "
        self._truth.setText("" if shown.label is None else f"{verdict}it is {names[shown.label]}")
        self._truth.setVisible(shown.label is not None)
        self._received.setVisible(shown.signature.is_picture)


class Received(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        described(self, "What the network receives", "The pixels that the network receives")
        self.setFixedSize(_THUMBNAIL, _THUMBNAIL)
        state.passed.connect(self.update)

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self._state.shown.signature.is_picture:
            with QPainter(self) as painter:
                draw_input(painter, QRectF(self.rect()), self._state.shown, self._state.theme)


class Probabilities(QWidget):
    """A bar for each class; where there are very many, for the likeliest."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.setObjectName("probabilities")
        described(self, "Probabilities", "The output for each class")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        state.passed.connect(self.update)
        state.opened.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(200, 19 * self._rows)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 13 * self._rows)

    @property
    def _rows(self) -> int:
        return min(len(self._state.shown.signature.output_names), _MOST_BARS)

    def paintEvent(self, _event: QPaintEvent) -> None:
        shown, theme = self._state.shown, self._state.theme
        names, has_values = shown.signature.output_names, shown.answer is not None and not self._state.values_hidden
        classes = np.sort(np.argsort(-shown.prediction, kind="stable")[:_MOST_BARS]).tolist()
        pitch = min(self.height() / len(classes), 24)
        left = min(max(text_width(names[index], SMALL + 1) for index in classes), 80) + 9
        length = self.width() - left - text_width(">99.9%", SMALL + 1) - 8
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, index in enumerate(classes):
                y, is_answer = (place + 0.5) * pitch, has_values and index == shown.answer
                colour, weight = (theme.text, MEDIUM) if is_answer else (theme.muted, REGULAR)
                size, thick = SMALL + (pitch >= 16), min(9.0, pitch - 6)
                write(painter, 0, y, names[index], colour, size, weight, align="left", room=left - 6)
                share = float(shown.prediction[index]) if has_values else 0.0
                if has_values:
                    write(painter, self.width(), y, percent(share), colour, size, weight, align="right")
                painter.setPen(Qt.PenStyle.NoPen)
                for part, fill in ((1.0, theme.well), (share, theme.forward.positive if is_answer else theme.muted)):
                    painter.setBrush(QColor(fill))
                    painter.drawRoundedRect(QRectF(left, y - thick / 2, length * min(max(part, 0), 1), thick), 3, 3)
