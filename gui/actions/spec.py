"""What an action is."""

from collections.abc import Callable
from dataclasses import dataclass

from backscope.gui.state.side import Page
from backscope.gui.state.state import AppState

MENUS = ("File", "Edit", "Input", "Pass", "Training", "Problem", "View", "Help")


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
    on_bar: bool = False
    """Whether it has a button at the right of the top bar. The button is hidden while the action is disabled."""
    starts_group: bool = False
    """Whether a line stands above it in its menu."""


def page_action(
    name: str, page: Page, title: str, tip: str, key: str, enabled: Callable[[AppState], object] = lambda _: True
) -> Action:
    """A button on the top bar that puts `page` in the inspector's place, and takes it away again."""
    return Action(
        name,
        "View",
        title,
        tip,
        lambda s: s.side.toggle(page),
        (key,),
        enabled,
        lambda s: s.side.page is page,
        on_bar=True,
    )
