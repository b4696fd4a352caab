"""The network's answer: the class, how sure it is, and what it received."""

from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from backscope.gui.graph.names import output_name
from backscope.gui.input.pictures import draw_input
from backscope.gui.state.passing import Pass
from backscope.gui.state.side import Page
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import ANSWER, BODY, BOLD, FIGURE, MEDIUM, SMALL, TITLE, font, text_width
from backscope.gui.widgets.controls import STRETCH, ShortenedLabel, column, described, row, set_role
from backscope.model.handwriting.verdict import verdict
from backscope.model.numbers import figures, percent

_THUMBNAIL, _WIDEST = 56, 140
_MOST_VALUES = 3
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
        size = ANSWER if len(text) <= 2 else FIGURE if text_width(text, FIGURE, BOLD) < _WIDEST else BODY
        if self._prediction.font().pixelSize() != size:
            self._prediction.setFont(font(size, BOLD))
        self._prediction.setText(text)
        self._prediction.setFixedWidth(min(max(round(text_width(text, size, BOLD)) + 4, 36), _WIDEST))
        self._sureness.setText(sureness)
        set_role(self._prediction, "forward" if is_sure else "muted")
        self._truth.setText(remark)
        self._truth.setVisible(bool(self._truth.text()))
        self._received.setVisible(shown.signature.is_picture)


class Wording(NamedTuple):
    answer: str
    sureness: str
    """For a regression, what the answer is of."""
    remark: str = ""
    stands_out: bool = False


def wording(state: AppState) -> Wording:
    shown = state.shown
    names, answer = shown.signature.output_names, shown.answer
    truth = "" if shown.label is None else f"It is {names[shown.label]}"
    if state.values_hidden:
        return Wording("?", "Hidden", truth)
    if shown.signature.task == "regress" and not shown.is_blank:
        return _predicted_values(shown)
    if answer is None:
        return Wording("–", "No answer", truth)
    found, share = verdict(shown.prediction), percent(shown.prediction[answer])
    if shown.label is not None:
        remark = f"{'Right' if answer == shown.label else 'Wrong'}: it is {names[shown.label]}"
    elif found.sure:
        remark = ""
    elif found.probability < _CANDIDATE:
        remark = f"No {'digit' if shown.signature.reads_digits else 'class'} stands out"
    else:
        remark = f"Perhaps {names[answer]}, or {names[found.runner_up]}"
    return Wording(names[answer], f"{share} sure" if found.sure else f"Not sure: {share}", remark, found.sure)


def _predicted_values(shown: Pass) -> Wording:
    count = len(shown.prediction)
    listed = range(min(count, _MOST_VALUES))
    values = ", ".join(figures(shown.prediction[at], 4 if count == 1 else 3) for at in listed)
    names = ", ".join(output_name(shown.signature, count, at) for at in listed)
    return Wording(values, names, f"of {count:,} outputs" if count > _MOST_VALUES else "", stands_out=True)


class Received(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.setObjectName("received")
        tip = "The pixels that the network receives. For a digit, click to see how they were prepared (X)."
        described(self, "What the network receives", tip)
        self.setFixedSize(_THUMBNAIL, _THUMBNAIL)
        state.passed.connect(self.update)

    def mousePressEvent(self, _event: QMouseEvent) -> None:
        if self._state.shown.signature.reads_digits:
            self._state.side.toggle(Page.PREPARATION)

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self._state.shown.signature.is_picture:
            with QPainter(self) as painter:
                draw_input(painter, QRectF(self.rect()), self._state.shown, self._state.theme)
