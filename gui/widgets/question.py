"""A short question with a few answers, asked without blocking."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QAbstractButton, QDialog, QDialogButtonBox, QWidget

from backscope.gui.theme.measures import GAP, PADDING
from backscope.gui.theme.type import BOLD, TITLE
from backscope.gui.widgets.controls import STRETCH, as_menu_text, column, described, label

Button = QDialogButtonBox.StandardButton
Answer = tuple[str, Callable[[], object] | None]
"""A button's title, and what it does."""
_WIDTH = 460


class QuestionDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, text: str, answers: Mapping[Button, Answer]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Backscope")
        self.setAccessibleName(title)
        self.setAccessibleDescription(text)
        self._answers, self._buttons = answers, QDialogButtonBox()
        for key, (name, _) in answers.items():
            button = described(self._buttons.addButton(key), name)
            button.setText(as_menu_text(name))
            button.setIcon(QIcon())
        self._buttons.clicked.connect(self._answer)
        details = label(text, role="muted", wrap=True)
        details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words = column(label(title, TITLE, BOLD, wrap=True), details, STRETCH)
        self.setLayout(column(words, self._buttons, spacing=PADDING + GAP, margin=PADDING + GAP))
        first = self._buttons.button(next(iter(answers)))
        first.setDefault(True)
        first.setFocus()
        self.ensurePolished()
        width = max(_WIDTH, self.minimumSizeHint().width())
        self.resize(width, self.heightForWidth(width))

    def _answer(self, button: QAbstractButton) -> None:
        deed = self._answers[self._buttons.standardButton(button)][1]
        self.done(deed is not None)
        if deed:
            deed()


def ask(parent: QWidget, title: str, text: str, answers: Mapping[Button, Answer]) -> QuestionDialog:
    """The first answer is the default. Its key gives each its place on this platform. Esc does nothing but close."""
    dialog = QuestionDialog(parent, title, text, answers)
    dialog.open()
    return dialog
