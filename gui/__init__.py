"""The window. Importing this package loads no Qt; calling `create_window` or `show` does."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from backscope.gui.window import MainWindow


def create_window(path: str | PathLike[str] | None = None) -> "MainWindow":
    """The main window, not yet shown: on the digit reader, or on the file at `path`."""
    from backscope.gui.application import make_window

    return make_window(None if path is None else Path(path))


def show(
    source: Any = None, data: Any = None, *, inputs: Any = None, block: bool | None = None, **answers: Any
) -> None:
    """Open the window on a copy of a network, or with no `source` on the digit reader.

    `source`, `data` and `answers` are those of `backscope.model.load`. `inputs` is one raw sample to send through.
    It returns when the window closes; or at once if Qt's loop is on, as after IPython's `%gui qt`.
    `block` overrides that.
    """
    from backscope.gui.files import showing

    showing.show(source, data, inputs, block, answers)
