"""The kinds of field that the Build page is made of."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QCheckBox, QComboBox

from backscope.gui.state.state import AppState
from backscope.gui.widgets.controls import choice_box, described
from backscope.gui.widgets.number_field import NumberField
from backscope.model.errors import BackscopeError


class Field(QObject):
    """A control for one value. `entered` is called when the user gives another; its refusal becomes a notice."""

    def __init__(
        self,
        state: AppState,
        name: str,
        tip: str,
        kind: type | Mapping[str, Any],
        entered: Callable[[Any], object],
    ) -> None:
        """`kind` is int, float, bool, or the choices by title."""
        super().__init__()
        self._notices, self._entered, self._value = state.notices, entered, None
        self._choices = list(kind.values()) if isinstance(kind, Mapping) else []
        self.widget: QComboBox | QCheckBox | NumberField
        if isinstance(kind, Mapping):
            self.widget = choice_box(name, tip, kind, self._pick)
            self.widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self.widget.installEventFilter(self)
        elif kind is bool:
            self.widget = described(QCheckBox(), name, tip)
            self.widget.clicked.connect(self._pick)
        else:
            self.widget = NumberField(name, tip, self._count if kind is int else entered, state.notices.refuse, 10)
            self.widget.setMinimumWidth(44)
        self.setParent(self.widget)

    def show_value(self, value: Any) -> None:
        self._value = value
        if isinstance(self.widget, QComboBox):
            self.widget.setCurrentIndex(self._choices.index(value) if value in self._choices else -1)
        elif isinstance(self.widget, QCheckBox):
            self.widget.setChecked(value)
        else:
            self.widget.show_value(value)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        # The wheel scrolls the page. It must not start a new run in passing.
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _pick(self, value: Any) -> None:
        with self._notices.refusing():
            self._entered(value)
        self.show_value(self._value)

    def _count(self, value: float) -> None:
        assert isinstance(self.widget, NumberField)
        text = self.widget.text().strip()
        if re.fullmatch(r"[1-9]\d{0,2}[,.]\d{3}", text):  # in a count, 1,000 and 1.000 are both a thousand
            value = round(value * 1000)
        if value != int(value):
            raise BackscopeError(f"{text} is not a whole number")
        self._entered(int(value))
