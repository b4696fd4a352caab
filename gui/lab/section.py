"""A foldable part of the lab, whose figures are computed off the window's thread."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout

from backscope.gui.state.state import AppState
from backscope.gui.theme.type import BODY, BOLD, SMALL, font
from backscope.gui.widgets.controls import column, described, holding, label
from backscope.gui.widgets.fold import Fold
from backscope.model.analysis.moment import Moment


class Section(Fold):
    needs_work = Signal()

    def __init__(self, state: AppState, title: str, tip: str) -> None:
        waiting, figures = label("Working it out…", SMALL, role="muted"), holding(inside := column())
        super().__init__(title, holding(column(waiting, figures, spacing=0)))
        self._state, self._waiting, self._figures, self._inside = state, waiting, figures, inside
        self.done_for: Moment | None = None
        self.rests_until = 0.0
        """While training, it is not computed again before this time."""
        described(self._heading, title, tip).setFont(font(BODY, BOLD))
        waiting.setFixedHeight(160)
        waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        figures.hide()
        self.set_open(True)

    def fill(self, layout: QLayout) -> None:
        self._inside.addLayout(layout)

    def suits(self, moment: Moment) -> bool:
        raise NotImplementedError

    def compute(self, moment: Moment) -> Any:
        """It runs on a worker, and must touch no widget."""
        raise NotImplementedError

    def display(self, figures: Any, moment: Moment) -> None:
        raise NotImplementedError

    def take(self, figures: Any, moment: Moment) -> None:
        self.display(figures, moment)
        self._waiting.hide()
        self._figures.show()

    def forget(self) -> None:
        """Another run is on show, so what is here must not be seen again."""
        self.done_for, self.rests_until = None, 0.0
        self._figures.hide()
        self._waiting.show()

    def recompute(self) -> None:
        self.done_for, self.rests_until = None, 0.0
        self.needs_work.emit()

    def set_open(self, is_open: bool) -> None:
        super().set_open(is_open)
        self.is_open = is_open
        self.needs_work.emit()
