"""The actions of exporting and presenting."""

from backscope.gui.actions.spec import Action

SHARING: tuple[Action, ...] = ()
