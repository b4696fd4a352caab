"""The open runs, with what the window knows about each besides."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from backscope.gui.state.inputs import Drawing, Given, Sample, Source
from backscope.model.files.manifest import View
from backscope.model.limits import HISTORY_BYTES
from backscope.model.network.model import Model
from backscope.model.training.run import Branch, Run, model_at
from backscope.model.training.segment import Segment

Stamp = tuple[int, int]
_BACKGROUND_BYTES = HISTORY_BYTES // 3
"""What the checkpoints of all the runs that are not on show may take together."""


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
    """The model that it opens on, from `prepared` until it is shown."""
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

    @property
    def is_worth_keeping(self) -> bool:
        return bool(self.is_reader or self.revision or self.path or self.run.has_history)

    @property
    def place(self) -> tuple[Branch, int]:
        """The branch and the step that it opens on."""
        branch = self.run.branches[-1 if self.view.branch is None else self.view.branch]
        return branch, branch.end if self.view.step is None else min(self.view.step, branch.end)

    @property
    def source(self) -> Source:
        """The input that it opens on."""
        view = self.view
        if view.strokes:
            return Drawing(view.strokes)
        if view.inputs:
            return Given(np.array(view.inputs), "Saved input")
        return Sample(view.sample or 0) if self.run.data else Drawing()

    def prepared(self) -> Self:
        """Do the slow part of showing it, the float64 copy of its weights. Call it in a job."""
        branch, goal = self.place
        step = self.run.nearest_checkpoint(branch, goal)
        model = model_at(branch.segment_at(step).plan, self.run.checkpoint_at(branch, step))
        model.network.exact  # noqa: B018
        self.ready = model
        return self


class Documents(list[Document]):
    @property
    def unused_title(self) -> str:
        taken = {document.run.title for document in self if document.is_worth_keeping}
        return next(name for number in range(1, len(taken) + 2) if (name := f"Run {number}") not in taken)

    def switch(self, before: Document, document: Document) -> None:
        """`document` comes on show. The one before stays open, unless nothing was done with it."""
        if document not in self:
            self.append(document)
        if before is not document and not before.is_worth_keeping:
            self.remove(before)
        others = [other for other in self if other is not document and not other.is_reader]
        for other in others:
            other.run.thin(_BACKGROUND_BYTES // len(others))
            other.ready = None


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
