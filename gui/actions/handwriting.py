"""The actions of pictures, evidence and lessons."""

from backscope.gui.actions.spec import Action

HANDWRITING: tuple[Action, ...] = ()
