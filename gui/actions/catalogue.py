"""Every action, in the order of the menus."""

from backscope.gui.actions.building import BUILDING
from backscope.gui.actions.core import CORE
from backscope.gui.actions.files import CLOSING, FILES
from backscope.gui.actions.handwriting import HANDWRITING
from backscope.gui.actions.homework import HOMEWORK
from backscope.gui.actions.inspecting import INSPECTING
from backscope.gui.actions.lab import LAB
from backscope.gui.actions.sharing import SHARING

ACTIONS = (*FILES, *CORE, *INSPECTING, *HOMEWORK, *HANDWRITING, *BUILDING, *LAB, *SHARING, *CLOSING)
