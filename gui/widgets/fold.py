"""A heading that folds its body away."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from backscope.assets import ASSETS
from backscope.gui.theme.measures import GAP
from backscope.gui.widgets.controls import STRETCH, column, plain_button, row


class Fold(QWidget):
    def __init__(self, title: str, body: QWidget) -> None:
        super().__init__()
        self._body = body
        self._heading = plain_button(title, f"Show or hide: {title.lower()}", self._toggle, "quiet")
        self._heading.setObjectName(f"fold_{title.lower().replace(' ', '_')}")
        self._heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        body.setContentsMargins(0, 0, 0, GAP)
        self.setLayout(column(row(self._heading, STRETCH), body, spacing=4))
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self._body.setVisible(is_open)
        self._heading.setIcon(QIcon(str(ASSETS / "icons" / f"chevron-{'down' if is_open else 'right'}-grey.svg")))
        self._heading.setAccessibleDescription("open" if is_open else "folded")

    def _toggle(self) -> None:
        self.set_open(self._body.isHidden())
