"""The version, and whose work Backscope ships."""

import platform
from importlib.metadata import version

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QDialog, QLabel, QTextBrowser

from backscope.assets import ASSETS
from backscope.gui.state.state import AppState
from backscope.gui.theme.icons import application_icon
from backscope.gui.theme.measures import GAP
from backscope.gui.theme.type import BODY, BOLD, FIGURE, SMALL
from backscope.gui.widgets.controls import STRETCH, column, described, dialog_button, label, row


class About(QDialog):
    def __init__(self, state: AppState) -> None:
        super().__init__(state.window)
        self.setObjectName("about")
        self.setWindowTitle("About Backscope")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        logo = QLabel()
        logo.setPixmap(application_icon().pixmap(64))
        parts = f"Python {platform.python_version()} · Qt {qVersion()} (LGPL 3) · numpy {version('numpy')}"
        versions = label(f"MIT licence · {parts}", SMALL + 1, role="muted")
        versions.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        heading = column(
            label(f"Backscope {version('backscope')}", FIGURE, BOLD),
            label("Watch a real neural network think and learn, and check every number it shows.", BODY),
            versions,
            spacing=3,
        )
        credits = described(QTextBrowser(openExternalLinks=True), "Credits")
        credits.setMarkdown(
            (ASSETS / "CREDITS.md").read_text("utf-8").replace("# Credits", "### Credits").replace("`", "")
        )
        close = dialog_button("Close", "", self.close, is_default=True)
        top = row(logo, heading, STRETCH, spacing=2 * GAP)
        self.setLayout(column(top, credits, row(STRETCH, close), spacing=2 * GAP, margin=20))
        self.resize(820, 520)
        close.setFocus()
