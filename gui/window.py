"""The main window: input left, network in the middle, inspector right, time along the bottom."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QMainWindow, QSplitter, QWidget

from backscope.gui.actions.catalogue import ACTIONS
from backscope.gui.actions.table import Actions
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
from backscope.gui.widgets.notice_bar import NoticeBar


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.state = state = AppState(self)
        # A window that is deleted without being closed must not leave its trainer behind.
        self.destroyed.connect(lambda: state.close())
        self.setWindowIcon(application_icon())
        self.setMinimumSize(*LEAST_WINDOW_SIZE)
        self._dress()
        self.actions_table = actions = Actions(state, ACTIONS)

        view = NetworkView(state)
        middle = holding(column(view, PassControls(state, actions), spacing=4))
        NoticeBar(state, middle)
        self.across = _splitter(
            Qt.Orientation.Horizontal, InputPanel(state, actions), middle, SidePanel(state, actions)
        )
        self.down = _splitter(Qt.Orientation.Vertical, self.across, TimeStrip(state, actions))
        self.across.setStretchFactor(1, 1)
        self.across.setCollapsible(1, False)
        self.down.setStretchFactor(0, 1)
        self.down.setCollapsible(0, False)
        self.setCentralWidget(holding(column(TopBar(state, actions), column(self.down, margin=GAP), spacing=0)))

        self.resize(QSize(*WINDOW_SIZE).boundedTo(self.screen().availableSize()))
        self.across.setSizes([INPUT_WIDTH, 1, INSPECTOR_WIDTH])
        self.down.setSizes([1, STRIP_HEIGHT])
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

    def closeEvent(self, event: QCloseEvent) -> None:
        self.state.training.pause()
        self.state.playback.pause()
        self.state.close()
        event.accept()

    def _dress(self) -> None:
        dress(self, self.state.theme)

    def _retitle(self) -> None:
        self.setWindowTitle(f"{self.state.document.run.title} – Backscope")


def _splitter(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=GAP)
    for part in parts:
        splitter.addWidget(part)
    return splitter
