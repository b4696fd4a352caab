"""BuildPage."""

from backscope.gui.actions.table import Actions
from backscope.gui.state.state import AppState
from backscope.gui.widgets.controls import Panel


class BuildPage(Panel):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__("BuildPage")
