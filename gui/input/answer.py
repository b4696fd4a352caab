"""The network's answer: the class, how sure it is, and what it received."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from backscope.gui.input.pictures import draw_input
from backscope.gui.state.passing import Pass
from backscope.gui.state.side import Page
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import ANSWER, BOLD, FIGURE, MEDIUM, SMALL, TITLE, font, text_width
from backscope.gui.widgets.controls import STRETCH, ShortenedLabel, column, described, row, set_role
from backscope.model.handwriting.verdict import verdict
from backscope.model.numbers import figures, percent

_THUMBNAIL = 56
_CANDIDATE = 0.3
"""Below this probability, the likeliest class is not worth naming as a guess."""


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
        self._truth.setObjectName("remark")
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
        text, sureness, remark, is_sure = wording(self._state)
        size = ANSWER if len(text) <= 2 else FIGURE
        if self._prediction.font().pixelSize() != size:
            self._prediction.setFont(font(size, BOLD))
        self._prediction.setText(text)
        self._prediction.setFixedWidth(min(max(round(text_width(text, size, BOLD)) + 4, 36), 130))
        self._sureness.setText(sureness)
        set_role(self._prediction, "forward" if is_sure else "muted")
        self._truth.setText(remark)
        self._truth.setVisible(bool(self._truth.text()))
        self._received.setVisible(shown.signature.is_picture)


def wording(state: AppState) -> tuple[str, str, str, bool]:
    """The answer, how sure it is, a remark on it, and whether it is sure enough to stand out."""
    shown = state.shown
    names, answer = shown.signature.output_names, None if state.values_hidden else shown.answer
    text, sureness = ("?", "Hidden") if state.values_hidden else ("–", "No answer")
    is_sure = answer is not None and verdict(shown.prediction).sure
    if answer is not None:
        share = percent(shown.prediction[answer])
        text, sureness = names[answer], f"{share} sure" if is_sure else f"Not sure: {share}"
    elif shown.signature.task == "regress" and not (shown.is_blank or state.values_hidden):
        text, sureness = figures(shown.prediction[0], 4), names[0]
        is_sure = True
    return text, sureness, _remark(shown, answer), is_sure


def _remark(shown: Pass, answer: int | None) -> str:
    names = shown.signature.output_names
    if shown.label is not None:
        outcome = "" if answer is None else "Right: " if answer == shown.label else "Wrong: "
        return f"{outcome}it is {names[shown.label]}"
    if answer is None or (found := verdict(shown.prediction)).sure:
        return ""
    if found.probability < _CANDIDATE:
        return f"No {'digit' if shown.signature.reads_digits else 'class'} stands out"
    return f"Perhaps {names[answer]}, or {names[found.runner_up]}"


class Received(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.setObjectName("received")
        described(self, "What the network receives", "The pixels that the network receives. Click for the steps (X).")
        self.setFixedSize(_THUMBNAIL, _THUMBNAIL)
        state.passed.connect(self.update)

    def mousePressEvent(self, _event: QMouseEvent) -> None:
        self._state.side.toggle(Page.PREPARATION)

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self._state.shown.signature.is_picture:
            with QPainter(self) as painter:
                draw_input(painter, QRectF(self.rect()), self._state.shown, self._state.theme)
