"""Where the user types an answer to the current step, and reads the verdict."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from backscope.gui.homework.step_list import MARKS
from backscope.gui.state.homework import Help
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import SMALL, TITLE, font
from backscope.gui.widgets.controls import STRETCH, column, described, label, plain_button, row, set_role
from backscope.model.errors import BackscopeError

_INVITATION = "Enter checks it. You may answer any step, and leave the others blank."


class Answering(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._homework = state.homework
        self._shown_for: tuple[object, ...] = ()
        self._field = described(
            QLineEdit(), "Your answer", "A number such as 0.59, −1/4 or 2.5e-3. ↑ and ↓ change step"
        )
        self._field.setObjectName("answer")
        self._field.setFont(font(TITLE))
        self._field.setPlaceholderText("Your answer")
        self._field.returnPressed.connect(self._check)
        self._field.textEdited.connect(self._homework.note_typing)
        self._help = self._button("help", "Hint", "", self._homework.help_more)
        self._verdict = label("", SMALL + 1, wrap=True)
        self._verdict.setObjectName("verdict")
        self._verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._verdict.setMinimumHeight(32)
        tip = "Go to the first answer that is wrong in itself"
        self._mistake = self._button("first_mistake", "First mistake", tip, self._go, "quiet")
        tip = "They were cleared, or typed before the numbers changed. They are checked again"
        self._earlier = self._button("bring_back", "Bring back my answers", tip, self._homework.bring_back, "quiet")
        for link in (self._mistake, self._earlier):
            link.setFont(font(SMALL + 1))
        self._score = label("", SMALL + 1, role="muted")
        self._score.setObjectName("score")
        self._score.setMinimumHeight(self._mistake.sizeHint().height())
        check = self._button("check", "Check", "Judge this answer (Enter)", self._check, "primary")
        answer = row(self._field, check, self._help, spacing=4)
        score = row(self._score, STRETCH, self._mistake, self._earlier)
        self.setLayout(column(answer, self._verdict, score, spacing=5))

    def showEvent(self, _event: QShowEvent) -> None:
        self._field.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # and not just minimised
            self._homework.enter_typing()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if by := {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key())):
            self._homework.step(by)
        else:
            super().keyPressEvent(event)

    def refresh(self) -> None:
        homework, sheet = self._homework, self._homework.sheet
        if sheet is None:
            return
        index, title = homework.index, "Hint" if homework.help is Help.NONE else "Reveal"
        tip = "Put the true numbers into the formula" if homework.help is Help.NONE else "Show this step's value"
        described(self._help, title, tip).setText(title)
        self._help.setEnabled(homework.help is not Help.VALUE)
        self._earlier.setVisible(homework.left_behind > 0)
        if (wanted := (sheet, index, dict(sheet.answers))) == self._shown_for:
            return
        self._shown_for = wanted
        self._field.setText(homework.typed(index))
        self._field.selectAll()
        if verdict := sheet.verdict(index):
            mark = MARKS[verdict.outcome]
            self._say(f"{mark}  {verdict.message}", "danger" if mark == "✗" else "")
        else:
            self._say(_INVITATION, "muted")
        right = sum(1 for at in sorted(sheet.answers) if (each := sheet.verdict(at)) and each.is_right)
        self._score.setText(f"{right} of {len(sheet.answers)} right" if sheet.answers else "")
        first = sheet.first_mistake
        self._mistake.setVisible(first is not None)
        self._mistake.setText(f"First mistake: step {(first or 0) + 1} ›")

    def _button(self, name: str, text: str, tip: str, clicked: Callable[[], object], role: str = "") -> QToolButton:
        """It hands the keys back to the field."""

        def click() -> None:
            self._field.setFocus()
            clicked()

        button = plain_button(text, tip, click, role)
        button.setObjectName(name)
        return button

    def _say(self, text: str, role: str) -> None:
        self._verdict.setText(text)
        set_role(self._verdict, role)

    def _check(self) -> None:
        """A right answer moves on, so that a column of answers can be typed straight in."""
        homework, index = self._homework, self._homework.index
        try:
            homework.answer(self._field.text())
        except BackscopeError as error:
            self._say(f"{error}.", "danger")
            return
        if (sheet := homework.sheet) and (verdict := sheet.verdict(index)) and verdict.is_right:
            homework.go_to(index + 1, animated=True)
            if not homework.typed(homework.index):
                self._say(f"{MARKS[verdict.outcome]}  Step {index + 1}: {verdict.message}", "")

    def _go(self) -> None:
        if (sheet := self._homework.sheet) and (first := sheet.first_mistake) is not None:
            self._homework.go_to(first)
