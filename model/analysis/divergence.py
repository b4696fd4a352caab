"""What happened when a run diverged or blew up, and a way back that has been tried."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from backscope.model.analysis.examination import comparable_metrics
from backscope.model.arrays import Report, unreported
from backscope.model.data.dataset import Dataset
from backscope.model.network.losses import LOSSES
from backscope.model.network.passes import forward
from backscope.model.numbers import figures
from backscope.model.training.learner import Checkpoint, Learner
from backscope.model.training.metrics import score
from backscope.model.training.plan import Plan
from backscope.model.training.run import Branch, Run, model_at
from backscope.model.training.settings import Settings
from backscope.model.training.threads import blas_threads

_TRIAL_WORK = 4_000_000_000
"""Multiplications of a weight by an input, which bounds a trial to a second or so."""
_TRIAL_SAMPLES = 1000
_DECADES = 16


@dataclass(frozen=True)
class Divergence:
    text: str
    """What happened."""
    advice: str
    """The way back and how its trial went, or why there is none."""
    back_to: Checkpoint
    settings: Settings | None
    """With the lower rate, for `run.change(branch, back_to, settings=settings)`. None if no rate helped."""


def explain_divergence(run: Run, branch: Branch, report: Report = unreported) -> Divergence:
    """For a branch whose tip `diverges`, or that has the blow-up hint. It trains short trials, so run it as a job."""
    data, settings = run.require_data(), branch.tip.plan.settings
    start = _last_healthy(branch)
    copy = run.snapshot()
    segment = copy.change(copy.branches[run.branches.index(branch)], start, settings=settings).tip
    plan, begin = segment.plan, segment.checkpoints[0]
    steps = min(max(300, 2 * (branch.end - start.step)), 5000)
    steps = max(3, min(steps, _TRIAL_WORK // (plan.batch_size * begin.parameters.size)))
    with blas_threads(), np.errstate(all="ignore"):
        text, before = _what_happened(branch, data), _loss(plan, data, begin)
        best_rate, best_loss = None, before * 1.1
        for decade in range(1, _DECADES + 1):
            rate = float(f"{settings.lr / 10**decade:.2g}")
            # A schedule may peak after a trial ends, so trials hold the rate at its peak.
            trial = plan.continued(begin.step, plan.architecture, settings.changed(lr=rate, schedule="constant"))
            loss = _trial(trial, data, begin, steps, partial(report, 1 - 0.6**decade))
            if loss < (0.9 * best_loss if best_rate else best_loss):
                best_rate, best_loss = rate, loss
            elif best_rate:
                break
    if best_rate is None:
        advice = "No lower rate helped in a trial. Start a new run with scaled inputs or smaller initial weights."
        return Divergence(text, advice, start, None)
    advice = (
        f"Go back to step {start.step:,} and lower the rate from {settings.lr:g} to {best_rate:g}. In a trial of "
        f"{steps:,} steps at that rate, the loss went from {figures(before)} to {figures(best_loss)}."
    )
    return Divergence(text, advice, start, settings.changed(lr=best_rate))


def _last_healthy(branch: Branch) -> Checkpoint:
    """The checkpoint with the lowest training loss, or the latest that is about as low, before the loss peaked."""
    kept = set(branch.checkpoint_steps)
    metrics = comparable_metrics(branch, branch.end)
    peak = max(metrics, key=lambda metric: metric.train_loss).step if metrics else 0
    # The loss at a step is the last one measured there: after an edit, not before it.
    losses = {metric.step: metric.train_loss for metric in metrics if metric.step in kept}
    losses = {step: loss for step, loss in losses.items() if step < peak} or losses
    lowest = min(losses.values(), default=0)
    step = max((step for step, loss in losses.items() if loss <= 1.05 * lowest), default=branch.tip.start)
    return branch.segment_at(step).checkpoint_before(step)


def _trial(plan: Plan, data: Dataset, start: Checkpoint, steps: int, tick: Callable[[], None]) -> float:
    learner, end = Learner(plan, data.train, start), start.step + steps
    while learner.step < end:
        tick()
        learner.advance(min(end, learner.step + max(1, steps // 20)))
        if not np.isfinite(learner.network.parameters).all():
            return math.inf
    return _loss(plan, data, learner.checkpoint())


def _loss(plan: Plan, data: Dataset, at: Checkpoint) -> float:
    return score(model_at(plan, at), data.train.head(min(plan.train_count, _TRIAL_SAMPLES)), plan.settings.loss).loss


def _what_happened(branch: Branch, data: Dataset) -> str:
    plan, last = branch.tip.plan, branch.tip.checkpoints[-1]
    metrics = comparable_metrics(branch, branch.end)
    sentences = []
    if metrics:
        peak = max(metrics, key=lambda metric: metric.train_loss)
        low = min((metric for metric in metrics if metric.step <= peak.step), key=lambda metric: metric.train_loss)
        if peak.train_loss > 2 * low.train_loss:
            sentences.append(
                f"The training loss grew from {figures(low.train_loss)} at step {low.step:,} to "
                f"{figures(peak.train_loss)} at step {peak.step:,}. A step that is too long overshoots the minimum and "
                "lands where the slope is steeper, so that the next is longer still."
            )
    sentences.append(f"The largest weight is now {figures(float(np.abs(last.parameters).max()))}.")
    if branch.tip.diverges:
        most = figures(float(np.finfo(plan.settings.dtype).max), 2)
        sentences.append(
            f"In step {last.step + 1:,}, {_what_overflows(plan, data, last)} would pass {most}, the largest "
            f"{plan.settings.precision} number, and become ∞ or NaN. Training is paused just before that."
        )
    return " ".join(sentences)


def _what_overflows(plan: Plan, data: Dataset, last: Checkpoint) -> str:
    """Make the fatal step, and name the first thing that is not finite after it."""
    learner = Learner(plan, data.train, last)
    learner.advance(last.step + 1)
    for number, layer in enumerate(learner.network.layers, 1):
        if not np.isfinite(layer.weights).all():
            return f"the weights of layer {number}"
    if not np.isfinite(learner.network.parameters).all():
        return "the biases"
    batch = learner.batches.after(learner.step)
    passed = forward(learner.network, batch.inputs, batch.dropout)
    for number, z in enumerate(passed.z[1:], 1):
        if not np.isfinite(z).all():
            return f"the weighted sums of layer {number}"
    losses = LOSSES[plan.settings.loss].value(passed.z[-1], passed.a[-1], batch.targets)
    return "the loss or its gradient" if np.isfinite(losses).all() else "the loss"
