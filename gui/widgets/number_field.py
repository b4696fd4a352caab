"""A field for one number, which may be typed as 0.01, 0,01, 1e-2 or −3."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from backscope.gui.widgets.controls import described
from backscope.model.errors import BackscopeError


class NumberField(QLineEdit):
    """`entered` is called when the user has typed another number, and `refused` with the reason if it won't do."""

    def __init__(
        self, name: str, tip: str, entered: Callable[[float], object], refused: Callable[[str], object], digits: int = 6
    ) -> None:
        super().__init__()
        described(self, name, tip)
        self._entered, self._refused, self._digits, self._value = entered, refused, digits, 0.0
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._is_entered = False
        self.editingFinished.connect(self._finish)
        self.selectionChanged.connect(self._go_on_editing)

    def show_value(self, value: float) -> None:
        """Show the value as it now is, unless the user is in the middle of typing."""
        self._value = value
        if not self.isModified() and self.text() != (text := f"{value:.{self._digits}g}"):
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        # After Enter the focus stays, for Tab to go on from here, but T should train and not be typed.
        key = event.text() if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride else ""
        if (key.isalpha() or key in (" ", "[", "]")) and self._is_entered:
            event.ignore()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self.setModified(False)
            self.show_value(self._value)
        else:
            super().keyPressEvent(event)
        self._is_entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)

    def _go_on_editing(self) -> None:
        self._is_entered = False

    def _finish(self) -> None:
        if not self.isModified():
            return
        self.setModified(False)
        try:
            self._entered(_number(self.text()))
        except BackscopeError as error:
            self._refused(f"{self.accessibleName()}: {error}")
        self.show_value(self._value)


def _number(text: str) -> float:
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise BackscopeError(f"{text!r} is not a number")
    return value
