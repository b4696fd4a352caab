"""The actions of opening and saving."""

from backscope.gui.actions.spec import Action

FILES: tuple[Action, ...] = ()
