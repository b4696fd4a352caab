"""The right of the window: the inspector, or a page in its place. A page is loaded when it is first asked for."""

from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from backscope.gui.actions.table import Actions
from backscope.gui.inspector.panel import Inspector
from backscope.gui.state.side import Page
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import INSPECTOR_WIDTH


class SidePanel(QStackedWidget):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._state, self._actions = state, actions
        self._pages: dict[Page, QWidget] = {}
        self.setMinimumWidth(300)
        state.side.changed.connect(self._turn)
        state.side.changed.connect(self._reopen)
        self._turn()

    def _turn(self) -> None:
        page = self._state.side.page
        if page not in self._pages:
            self._pages[page] = self._make(page)
            self.addWidget(self._pages[page])
        self.setCurrentWidget(self._pages[page])

    def _reopen(self) -> None:
        """A page that is asked for must show, even if the panel was dragged shut."""
        if isinstance(splitter := self.parentWidget(), QSplitter) and self.isVisible():
            left, middle, own = splitter.sizes()
            if not own:
                splitter.setSizes([left, middle - INSPECTOR_WIDTH, INSPECTOR_WIDTH])

    def _make(self, page: Page) -> QWidget:
        match page:
            case Page.INSPECTOR:
                return Inspector(self._state, self._actions)
            case Page.STEPS:
                from backscope.gui.homework.page import StepsPage

                return StepsPage(self._state, self._actions)
            case Page.BUILD:
                from backscope.gui.build.page import BuildPage

                return BuildPage(self._state, self._actions)
            case Page.LAB:
                from backscope.gui.lab.page import LabPage

                return LabPage(self._state, self._actions)
            case Page.PREPARATION:
                from backscope.gui.input.preparation_page import PreparationPage

                return PreparationPage(self._state, self._actions)
