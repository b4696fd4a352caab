"""The schema of `run.json`, the table of contents of a `.backscope` file. docs/files.md describes it."""

from typing import Annotated, Literal

import msgspec

from backscope.model.data.dataset import DataSource
from backscope.model.network.model import Signature
from backscope.model.network.network import Architecture
from backscope.model.training.metrics import Metric
from backscope.model.training.run import Branch, Run
from backscope.model.training.settings import Settings

VERSION = 1
Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class View(msgspec.Struct, frozen=True):
    """What was on screen."""

    branch: Count | None = None
    """None stands for the newest branch."""
    step: Count | None = None
    """None stands for the branch's end."""
    sample: Count | None = None
    """The test sample in the graph."""
    strokes: tuple[tuple[tuple[float, float], ...], ...] = ()
    """The drawing on the pad, from (0, 0) at its top left to (1, 1)."""
    inputs: tuple[float, ...] = ()
    """Raw inputs that are neither a drawing nor a test sample, such as a picture's pixels."""
    target: Count | None = None
    """The class that the user chose as the target."""

    def branch_of(self, run: Run) -> Branch:
        return run.branches[-1 if self.branch is None else self.branch]


class Header(msgspec.Struct):
    """The part that every version has."""

    format: Literal["backscope"]
    version: Annotated[int, msgspec.Meta(ge=1)]


class CheckpointEntry(msgspec.Struct):
    step: Count
    parameters: str
    """The name of an array in the archive, as each of `moments` is."""
    moments: list[str]
    updates: Count


class SegmentEntry(msgspec.Struct):
    parent: Count | None
    note: str
    fingerprint: str
    architecture: Architecture
    settings: Settings
    train_count: Count
    seen: Count
    diverges: bool
    checkpoints: Annotated[list[CheckpointEntry], msgspec.Meta(min_length=1)]
    metrics: list[Metric]


class BranchEntry(msgspec.Struct):
    name: str
    tip: Count


class SamplesEntry(msgspec.Struct):
    """Samples that the run carries with it, as names of arrays."""

    inputs: str
    targets: str | None


class Manifest(Header):
    title: str
    about: str
    notation: Literal["column", "row"]
    signature: Signature
    source: DataSource | None
    train: SamplesEntry | None
    test: SamplesEntry | None
    segments: Annotated[list[SegmentEntry], msgspec.Meta(min_length=1)]
    branches: Annotated[list[BranchEntry], msgspec.Meta(min_length=1)]
    view: View
