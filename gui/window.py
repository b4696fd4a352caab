"""The main window: input left, network in the middle, inspector right, time along the bottom."""

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialog, QMainWindow, QSplitter, QWidget

from backscope.gui.actions.catalogue import ACTIONS
from backscope.gui.actions.focus import TabOrder
from backscope.gui.actions.table import Actions
from backscope.gui.files.drops import Drops
from backscope.gui.files.recent_menu import RecentMenu
from backscope.gui.graph.controls import PassControls
from backscope.gui.graph.view import NetworkView
from backscope.gui.input.panel import InputPanel
from backscope.gui.side_panel import SidePanel
from backscope.gui.state.script import Phase
from backscope.gui.state.state import AppState
from backscope.gui.theme.icons import application_icon
from backscope.gui.theme.measures import GAP, INPUT_WIDTH, INSPECTOR_WIDTH, LEAST_WINDOW_SIZE, STRIP_HEIGHT, WINDOW_SIZE
from backscope.gui.theme.style import dress
from backscope.gui.time.strip import TimeStrip
from backscope.gui.top_bar import TopBar
from backscope.gui.widgets.controls import column, holding
from backscope.gui.widgets.notice_bar import with_notices

_FRAME = QSize(2, 36)
"""Room for the title bar and the borders, whose size is not known before the window is shown."""


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.state = state = AppState(self)
        # A window that is deleted without being closed must not leave its trainer behind.
        self.destroyed.connect(lambda: state.close())
        self.setWindowIcon(application_icon())
        self.setMinimumSize(*LEAST_WINDOW_SIZE)
        self._dress()
        self.actions_table = actions = Actions(state, ACTIONS)
        actions["open_recent"].setMenu(RecentMenu(state))
        Drops(state)
        TabOrder(self)
        self._is_leaving = False

        view = NetworkView(state)
        middle = holding(column(with_notices(state, view), PassControls(state, actions), spacing=4))
        self.across = _splitter(
            Qt.Orientation.Horizontal, InputPanel(state, actions), middle, SidePanel(state, actions)
        )
        self.down = _splitter(Qt.Orientation.Vertical, self.across, TimeStrip(state, actions))
        self.across.setStretchFactor(1, 1)
        self.across.setCollapsible(1, False)
        self.down.setStretchFactor(0, 1)
        self.down.setCollapsible(0, False)
        self.setCentralWidget(holding(column(TopBar(state, actions), column(self.down, margin=GAP), spacing=0)))

        self.resize(QSize(*WINDOW_SIZE).boundedTo(self.screen().availableSize() - _FRAME))
        self.across.setSizes([INPUT_WIDTH, 1, INSPECTOR_WIDTH])
        self.down.setSizes([1, STRIP_HEIGHT])
        self._restore_layout()
        view.setFocus()

        state.theme_changed.connect(self._dress)
        state.changed.connect(self._retitle)
        self._retitle()
        state.playback.play(Phase.FORWARD)

    def event(self, event: QEvent) -> bool:
        # Space plays the pass, except on a control that the user has tabbed to.
        is_space = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        if (
            is_space
            and event.type() == QEvent.Type.ShortcutOverride
            and isinstance(self.focusWidget(), QAbstractButton | QComboBox)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() and event.text() in "0123456789" and self.state.shown.signature.reads_digits:
            self.state.choose_target(int(event.text()))
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(0, self, self.state.files.window_shown)

    def closeEvent(self, event: QCloseEvent) -> None:
        state = self.state
        state.training.pause()
        if self.isVisible() and not self._is_leaving and not state.files.saving.is_settled(state.documents):
            event.ignore()
            if not any(box.isVisible() for box in self.findChildren(QDialog, "unsaved")):
                state.files.saving.settle(state.documents, self._close_settled)
            return
        state.playback.pause()
        if state.inspecting.is_wide:  # it may have taken the pad's room, which the next launch must have
            state.inspecting.toggle_width()
        if self.isVisible():
            parts = (self.saveGeometry(), self.across.saveState(), self.down.saveState())
            state.preferences.choose(layout=tuple(bytes(part.data()) for part in parts))
        state.close()
        for child in self.findChildren(QDialog):
            child.hide()
        event.accept()
        self.closed.emit()

    def leave(self) -> None:
        """Close without asking. What is unsaved is offered at the next launch."""
        self._is_leaving = True
        self.close()

    def leave_soon(self) -> None:
        """For a signal handler, which can interrupt the window in the middle of anything."""
        QTimer.singleShot(0, self, self.leave)

    def _close_settled(self) -> None:
        self.state.files.may_forget = True
        self.leave()

    def _restore_layout(self) -> None:
        restorers = (self.restoreGeometry, self.across.restoreState, self.down.restoreState)
        for restore, saved in zip(restorers, self.state.preferences.choices.layout, strict=False):
            restore(saved)

    def _dress(self) -> None:
        dress(self, self.state.theme)

    def _retitle(self) -> None:
        document = self.state.document
        name, path = document.run.title, document.path
        name += f" ({path.name})" if path and path.stem != name else ""
        # Qt puts its mark of unsaved work where [*] stands, and shows a doubled one as it is.
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Backscope")
        self.setWindowModified(document.is_unsaved)


def _splitter(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=GAP)
    for part in parts:
        splitter.addWidget(part)
    return splitter
