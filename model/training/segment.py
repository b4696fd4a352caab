"""A stretch of a run under one plan, with what is kept of it, and the thinning that keeps that small."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from backscope.model.training.learner import Checkpoint
from backscope.model.training.metrics import Metric
from backscope.model.training.plan import Plan
from backscope.model.training.progress import Progress

MAX_CHECKPOINTS = 600


@dataclass(eq=False)
class Segment:
    """It starts with a permanent checkpoint, and ends with the newest one. Steps between are replayed."""

    plan: Plan
    checkpoints: list[Checkpoint]
    parent: "Segment | None" = None
    note: str = ""
    """Why it starts: what was changed."""
    fingerprint: str = ""
    """The engine and the data that trained it. Under any other, only its checkpoints can be shown."""
    metrics: list[Metric] = field(default_factory=list)
    diverges: bool = False
    """Whether the step after its end overflows."""

    @property
    def start(self) -> int:
        return self.plan.start

    @property
    def end(self) -> int:
        return self.checkpoints[-1].step

    def checkpoint_before(self, step: int) -> Checkpoint:
        """The last checkpoint at or before `step`."""
        return self.checkpoints[bisect.bisect_right(self.checkpoints, step, key=lambda kept: kept.step) - 1]

    def metric_at(self, step: int) -> Metric | None:
        index = bisect.bisect_left(self.metrics, step, key=lambda metric: metric.step)
        return self.metrics[index] if index < len(self.metrics) and self.metrics[index].step == step else None

    def add_metric(self, metric: Metric) -> None:
        if metric.is_finite and self.metric_at(metric.step) is None:
            bisect.insort(self.metrics, metric, key=lambda other: other.step)

    def extend(self, progress: Progress) -> None:
        """Take in newer training. An end that was only a glimpse between two marks makes way for it."""
        if progress.checkpoint.step > self.end:
            if len(self.checkpoints) > 1 and self.metric_at(self.end) is None:
                self.checkpoints.pop()
            self.checkpoints.append(progress.checkpoint)
        if progress.metric:
            self.add_metric(progress.metric)
        self.diverges = progress.diverges


def thin(segments: Sequence[Segment], budget: int) -> None:
    """Drop the least useful checkpoints until all fit in `budget` bytes. Each segment keeps its first and last."""
    # A segment often starts on the very arrays that its parent ends on, and those count once.
    arrays = {id(a): a.nbytes for s in segments for kept in s.checkpoints for a in (kept.parameters, *kept.moments)}
    size, count = sum(arrays.values()), sum(len(segment.checkpoints) for segment in segments)
    while size > budget or count > MAX_CHECKPOINTS:
        choices = [(*_cheapest(segment), segment) for segment in segments if len(segment.checkpoints) > 2]
        if not choices:
            return
        _, index, segment = min(choices, key=lambda choice: choice[0])
        size -= segment.checkpoints.pop(index).nbytes
        count -= 1


def _cheapest(segment: Segment) -> tuple[float, int]:
    """The cost and the index of the checkpoint whose loss leaves the smallest gap.

    Gaps are measured on the square root of the step, which keeps the start dense and late replays short.
    """
    roots = np.sqrt([kept.step for kept in segment.checkpoints])
    gaps = roots[2:] - roots[:-2]
    return float(gaps.min()), int(gaps.argmin()) + 1
