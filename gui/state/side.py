"""Which page the right of the window shows."""

from enum import Enum

from PySide6.QtCore import QObject, Signal

from backscope.gui.state.selection import Part, Selection


class Page(Enum):
    INSPECTOR = "inspector"
    STEPS = "steps"
    BUILD = "build"
    LAB = "lab"
    PREPARATION = "preparation"


class Side(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, selection: Selection) -> None:
        super().__init__(parent)
        self.page = Page.INSPECTOR
        self._selection = selection
        self._stays = False
        selection.changed.connect(self._inspect)

    def show(self, page: Page) -> None:
        if page is not self.page:
            self.page = page
            self.changed.emit()

    def toggle(self, page: Page) -> None:
        self.show(Page.INSPECTOR if page is self.page else page)

    def select_here(self, part: Part | None) -> None:
        """Select a part without leaving the page on show."""
        self._stays = True
        self._selection.select(part)
        self._stays = False

    def _inspect(self) -> None:
        """Picking something asks for its arithmetic. The steps pick things themselves, and stay."""
        if self._selection.part is not None and self.page is not Page.STEPS and not self._stays:
            self.show(Page.INSPECTOR)
