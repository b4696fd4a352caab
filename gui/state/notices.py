"""Messages to the user that need no dialog."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from backscope.model.errors import BackscopeError


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool = False
    offer: tuple[str, Callable[[], object]] | None = None
    """A button's title and what it does. A notice with an offer, like an error, stays until it is dismissed."""


class Notices(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.current: Notice | None = None

    def tell(self, text: str, offer: tuple[str, Callable[[], object]] | None = None) -> None:
        self._show(Notice(text, offer=offer))

    def refuse(self, text: str, offer: tuple[str, Callable[[], object]] | None = None) -> None:
        self._show(Notice(text, True, offer))

    def dismiss(self) -> None:
        self._show(None)

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Show bad input inside the block as an error notice."""
        try:
            yield
        except BackscopeError as error:
            self.refuse(str(error))

    def _show(self, notice: Notice | None) -> None:
        self.current = notice
        self.changed.emit()
