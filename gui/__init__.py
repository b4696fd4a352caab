"""The window. Importing this package loads no Qt; calling `create_window` does."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from backscope.gui.window import MainWindow


def create_window(path: str | PathLike[str] | None = None) -> "MainWindow":
    """The main window, not yet shown: on the digit reader, or on the file at `path`."""
    from backscope.gui.application import make_window

    return make_window(None if path is None else Path(path))
