"""Keeps an explanation up to date with the state, without getting in the way of a pen or of training."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from backscope.gui.inspector.question import Question
from backscope.gui.state.state import AppState
from backscope.model.explain.parts import Explanation

_PAUSE = 0.2
"""Seconds between explanations while passes keep coming."""
_SOON = 0.03
"""Long enough for the graph and the answer to be painted first."""


class Follower(QObject):
    answered = Signal(object, object)
    """A question and its explanation, which is None while a job works on another subject than before."""

    def __init__(self, widget: QWidget, state: AppState, ask: Callable[[AppState], Question]) -> None:
        super().__init__(widget)
        self._widget, self._state, self._ask = widget, state, ask
        self._asked: Question | None = None
        self._asked_at = 0.0
        self._key = f"explain {id(self)}"
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._catch_up)
        state.changed.connect(self._notice)
        state.opened.connect(self._catch_up)
        widget.installEventFilter(self)

    @property
    def is_up_to_date(self) -> bool:
        return self._asked == self._ask(self._state) and not self._state.jobs.is_busy(self._key)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._catch_up()
        return False

    def _notice(self) -> None:
        if not self._widget.isVisible() or (question := self._ask(self._state)) == self._asked:
            return
        if not self._is_same_subject(question):
            self._catch_up()
        elif not self._timer.isActive():
            self._timer.start(round(1000 * max(_SOON, self._asked_at + _PAUSE - time.monotonic())))

    def _is_same_subject(self, question: Question) -> bool:
        return self._asked is not None and question.subject == self._asked.subject

    def _catch_up(self) -> None:
        self._timer.stop()
        if not self._widget.isVisible() or (question := self._ask(self._state)) == self._asked:
            return
        is_same, is_inline = self._is_same_subject(question), question.is_quick and not self._state.is_large
        self._asked, self._asked_at = question, time.monotonic()
        if not (is_same or is_inline):
            self.answered.emit(question, None)

        def show(explanation: Explanation) -> None:
            self.answered.emit(question, explanation)

        jobs = self._state.jobs
        jobs.submit(self._key, lambda _: question.answer(), show, inline=is_inline, streaming=is_same, owner=self)
