"""A short question with a few answers, asked without blocking."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from backscope.gui.widgets.controls import as_menu_text

Button = QMessageBox.StandardButton
Answer = tuple[str, Callable[[], object] | None]
"""A button's title, and what it does."""


def ask(parent: QWidget, title: str, text: str, answers: Mapping[Button, Answer]) -> QMessageBox:
    """The first answer is the default. Its key gives each its place on this platform, and Esc means Cancel."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setStyleSheet("QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; } QLabel { padding: 6px 0; }")
    for key, (name, _) in answers.items():
        box.addButton(key).setText(as_menu_text(name))
    box.setDefaultButton(next(iter(answers)))

    def answer(result: int) -> None:
        if deed := next((deed for key, (_, deed) in answers.items() if key.value == result), None):
            deed()

    box.finished.connect(answer)
    box.open()
    return box
