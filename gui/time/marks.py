"""The places on the branch on show where settings or weights were changed."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip, QWidget

from backscope.gui.widgets.controls import as_tip
from backscope.model.training.run import Branch

_REACH = 6
"""Pixels within which the pointer is on a mark."""
_MOST_LINES = 10


class Mark(NamedTuple):
    step: int
    epoch: float
    text: str


def marks_of(branch: Branch) -> list[Mark]:
    marks = []
    for step, notes in branch.changes.items():
        epoch = branch.epochs_at(step)
        said = "; ".join(notes[-4:]) + (f"; and {len(notes) - 4} before" if len(notes) > 4 else "")
        marks.append(Mark(step, epoch, f"Epoch {round(epoch, 2):,g}: {said}"))
    return marks


def explain_mark(widget: QWidget, event: QEvent, branch: Branch, x_of: Callable[[float], float]) -> bool:
    """If `event` asks for a tooltip on a mark, show what changed there. `x_of` gives the place of an epoch."""
    if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
        return False
    near = [mark.text for mark in marks_of(branch) if abs(x_of(mark.epoch) - event.pos().x()) <= _REACH]
    if near:
        QToolTip.showText(event.globalPos(), as_tip("\n".join(near[-_MOST_LINES:])), widget)
    return bool(near)
