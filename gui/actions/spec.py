"""What an action is."""

from collections.abc import Callable
from dataclasses import dataclass

from backscope.gui.state.state import AppState

MENUS = ("File", "Edit", "Input", "Pass", "Training", "View", "Help")


@dataclass(frozen=True)
class Action:
    name: str
    """Its Qt object name."""
    menu: str
    title: str | Callable[[AppState], str]
    tip: str
    run: Callable[[AppState], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[AppState], object] = lambda _: True
    checked: Callable[[AppState], bool] | None = None
    icon: str | Callable[[AppState], str] = ""
    short: str = ""
    """The title on a button, if it is shorter."""
    starts_group: bool = False
    """Whether a line stands above it in its menu."""
