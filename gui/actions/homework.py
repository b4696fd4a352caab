"""The actions of homework."""

from backscope.gui.actions.spec import Action, page_action
from backscope.gui.state.side import Page

HOMEWORK: tuple[Action, ...] = (
    page_action("show_steps", Page.STEPS, "Steps", "Work through the pass one operation at a time", "W"),
)
