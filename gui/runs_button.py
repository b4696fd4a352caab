"""The button that names the run on show. Its menu lists the open runs and the presets."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from backscope.gui.actions.table import Actions
from backscope.gui.state.document import Document
from backscope.gui.state.state import AppState
from backscope.gui.widgets.controls import add_choice, add_heading, as_menu_text, as_tip, menu_button, row, shortened
from backscope.model.presets.catalogue import PRESETS

_KEYS = "Ctrl+K"


class RunsButton(QWidget):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._state, self._actions = state, actions
        self._button, self._menu = menu_button("Networks", f"Switch to another open run, or start a preset ({_KEYS})")
        self._button.setObjectName("networks")
        self._button.setMinimumWidth(130)
        self._menu.aboutToShow.connect(self._list)
        # Its entries hold on to their runs, which may be closed.
        self._menu.aboutToHide.connect(self._menu.clear, Qt.ConnectionType.QueuedConnection)
        self.setLayout(row(self._button))
        state.changed.connect(self._retitle)
        self.limit_width(220)

    def limit_width(self, width: int) -> None:
        self.setMaximumWidth(width)
        self._retitle()

    def _retitle(self) -> None:
        document, button = self._state.document, self._button
        title = document.run.title + " (changed)" * (document.is_reader and bool(document.changes))
        room = self.maximumWidth() - 2 * button.font().pixelSize() - 20
        title = as_menu_text(button.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, room))
        if title != button.text():
            button.setText(title)
            button.setShortcut(_KEYS)  # setting the text clears it

    def _list(self) -> None:
        state, menu = self._state, self._menu
        menu.clear()
        add_heading(menu, "Open runs")
        for document in state.documents:
            text = f"{shortened(document.run.title, 50)}\t{_progress(document)}"
            add_choice(menu, text, partial(state.show_document, document), is_ticked=document is state.document)
        menu.addAction(self._actions["new_run"])
        group = None
        for preset in PRESETS.values():
            if preset.group != group:
                add_heading(menu, group := preset.group)
            entry = menu.addAction(as_menu_text(preset.title), partial(state.open_preset, preset))
            entry.setToolTip(as_tip(preset.about))


def _progress(document: Document) -> str:
    """It tells a preset that was trained from the same one opened afresh."""
    epochs = max(branch.epochs_at(branch.end) for branch in document.run.branches)
    return f"epoch {round(epochs, 1):,g}" if epochs else ""
