"""Asking for a branch's name."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QInputDialog, QLineEdit, QPushButton

from backscope.gui.state.state import AppState
from backscope.gui.widgets.controls import described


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
    for field in dialog.findChildren(QLineEdit):
        described(field, "Name", "What the legend and the menus call this branch")
    for button in dialog.findChildren(QPushButton):
        described(button, button.text().replace("&", "")).setIcon(QIcon())
