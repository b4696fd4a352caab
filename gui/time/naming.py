"""Asking for a branch's name."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from backscope.gui.state.state import AppState


def ask_branch_name(state: AppState) -> None:
    def rename(name: str) -> None:
        with state.notices.refusing():
            state.timeline.rename_branch(name)

    dialog = QInputDialog(state.window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Rename this branch")
    dialog.setLabelText("Name")
    dialog.setTextValue(state.timeline.branch.name)
    dialog.textValueSelected.connect(rename)
    dialog.open()
