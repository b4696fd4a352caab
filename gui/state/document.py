"""An open run, with what the window knows about it besides."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from backscope.model.files.manifest import View
from backscope.model.network.model import Model
from backscope.model.training.run import Branch, Run
from backscope.model.training.segment import Segment

Stamp = tuple[int, int]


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
    ready: Model | None = None
    """The model that it opens on, if a job has already done the slow part of showing it."""
    stamp: Stamp | None = None
    """That of the file at `path` when it was read or written, to notice that someone else has written it since."""

    @classmethod
    def brought(cls, run: Run, view: View | None = None) -> "Document":
        """A network from elsewhere. It stays open behind other runs, though there is nothing to save yet."""
        return cls(run, view or View(), revision=1, saved_revision=1)

    @property
    def is_unsaved(self) -> bool:
        is_as_shipped = self.is_reader and not self.changes and self.path is None
        return self.revision != self.saved_revision and not is_as_shipped


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
