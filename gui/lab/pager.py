"""Turns the pages of a long list."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from backscope.gui.theme.type import SMALL
from backscope.gui.widgets.controls import label, plain_button, row


class Pager(QWidget):
    def __init__(self, things: str, size: int, turned: Callable[[], object]) -> None:
        super().__init__()
        self._size, self._turned = size, turned
        self._page = self._total = 0
        self._text = label("", SMALL, role="muted")
        buttons = []
        for sign, word, by in (("‹", "Previous", -1), ("›", "Next", 1)):
            buttons.append(plain_button(sign, f"{word} {things}", partial(self._turn, by), "quiet"))
            buttons[-1].setAccessibleName(f"{word} {things}")
            buttons[-1].setObjectName(f"{word.lower()}_{things}")
        self.setLayout(row(buttons[0], self._text, buttons[1], spacing=0))

    @property
    def shown(self) -> range:
        return range(self._page * self._size, min((self._page + 1) * self._size, self._total))

    def set_total(self, total: int) -> None:
        self._total = total
        if self._page * self._size >= total:
            self._page = 0
        self._text.setText(f"{self.shown.start + 1:,}–{self.shown.stop:,} of {total:,}")
        self.setVisible(total > self._size)

    def _turn(self, by: int) -> None:
        self._page = (self._page + by) % math.ceil(self._total / self._size)
        self.set_total(self._total)
        self._turned()
