"""The actions of building networks and branching runs."""

from backscope.gui.actions.spec import Action, page_action
from backscope.gui.state.side import Page

BUILDING: tuple[Action, ...] = (
    page_action("edit_network", Page.BUILD, "Edit network", "Change the layers, the data and the settings", "E"),
)
