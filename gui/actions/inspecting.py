"""The actions of the inspector."""

from backscope.gui.actions.spec import Action

INSPECTING: tuple[Action, ...] = ()
