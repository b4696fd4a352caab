"""Presenting: the stage takes over the main window, so its shortcuts, dialogs and drops go on working."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu
from shiboken6 import isValid

from backscope.gui.actions.table import Actions
from backscope.gui.present.stage import Stage
from backscope.gui.state.side import Page
from backscope.gui.state.state import AppState

_LEAST_SCREEN = (640, 480)


class Presenter(QObject):
    """It lasts for one presentation, and then puts the window back as it was."""

    def __init__(self, state: AppState) -> None:
        window, actions = state.window, state.window.findChild(Actions)
        assert isinstance(window, QMainWindow) and actions
        usual = window.centralWidget()
        assert usual
        super().__init__(window)
        self._state, self._window, self._usual = state, window, usual
        self._before = (window.windowState(), window.geometry(), window.minimumSize(), window.focusWidget())
        self._stage = stage = Stage(state, actions, window)
        self._menu = QMenu(stage)
        actions.list_in(self._menu)
        QShortcut(QKeySequence("F10"), stage).activated.connect(self._show_menu)
        usual.hide()
        window.setMinimumSize(*_LEAST_SCREEN)
        stage.setGeometry(window.rect())
        stage.show()
        stage.view.setFocus()
        window.installEventFilter(self)
        state.presenting.turn(True)
        window.setWindowState(window.windowState() | Qt.WindowState.WindowFullScreen)
        state.presenting.changed.connect(self._end)
        state.side.changed.connect(self._make_way)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._stage.setGeometry(self._window.rect())
        elif event.type() == QEvent.Type.Close:  # so that the layout which is remembered is the usual one
            self._state.presenting.turn(False)
        return False

    def _show_menu(self) -> None:
        self._menu.popup(self._stage.mapToGlobal(self._stage.rect().topLeft()))

    def _make_way(self) -> None:
        """The other pages are in the main window only."""
        if self._state.side.page not in (Page.INSPECTOR, Page.STEPS):
            self._state.presenting.turn(False)

    def _end(self) -> None:
        window, (window_state, geometry, least, focus) = self._window, self._before
        self._state.presenting.changed.disconnect(self._end)
        window.removeEventFilter(self)
        self._stage.hide()
        is_cramped = window.size().expandedTo(least) != window.size()
        window.setWindowState(window_state)
        window.setMinimumSize(least)
        if is_cramped and window_state == Qt.WindowState.WindowNoState:
            window.setGeometry(geometry)  # raising the least size above the screen's has just resized the window
        self._usual.show()
        if focus and isValid(focus):
            focus.setFocus()
        self._stage.deleteLater()
        self.deleteLater()
