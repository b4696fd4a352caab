"""Training a run in this process, as the `train` command and the Python API do."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from backscope.model.errors import BackscopeError
from backscope.model.training.editing import needs_new_run
from backscope.model.training.metrics import marks, measure
from backscope.model.training.progress import Progress, train_through
from backscope.model.training.run import Branch, Run, model_at
from backscope.model.training.segment import Segment
from backscope.model.training.threads import blas_threads


def carry_on(run: Run, branch: Branch, changes: Mapping[str, Any]) -> None:
    """Make the end of `branch` ready to train on the run's data, which may be new to it, under changed settings."""
    data, plan, last = run.require_data(), branch.tip.plan, branch.tip.checkpoints[-1]
    # How many epochs are trained now is checked with the rest, but changes nothing in the run.
    settings = plan.settings.changed(**changes).changed(epochs=plan.settings.epochs)
    settings.require_fit(data)
    if settings.output_activation != plan.settings.output_activation and needs_new_run(plan, settings):
        raise BackscopeError(f"a {settings.output_activation} output needs other layers here; start a new run")
    if settings != plan.settings:
        run.change(branch, last, settings=settings)
    if (count := settings.train_count(data)) != plan.train_count:
        tip = run.change(branch, branch.tip.checkpoints[-1], f"training samples {plan.train_count:,} → {count:,}").tip
        tip.plan = msgspec.structs.replace(tip.plan, train_count=count, seen=round(plan.epochs_at(last.step) * count))


def train_run(
    run: Run, branch: Branch, epochs: int, *, early: bool = True, interval: float = math.inf
) -> Iterator[Progress]:
    """Train to the end of `epochs` more epochs, recording and yielding each report. Every epoch's end is measured.

    `early` also keeps the dense first steps, for a run that will be looked at in the window.
    """
    segment, data = run.ready_to_train(branch), run.require_data()
    plan, start = segment.plan, segment.checkpoints[-1]
    until = plan.step_of_epoch(plan.place(start.step)[0] + epochs)
    with blas_threads():
        if early and segment.metric_at(start.step) is None:
            segment.add_metric(measure(plan, model_at(plan, start).network, start.step, data))
        steps = marks(plan, start.step, until, early=early, every_epoch=True)
        charted = marks(plan, start.step, until, early=early)
        next_charted = next(charted, None)
        for progress in train_through(plan, data, start, steps, interval):
            is_charted = progress.checkpoint.step == next_charted
            if is_charted:
                next_charted = next(charted, None)
            keep = progress if is_charted or progress.diverges else Progress(progress.checkpoint, None, 0)
            run.record(segment, keep)
            if progress.diverges:
                raise BackscopeError(_divergence_message(segment))
            yield progress


def _divergence_message(segment: Segment) -> str:
    return (
        f"training diverged: the update after step {segment.end:,} (epoch {segment.plan.epochs_at(segment.end):.2f}) "
        f"makes the numbers overflow; try a learning rate below {segment.plan.settings.lr:g}"
    )
