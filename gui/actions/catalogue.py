"""Every action, in the order of the menus."""

from backscope.gui.actions.core import CORE

ACTIONS = (*CORE,)
