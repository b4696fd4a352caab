"""A run: a tree of segments, addressed by (branch, step)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import msgspec

from backscope.model.arrays import Report, frozen, unreported
from backscope.model.data.dataset import Dataset, DataSource
from backscope.model.errors import BackscopeError
from backscope.model.limits import HISTORY_BYTES, MAX_BRANCHES, require_at_most
from backscope.model.network.model import Model
from backscope.model.network.network import Network
from backscope.model.text import listed
from backscope.model.training.initial_weights import random_network
from backscope.model.training.learner import Checkpoint, Learner
from backscope.model.training.metrics import Metric
from backscope.model.training.plan import Plan
from backscope.model.training.progress import Progress
from backscope.model.training.segment import Segment, thin
from backscope.model.training.settings import ABOUT, Settings
from backscope.model.training.threads import blas_threads, engine_fingerprint


class Stretch(NamedTuple):
    """The steps of a segment that lie on a branch: from its start to `last`."""

    segment: Segment
    last: int


@dataclass(eq=False)
class Branch:
    """One path through the tree, from step 0 to the end of `tip`. Where a segment starts, the step is its own."""

    name: str
    tip: Segment

    @property
    def end(self) -> int:
        return self.tip.end

    @property
    def stretches(self) -> list[Stretch]:
        """In order. A segment that the next replaces at once, as with two edits in a row, ends before it starts."""
        path = [Stretch(self.tip, self.tip.end)]
        while parent := path[-1].segment.parent:
            path.append(Stretch(parent, path[-1].segment.start - 1))
        return path[::-1]

    def segment_at(self, step: int) -> Segment:
        segment = self.tip
        while segment.start > step and segment.parent:
            segment = segment.parent
        return segment

    def epochs_at(self, step: int) -> float:
        return self.segment_at(step).plan.epochs_at(step)

    def step_of_epoch(self, epochs: float) -> int:
        """The first step at which `epochs` are done. It may lie past the branch's end."""
        segment = self.tip
        while segment.parent and segment.plan.epochs_at(segment.start) > epochs:
            segment = segment.parent
        return segment.plan.step_of_epoch(epochs)

    @property
    def checkpoint_steps(self) -> list[int]:
        return [kept.step for segment, last in self.stretches for kept in segment.checkpoints if kept.step <= last]

    @property
    def changes(self) -> dict[int, list[str]]:
        """What was changed, in order, at each step where something was. Setting up before any training is left out."""
        changes: dict[int, list[str]] = {}
        for segment, _ in self.stretches[1:]:
            if segment.start or changes or (segment.parent and segment.parent.end):
                changes.setdefault(segment.start, []).append(segment.note)
        return changes

    @property
    def metrics(self) -> list[Metric]:
        """Where a change alters the figures, its step is there twice: before it and after."""
        return [metric for segment, last in self.stretches for metric in segment.metrics if metric.step <= last + 1]


@dataclass(eq=False)
class Run:
    title: str
    branches: list[Branch]
    source: DataSource | None
    """Where its data is, if it has any."""
    data: Dataset | None = None
    """The data, while it is at hand."""
    about: str = ""
    """A few lines on what to look for."""
    notation: str = "column"
    """The notation that suits it: "column" or "row"."""
    history_bytes: int = field(default=HISTORY_BYTES, repr=False)

    @classmethod
    def begin(cls, data: Dataset, settings: Settings, title: str = "") -> Self:
        """A new run, at step 0 with random weights."""
        settings.require_fit(data)
        signature = data.scaled_as(settings.input_scale)
        architecture = settings.architecture(signature)
        network = random_network(architecture, settings.init, settings.init_range, settings.seed, settings.dtype)
        return cls.of_model(Model(network, signature), settings, data, title or f"Run on {data.title}")

    @classmethod
    def of_model(cls, model: Model, settings: Settings, data: Dataset | None, title: str) -> Self:
        """A run that starts from given weights."""
        count = 1 if data is None else settings.train_count(data)
        plan = Plan(model.network.architecture, model.signature, settings, count)
        start = Checkpoint(0, frozen(model.network.parameters.astype(settings.dtype)))
        return cls(title, [Branch("Main", Segment(plan, [start]))], data.source if data else None, data)

    @property
    def segments(self) -> list[Segment]:
        """Every segment once, parents before their children."""
        return list(dict.fromkeys(segment for branch in self.branches for segment, _ in branch.stretches))

    @property
    def has_history(self) -> bool:
        """Whether any weights in it were trained or edited."""
        segments = self.segments
        first = segments[0].checkpoints[0].parameters
        return any(segment.end or segment.checkpoints[0].parameters is not first for segment in segments)

    @property
    def model(self) -> Model:
        """The model at the end of the newest branch."""
        tip = self.branches[-1].tip
        return model_at(tip.plan, tip.checkpoints[-1])

    def require_data(self) -> Dataset:
        if self.data is None:
            raise BackscopeError(
                f"the run's data is missing: {self.source.name}" if self.source else "the run has no data"
            )
        return self.data

    def attach(self, data: Dataset) -> None:
        """Give the run its data, or other data of the same kind."""
        plan = self.branches[0].tip.plan
        ours, theirs = plan.signature, data.signature
        if ours.input_size != theirs.input_size:
            raise BackscopeError(
                f"{data.title}: it has {theirs.input_size} inputs, but the network takes {ours.input_size}"
            )
        if (ours.task, ours.output_names) != (theirs.task, theirs.output_names):
            raise BackscopeError(
                f"{data.title}: its targets ({listed(theirs.output_names, 12)}) are not "
                f"the network's ({listed(ours.output_names, 12)})"
            )
        if ours.input_names and theirs.input_names and ours.input_names != theirs.input_names:
            raise BackscopeError(f"{data.title}: its columns are not the network's ({listed(ours.input_names, 12)})")
        if self.source is None and all(segment.end == 0 for segment in self.segments):
            for segment in self.segments:  # a network that came without data learns how long an epoch is
                segment.plan = msgspec.structs.replace(segment.plan, train_count=len(data.train))
        self.source, self.data = data.source, data

    @property
    def fingerprint(self) -> str:
        """That of training done here and now."""
        return f"{engine_fingerprint()}, data {self.data.fingerprint if self.data else 'missing'}"

    def can_replay(self, segment: Segment) -> bool:
        """Whether every step of `segment` can be had exactly, and not only its checkpoints."""
        return segment.start == segment.end or segment.fingerprint == self.fingerprint

    def nearest_checkpoint(self, branch: Branch, step: int) -> int:
        return min(branch.checkpoint_steps, key=lambda kept: abs(kept - step))

    def checkpoint_at(self, branch: Branch, step: int, report: Report = unreported) -> Checkpoint:
        """Exactly the weights and the optimizer's state that were there, replayed if they were not kept."""
        if not 0 <= step <= branch.end:
            raise BackscopeError(f"the run has steps 0 to {branch.end}, not {step}")
        segment = branch.segment_at(step)
        return self.replay(segment, segment.checkpoint_before(step), step, report)

    def replay(self, segment: Segment, start: Checkpoint, step: int, report: Report = unreported) -> Checkpoint:
        """Train from `start`, a step of `segment`, to `step` again."""
        if start.step == step:
            return start
        if not self.can_replay(segment):
            raise BackscopeError("this was trained with other data or on another set-up, so only checkpoints are there")
        learner = Learner(segment.plan, self.require_data().train, start)
        stride = max(1, min(200, 200_000_000 // (segment.plan.batch_size * start.parameters.size)))
        with blas_threads():
            while learner.step < step:
                report((learner.step - start.step) / (step - start.step))
                learner.advance(min(step, learner.step + stride))
        return learner.checkpoint()

    def change(
        self,
        branch: Branch,
        at: Checkpoint,
        note: str = "",
        *,
        network: Network | None = None,
        settings: Settings | None = None,
        fork: bool = False,
    ) -> Branch:
        """Start a segment at `at`, with other weights or settings. Returns the branch that it is on.

        That is `branch` itself at its end. Earlier, or with `fork`, it is a new branch, and the old one stays whole.
        """
        parent = branch.segment_at(at.step)
        before = parent.plan.settings
        settings = settings or before
        if fixed := [name for name in before.differences(settings) if not ABOUT[name].live]:
            raise BackscopeError(f"{fixed[0]} cannot change in mid-run; start a new run")
        architecture = network.architecture if network else parent.plan.architecture
        architecture = msgspec.structs.replace(architecture, activations=settings.activations())
        if network and network.parameters is not at.parameters:
            values = network.parameters
            at = replace(at, parameters=frozen(values.astype(settings.dtype, copy=values.flags.writeable)))
        if settings.optimizer != before.optimizer:
            at = replace(at, moments=(), updates=0)
        note = note or ", ".join(describe_changes(before, settings))
        segment = Segment(parent.plan.continued(at.step, architecture, settings), [at], parent, note)
        if at.step == branch.end and not fork:
            branch.tip = segment
        else:
            require_at_most(len(self.branches) + 1, MAX_BRANCHES, "branches")
            taken = {other.name for other in self.branches}
            names = (f"Branch {number}" for number in range(len(taken) + 1, 2 * len(taken) + 2))
            branch = Branch(next(name for name in names if name not in taken), segment)
            self.branches.append(branch)
        self.thin(self.history_bytes)
        return branch

    def ready_to_train(self, branch: Branch) -> Segment:
        """The segment that training at the end of `branch` extends."""
        data, tip = self.require_data(), branch.tip
        if data.train.targets is None:
            raise BackscopeError("training needs targets")
        if len(data.train) < tip.plan.train_count:
            raise BackscopeError(
                f"{data.title}: it has {len(data.train)} training samples, but the run uses {tip.plan.train_count}"
            )
        if not self.can_replay(tip):
            self.change(branch, tip.checkpoints[-1], "continued here")
        branch.tip.fingerprint = self.fingerprint
        return branch.tip

    def record(self, segment: Segment, progress: Progress) -> None:
        segment.extend(progress)
        if progress.metric:
            self.thin(self.history_bytes)

    def thin(self, budget: int) -> None:
        """Drop checkpoints to fit `budget` bytes. Those that could not be replayed are never dropped."""
        thin([segment for segment in self.segments if self.can_replay(segment)], budget)

    def snapshot(self) -> "Run":
        """A copy that later training does not alter, for saving on another thread. It shares the arrays."""
        copies: dict[Segment | None, Segment | None] = {None: None}
        for old in self.segments:
            copies[old] = replace(
                old, checkpoints=[*old.checkpoints], metrics=[*old.metrics], parent=copies[old.parent]
            )
        return replace(self, branches=[Branch(old.name, copies[old.tip] or old.tip) for old in self.branches])


def model_at(plan: Plan, checkpoint: Checkpoint) -> Model:
    return Model(Network(plan.architecture, checkpoint.parameters), plan.signature)


def describe_changes(before: Settings, after: Settings, names: Iterable[str] | None = None) -> Iterator[str]:
    """For example "learning rate 0.1 → 0.01", for each of `names`, or for all that differ."""
    for name in before.differences(after) if names is None else names:
        yield f"{describe_setting(before, name)} → {_shown(getattr(after, name))}"


def describe_setting(settings: Settings, name: str) -> str:
    title = ABOUT[name].title
    return f"{title if title.isupper() else title.lower()} {_shown(getattr(settings, name))}"


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_shown, value)) or "none"
    if value is None or isinstance(value, bool):
        return {None: "default", True: "on", False: "off"}[value]
    return f"{value:g}" if isinstance(value, float) else str(value)
