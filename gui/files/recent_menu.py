"""The menu of files that were opened or saved lately."""

from functools import partial

from PySide6.QtWidgets import QMenu

from backscope.gui.state.state import AppState
from backscope.gui.widgets.controls import as_menu_text, as_tip


class RecentMenu(QMenu):
    def __init__(self, state: AppState) -> None:
        super().__init__(state.window, toolTipsVisible=True)
        self._state = state
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        for path in self._state.files.recent:
            title = as_menu_text(f"{path.name}\t{path.parent.name}")
            self.addAction(title, partial(self._state.files.open, path)).setToolTip(as_tip(str(path)))
        self.addSeparator()
        self.addAction("Clear this list", partial(self._state.preferences.choose, recent=()))
