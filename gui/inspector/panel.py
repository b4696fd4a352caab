"""The inspector's panel. Its contents are loaded once it has been painted, so that the window opens sooner."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QSplitter, QWidget

from backscope.gui.actions.table import Actions
from backscope.gui.state.state import AppState
from backscope.gui.widgets.controls import Panel, column

_WIDE = 0.5
"""The share of the window that the wide inspector takes."""
_WIDE_ENOUGH, _LEAST_GRAPH = 500, 590


class Inspector(Panel):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__("Inspector")
        self._state, self._actions = state, actions
        self._is_loading = False
        self._narrow_sizes: list[int] | None = None
        state.inspecting.changed.connect(self._fit_width)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._is_loading:
            self._is_loading = True
            QTimer.singleShot(0, self, self._load)

    def _load(self) -> None:
        from backscope.gui.inspector.contents import Contents

        self.setLayout(column(Contents(self._state, self._actions)))

    def _fit_width(self) -> None:
        """The wide inspector takes the room of the input too, where the graph could not spare enough."""
        holder: QWidget | None = self
        while holder is not None and not isinstance(holder, QSplitter):
            holder = holder.parentWidget()
        is_wide = self._state.inspecting.is_wide
        if holder is None or is_wide == (self._narrow_sizes is not None):
            return
        if self._narrow_sizes is not None:
            holder.setSizes(self._narrow_sizes)
            self._narrow_sizes = None
            return
        left, _, _ = self._narrow_sizes = holder.sizes()
        total, graph = sum(self._narrow_sizes), holder.widget(1)
        least = max(graph.minimumSizeHint().width() if graph else 0, _LEAST_GRAPH)
        left = left if total - left - least >= _WIDE_ENOUGH else 0
        own = min(round(total * _WIDE), total - left - least)
        holder.setSizes([left, total - own - left, own])
