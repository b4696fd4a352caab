"""Driving the training loop: measuring at the marks, reporting between them, and stopping before it diverges."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from backscope.model.data.dataset import Dataset
from backscope.model.network.losses import LOSSES
from backscope.model.network.passes import forward
from backscope.model.training.learner import Checkpoint, Learner
from backscope.model.training.metrics import Metric, measure
from backscope.model.training.plan import Plan

_LOOK_EVERY = 0.01
"""Seconds between looks at the clock."""


@dataclass(frozen=True)
class Progress:
    checkpoint: Checkpoint
    metric: Metric | None
    """Only at a mark."""
    seconds: float
    """Spent on batches since the report before, without measuring."""
    diverges: bool = False
    """Whether the next step gives an infinity or a NaN. This is then the last report."""


def train_through(
    plan: Plan, data: Dataset, start: Checkpoint, marks: Iterable[int], interval: float = math.inf
) -> Iterator[Progress]:
    """Train from `start`, and report at each mark and about every `interval` seconds between them."""
    learner, sound, stride = Learner(plan, data.train, start), start, 1
    data.train.inputs  # noqa: B018  (read now, so that it is not timed as training)
    for mark in marks:
        while learner.step < mark:
            began = now = time.perf_counter()
            while learner.step < mark and now - began < interval:
                before = now
                learner.advance(min(mark, learner.step + stride))
                now = time.perf_counter()
                stride = min(stride * 2, 4096) if now - before < _LOOK_EVERY else max(1, stride // 2)
            metric = measure(plan, learner.network, mark, data) if learner.step == mark else None
            if not _is_sound(learner, metric):
                last = _last_sound(plan, data, sound, learner.step)
                metric = measure(plan, learner.network.like(last.parameters), last.step, data)
                yield Progress(last, metric if metric.is_finite else None, now - began, diverges=True)
                return
            sound = learner.checkpoint()
            yield Progress(sound, metric, now - began)


def _is_sound(learner: Learner, metric: Metric | None = None) -> bool:
    """Whether the weights, the loss of the next batch and the measured figures are all finite."""
    if not np.isfinite(learner.network.parameters).all():
        return False
    if metric is not None:
        return metric.is_finite
    batch = learner.batches.after(learner.step)
    with np.errstate(all="ignore"):
        passed = forward(learner.network, batch.inputs, batch.dropout)
        return bool(
            np.isfinite(LOSSES[learner.plan.settings.loss].value(passed.z[-1], passed.a[-1], batch.targets)).all()
        )


def _last_sound(plan: Plan, data: Dataset, sound: Checkpoint, unsound: int) -> Checkpoint:
    """Find, by halving, the step between `sound` and `unsound` after which training overflows."""
    while unsound - sound.step > 1:
        learner = Learner(plan, data.train, sound)
        learner.advance((sound.step + unsound) // 2)
        if _is_sound(learner, measure(plan, learner.network, learner.step, data)):
            sound = learner.checkpoint()
        else:
            unsound = learner.step
    return sound
