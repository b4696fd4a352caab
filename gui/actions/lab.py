"""The actions of the lab."""

from backscope.gui.actions.spec import Action, page_action
from backscope.gui.state.side import Page

LAB: tuple[Action, ...] = (page_action("show_lab", Page.LAB, "Lab", "See why the network learns or fails", "L"),)
