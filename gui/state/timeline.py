"""Where in which run the window is, and the changes that start new segments there."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from backscope.gui.state.document import Change, Document
from backscope.gui.state.jobs import Jobs
from backscope.model.data.dataset import Dataset
from backscope.model.errors import BackscopeError
from backscope.model.network.model import Model, Signature
from backscope.model.network.network import Network
from backscope.model.training.learner import Checkpoint
from backscope.model.training.metrics import Metric, measure
from backscope.model.training.plan import Plan
from backscope.model.training.progress import Progress
from backscope.model.training.run import Branch, Run, model_at
from backscope.model.training.segment import Segment
from backscope.model.training.settings import Settings
from backscope.model.training.trail import Trail


class Timeline(QObject):
    moved = Signal()
    """The model on show is another."""
    history_changed = Signal()
    """The metrics, the checkpoints or the branches are others."""
    interrupting = Signal()
    """The user is about to move or change the run, so training must let go of it."""
    arrived = Signal()
    """A seek has reached its exact step."""
    forked = Signal(object)
    """A change has made a new branch, and left this one."""

    def __init__(self, parent: QObject, jobs: Jobs, document: Document) -> None:
        super().__init__(parent)
        self._jobs = jobs
        jobs.cancelled.connect(self._give_up)
        self.load(document)

    def load(self, document: Document) -> None:
        """Stand at the checkpoint nearest the document's view, without telling anyone; `seek` to `goal` follows."""
        self._jobs.cancel("seek")
        self.document = document
        self.branch, self.goal = document.place
        """The step that was asked for. It differs from `step` while that is being replayed."""
        self._trail = Trail(self.branch.tip)
        self.model: Model = document.ready or self.run.model
        document.ready = None
        self._stand_at(self.run.checkpoint_at(self.branch, self.run.nearest_checkpoint(self.branch, self.goal)))

    @property
    def run(self) -> Run:
        return self.document.run

    @property
    def data(self) -> Dataset | None:
        return self.run.data

    @property
    def step(self) -> int:
        return self.checkpoint.step

    @property
    def plan(self) -> Plan:
        return self.segment.plan

    @property
    def settings(self) -> Settings:
        return self.plan.settings

    @property
    def signature(self) -> Signature:
        return self.plan.signature

    @property
    def has_targets(self) -> bool:
        """Whether there is data to train and measure on."""
        data = self.data
        return data is not None and data.train.targets is not None and len(data.train) >= self.plan.train_count

    @property
    def has_history(self) -> bool:
        """Whether the branch has any training to show, or can get some."""
        return self.has_targets or bool(self.branch.end)

    @property
    def metric(self) -> Metric | None:
        """The figures of the weights on show, once they are measured."""
        return self.segment.metric_at(self.step)

    def is_exact_at(self, step: int) -> bool:
        """Whether any step around `step` can be shown, and not only the checkpoints."""
        return self.run.can_replay(self.branch.segment_at(step))

    def seek(self, step: int, *, exact: bool = True, branch: Branch | None = None) -> None:
        """Show `step`. Without `exact`, or where it cannot be replayed, show the nearest checkpoint."""
        self.interrupting.emit()
        self._jobs.cancel("seek")
        if branch and branch is not self.branch:
            self.branch = branch
            self.history_changed.emit()
        step = min(max(step, 0), self.branch.end)
        if not (exact and self.is_exact_at(step)):
            step = self.run.nearest_checkpoint(self.branch, step)
        self.goal, run, segment = step, self.run, self.branch.segment_at(step)
        trail = self._trail if self._trail.segment is segment else Trail(segment)
        start = trail.start_for(step, *[self.checkpoint] * (segment is self.segment))
        if start.step == step:
            self._arrive(start)
            return
        self._jobs.submit(
            "seek", lambda report: trail.led_to(step, start, run, report), self._refine, title="Replaying to the step"
        )
        nearest = run.nearest_checkpoint(self.branch, step)
        if abs(nearest - step) < abs(self.step - step) or self.branch.segment_at(self.step) is not self.segment:
            self._stand_at(run.checkpoint_at(self.branch, nearest))
        self.moved.emit()

    def follow(self, segment: Segment, reports: list[Progress]) -> None:
        """Record training, and show its newest weights."""
        end = segment.end
        for progress in reports:
            self.run.record(segment, progress)
        self.document.revision += segment.end > end
        checkpoint = reports[-1].checkpoint
        owner = self.branch.segment_at(checkpoint.step)  # the next segment, where one starts at this very step
        self._stand_at(checkpoint if owner is segment else owner.checkpoints[0])
        self.goal = self.step
        self.history_changed.emit()
        self.moved.emit()

    def change(
        self, note: str = "", *, network: Network | None = None, settings: Settings | None = None, fork: bool = False
    ) -> None:
        """Go on from the step on show with other weights or settings. Before the end, that makes a new branch."""
        self.interrupting.emit()
        self._jobs.cancel("seek")
        branch = self.run.change(self.branch, self.checkpoint, note, network=network, settings=settings, fork=fork)
        self.document.changes.append(Change(branch.tip, branch, self.branch, time.monotonic_ns()))
        self.document.revision += 1
        left, self.branch = self.branch, branch
        self._stand_at(branch.tip.checkpoints[0])
        self.goal = self.step
        if branch is not left:
            self.forked.emit(left)
        self.history_changed.emit()
        self._arrive(self.checkpoint)

    def branch_here(self) -> None:
        self.change(f"branched from {self.branch.name}", fork=True)

    def rename_branch(self, name: str) -> None:
        name = " ".join(name.split())
        if not name or any(other.name == name for other in self.run.branches if other is not self.branch):
            raise BackscopeError(f"another branch is called {name}" if name else "a branch needs a name")
        self.branch.name = name
        self.document.revision += 1
        self.history_changed.emit()

    def remove_branch(self) -> Callable[[], None]:
        """Remove the branch on show, which must not be the only one. Returns what brings it back."""
        document, branch, branches = self.document, self.branch, self.run.branches
        place = branches.index(branch)
        other = branches[place - 1 if place else 1]
        self.seek(other.end, branch=other)
        branches.remove(branch)
        document.changes = [change for change in document.changes if branch not in (change.branch, change.made_from)]
        document.revision += 1
        self.history_changed.emit()

        def restore() -> None:
            branches.insert(place, branch)
            document.revision += 1
            if document is self.document:
                self.seek(branch.end, branch=branch)

        return restore

    @property
    def last_change(self) -> Change | None:
        """The change that `undo` would take back. One that training has built on stays."""
        if not self.document.changes:
            return None
        change = self.document.changes[-1]
        untrained = change.segment.end == change.segment.start
        return change if change.branch is self.branch and change.branch.tip is change.segment and untrained else None

    def undo(self) -> None:
        if not (change := self.last_change) or not change.segment.parent:
            return
        self.interrupting.emit()
        self.document.changes.pop()
        self.document.revision += 1
        if change.branch is change.made_from:
            change.branch.tip = change.segment.parent
        else:
            self.run.branches.remove(change.branch)
        self.branch = change.made_from
        self.seek(change.segment.start)
        self.history_changed.emit()

    def measure(self) -> None:
        """Measure the weights on show, if that has not been done."""
        data, segment, step, network = self.data, self.segment, self.step, self.model.network
        if self.metric or data is None or not self.has_targets:
            return

        def note(metric: Metric) -> None:
            segment.add_metric(metric)
            self.history_changed.emit()

        self._jobs.submit("measure", lambda _: measure(segment.plan, network, step, data), note, streaming=True)

    def _stand_at(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.segment = self.branch.segment_at(checkpoint.step)
        plan, known = self.segment.plan, self.model
        # A network makes its float64 copy once, which takes long for a large one.
        is_same = known.network.parameters is checkpoint.parameters and known.network.architecture == plan.architecture
        self.model = known if is_same and known.signature is plan.signature else model_at(plan, checkpoint)

    def _refine(self, trail: Trail) -> None:
        self._trail = trail
        self._arrive(trail.checkpoints[-1])

    def _arrive(self, checkpoint: Checkpoint) -> None:
        self._stand_at(checkpoint)
        self.goal = self.step
        self.moved.emit()
        self.measure()
        self.arrived.emit()

    def _give_up(self, key: str) -> None:
        if key == "seek":
            self.seek(self.step)
