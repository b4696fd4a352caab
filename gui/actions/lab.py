"""The actions of the lab."""

from dataclasses import replace

from backscope.gui.actions.spec import Action, page_action
from backscope.gui.state.side import Page
from backscope.gui.state.state import AppState


def _title(state: AppState) -> str:
    """With the number of hints, so that they are seen while the page is closed."""
    count = 0 if state.values_hidden else len(state.lab.hints) or int(state.lab.divergence is not None)
    return f"Lab · {count} hint{'s' * (count > 1)}" if count else "Lab"


LAB: tuple[Action, ...] = (
    replace(page_action("show_lab", Page.LAB, "Lab", "See why the network learns or fails", "L"), title=_title),
    Action(
        "go_back",
        "Training",
        "Go back with a lower rate",
        "After a divergence: branch at the last healthy step with a rate that worked in a trial, and train",
        lambda s: s.lab.go_back(),
        ("Ctrl+Alt+B",),
        lambda s: s.lab.divergence and s.lab.divergence.settings,
    ),
)
