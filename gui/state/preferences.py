"""The user's choices, which last from one launch to the next."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from PySide6.QtCore import QObject, QStandardPaths, Signal

from backscope.model.errors import BackscopeError
from backscope.model.files.atomic import atomic_write


def home_folder() -> Path:
    """Where preferences, recovery files and logs are kept. BACKSCOPE_HOME moves it."""
    usual = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "backscope"
    return Path(os.environ.get("BACKSCOPE_HOME") or usual)


class Choices(msgspec.Struct, frozen=True):
    theme: Literal["system", "dark", "light"] = "system"
    digits: Annotated[int, msgspec.Meta(ge=2, le=15)] = 4
    """Significant figures in the inspector and the worked steps."""
    recent: tuple[bytes, ...] = ()
    """The paths last opened or saved, newest first. A file's name need not be valid text."""
    layout: tuple[bytes, ...] = ()
    """The window's geometry and then its splitters, as Qt saves them."""


class Preferences(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._path = home_folder() / "preferences.json"
        self.choices = self.stored() or Choices()

    def choose(self, **changes: Any) -> None:
        self.choices = msgspec.structs.replace(self.choices, **changes)
        # Onto what is stored now, so that another window's choices survive.
        stored = msgspec.structs.replace(self.stored() or self.choices, **changes)
        with suppress(OSError, BackscopeError):  # where they cannot be kept, they still hold until the window closes
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(self._path) as file:
                file.write(msgspec.json.encode(stored))
        self.changed.emit()

    def stored(self) -> Choices | None:
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=Choices)
        except (OSError, ValueError):
            return None
