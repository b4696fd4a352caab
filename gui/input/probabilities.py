"""A bar for each class; where there are very many, for the likeliest. A click on one asks why, or why not."""

import math

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from backscope.gui.state.state import AppState
from backscope.gui.theme.type import MEDIUM, REGULAR, SMALL, text_width
from backscope.gui.widgets.controls import described
from backscope.gui.widgets.text import write
from backscope.model.numbers import percent

_MOST_BARS = 12
_PITCH, _LEAST_PITCH = 19, 13
_INSET, _BETWEEN = 4, 10
_STEPS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Left: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_Right: 1}


class Probabilities(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state, self._reasons, self._is_tight = state, state.handwriting.reasons, False
        self.setObjectName("probabilities")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        state.passed.connect(self.update)
        self._reasons.changed.connect(self.update)
        state.opened.connect(self._suit_run)
        self._suit_run()

    def set_tight(self, is_tight: bool) -> None:
        """Where height is short, many classes with short names stand in two columns."""
        if is_tight != self._is_tight:
            self._is_tight = is_tight
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(200, (_PITCH - 2 * (self._columns > 1)) * self._rows)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, self.sizeHint().height() if self._rows <= 6 else _LEAST_PITCH * self._rows)

    def bars(self) -> dict[int, QRectF]:
        """The place of each class that is listed."""
        classes = np.sort(np.argsort(-self._state.shown.prediction, kind="stable")[:_MOST_BARS]).tolist()
        rows, columns = self._rows, self._columns
        width, pitch = (self.width() - _BETWEEN * (columns - 1)) / columns, min(self.height() / rows, 24)
        return {
            index: QRectF(place // rows * (width + _BETWEEN), place % rows * pitch, width, pitch)
            for place, index in enumerate(classes)
        }

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, place in self.bars().items():
            if event.button() == Qt.MouseButton.LeftButton and place.contains(event.position()):
                self._reasons.choose(index)
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS and self._reasons.suits:
            self._reasons.step(_STEPS[event.key()])
        else:
            event.ignore()

    def paintEvent(self, _event: QPaintEvent) -> None:
        shown, theme, bars = self._state.shown, self._state.theme, self.bars()
        names, has_values = shown.signature.output_names, shown.answer is not None and not self._state.values_hidden
        size = SMALL + (self.height() >= 16 * self._rows and self._columns == 1)
        before = min(max(text_width(names[index], size, MEDIUM) for index in bars), 80) + 7
        after = text_width(">99.9%", size, MEDIUM) + 5
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, whole in bars.items():
                is_answer, is_explained = has_values and index == shown.answer, index == self._reasons.chosen
                if is_explained:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(theme.hover))
                    painter.drawRoundedRect(whole, 4, 4)
                colour, weight = (theme.text, MEDIUM) if is_answer or is_explained else (theme.muted, REGULAR)
                place, thick = whole.adjusted(_INSET, 0, -_INSET, 0), min(8.0, whole.height() - 6)
                y, length = place.center().y(), place.width() - before - after
                write(painter, place.left(), y, names[index], colour, size, weight, align="left", room=before - 6)
                share = float(shown.prediction[index]) if has_values else 0.0
                if has_values:
                    write(painter, place.right(), y, percent(share), colour, size, weight, align="right")
                painter.setPen(Qt.PenStyle.NoPen)
                for part, fill in ((1.0, theme.well), (share, theme.forward.positive if is_answer else theme.muted)):
                    painter.setBrush(QColor(fill))
                    bar = QRectF(place.left() + before, y - thick / 2, length * min(max(part, 0), 1), thick)
                    painter.drawRoundedRect(bar, 3, 3)
            if self.hasFocus():
                painter.setPen(QColor(theme.text))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)

    @property
    def _columns(self) -> int:
        names = self._state.shown.signature.output_names
        return 2 if self._is_tight and len(names) > 6 and max(map(len, names)) <= 3 else 1

    @property
    def _rows(self) -> int:
        return math.ceil(min(len(self._state.shown.signature.output_names), _MOST_BARS) / self._columns)

    def _suit_run(self) -> None:
        can_ask = self._state.shown.signature.is_picture
        advice = " Click one, or use the arrow keys, to see the pixels for and against it." * can_ask
        described(self, "Probabilities", f"The output for each class.{advice}")
        self.setCursor(Qt.CursorShape.PointingHandCursor if can_ask else Qt.CursorShape.ArrowCursor)
        self.updateGeometry()
