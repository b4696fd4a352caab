"""A foldable part of the lab, whose figures are computed off the window's thread."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from backscope.gui.state.state import AppState
from backscope.gui.theme.icons import icon
from backscope.gui.theme.type import BODY, BOLD, SMALL, font
from backscope.gui.widgets.controls import column, holding, label, plain_button
from backscope.model.analysis.moment import Moment


class Section(QWidget):
    needs_work = Signal()

    def __init__(self, state: AppState, title: str, tip: str, *, is_open: bool = True) -> None:
        super().__init__()
        self._state, self.is_open = state, is_open
        self.done_for: Moment | None = None
        self._has_figures = False
        self._heading = plain_button(title, tip, lambda: self.set_open(not self.is_open), "quiet")
        self._heading.setObjectName(f"fold_{title.lower().replace(' ', '_')}")
        self._heading.setFont(font(BODY, BOLD))
        self._heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._heading.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._waiting = label("Working it out…", SMALL, role="muted")
        self._waiting.setFixedHeight(120)
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        state.theme_changed.connect(self._fold)

    def fill(self, layout: QLayout) -> None:
        self._body = holding(layout)
        self.setLayout(column(self._heading, self._waiting, self._body, spacing=4))
        self._fold()

    def suits(self, moment: Moment) -> bool:
        raise NotImplementedError

    def compute(self, moment: Moment) -> Any:
        """It runs on a worker, and must touch no widget."""
        raise NotImplementedError

    def display(self, figures: Any, moment: Moment) -> None:
        raise NotImplementedError

    def take(self, figures: Any, moment: Moment) -> None:
        self.display(figures, moment)
        if not self._has_figures:
            self._has_figures = True
            self._fold()

    def forget(self) -> None:
        """Another run is on show, so what is here must not be seen again."""
        self.done_for, self._has_figures = None, False
        self._fold()

    def recompute(self) -> None:
        self.done_for = None
        self.needs_work.emit()

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self._fold()
        self.needs_work.emit()

    def _fold(self) -> None:
        self._heading.setIcon(icon("chevron-down" if self.is_open else "chevron-right", self._state.theme.muted))
        self._heading.setAccessibleDescription("Open" if self.is_open else "Folded")
        self._body.setVisible(self.is_open and self._has_figures)
        self._waiting.setVisible(self.is_open and not self._has_figures)
