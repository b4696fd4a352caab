"""An open run, with what the window knows about it besides."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from backscope.model.files.manifest import View
from backscope.model.training.run import Branch, Run
from backscope.model.training.segment import Segment


class Change(NamedTuple):
    """A segment that the user started, with what it takes to go back."""

    segment: Segment
    branch: Branch
    made_from: Branch
    when: int
    """Orders it among the pad's strokes, for a single Undo."""


@dataclass(eq=False)
class Document:
    run: Run
    view: View = field(default_factory=View)
    """What was on screen when it was opened or last left."""
    path: Path | None = None
    is_reader: bool = False
    revision: int = 0
    """Counts its changes, training among them."""
    saved_revision: int = 0
    changes: list[Change] = field(default_factory=list)

    @property
    def is_unsaved(self) -> bool:
        return self.revision != self.saved_revision
