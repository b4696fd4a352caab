"""Whether the window is presenting, and where a clicker's buttons lead."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from backscope.gui.state.side import Page

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

_FEW_WEIGHTS = 100
"""Past this many, a pass has too many operations to click through, unless the Steps page is asked for."""


class Presenting(QObject):
    changed = Signal()

    def __init__(self, state: "AppState") -> None:
        super().__init__(state)
        self._state = state
        self.is_on = False

    def turn(self, on: bool) -> None:
        if on != self.is_on:
            self.is_on = on
            self.changed.emit()

    @property
    def is_by_operation(self) -> bool:
        """Whether the pass is being gone through one operation at a time."""
        return self._state.side.page is Page.STEPS and self._state.homework.current is not None

    @property
    def is_at_operation(self) -> bool:
        """Whether the graph is still at that operation, and has not been played on from it."""
        return self.is_by_operation and self._state.homework.is_chosen

    def click(self, by: int) -> None:
        """One operation on or back in a small network, and one layer in any other."""
        state = self._state
        if self.is_by_operation:
            state.homework.step(by)
        elif state.shown.trace.network.weight_count <= _FEW_WEIGHTS and state.homework.current:
            state.side.show(Page.STEPS)
        elif by > 0:
            state.playback.step_forward()
        else:
            state.playback.step_back()
