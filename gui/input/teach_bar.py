"""Under the probabilities: why this answer, and the lesson with its question."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from backscope.gui.actions.table import Actions
from backscope.gui.state.state import AppState
from backscope.gui.state.teaching import Stage, a_digit
from backscope.gui.theme.type import BODY, MEDIUM
from backscope.gui.widgets.controls import STRETCH, button, column, holding, label, plain_button, row, set_role


class TeachBar(QWidget):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._state, teaching = state, state.handwriting.teaching
        self._why, self._learn = button(actions["why"]), button(actions["learn"], wide=True)
        self._stop = plain_button("Cancel", "Call the lesson off, with nothing changed (Esc)", teaching.call_off)
        self._stop.setObjectName("cancel_lesson")
        self._buttons = holding(row(self._why, self._stop, self._learn, spacing=4))

        digits = []
        for digit in range(10):
            tip = f"It is {a_digit(digit)}: learn from it ({digit})"
            digits.append(choice := plain_button(str(digit), tip, partial(state.choose_target, digit), "small"))
            choice.setObjectName(f"teach_{digit}")
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            choice.setFixedHeight(28)
        leave = plain_button("Cancel", "Teach it nothing (Esc)", teaching.call_off, "quiet")
        question = row(label("Which digit did you mean?", BODY, MEDIUM), STRETCH, leave, spacing=0)
        self._question = holding(column(question, row(*digits, spacing=2), spacing=2))
        self.setLayout(column(self._buttons, self._question, spacing=0))
        state.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        teaching, signature = self._state.handwriting.teaching, self._state.shown.signature
        is_asking = teaching.stage is Stage.ASKING
        self._buttons.setVisible(not is_asking)
        self._question.setVisible(is_asking)
        self._why.setVisible(not teaching.is_under_way)
        self._stop.setVisible(teaching.is_under_way)
        self._learn.setVisible(signature.reads_digits)
        self._learn.setAccessibleName(self._learn.defaultAction().text())
        is_due = teaching.label not in (None, self._state.shown.answer) and not teaching.is_under_way
        set_role(self._learn, "primary" if is_due else "")
