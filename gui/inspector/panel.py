"""The inspector's panel."""

from backscope.gui.actions.table import Actions
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import BOLD, TITLE
from backscope.gui.widgets.controls import STRETCH, Panel, column, label


class Inspector(Panel):
    def __init__(self, state: AppState, _actions: Actions) -> None:
        super().__init__("Inspector")
        self._state = state
        self._title, self._about = label("", TITLE, BOLD, wrap=True), label(role="muted", wrap=True)
        self.fill(column(self._title, self._about, STRETCH))
        state.opened.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._title.setText(self._state.timeline.run.title)
        self._about.setText(self._state.timeline.run.about)
