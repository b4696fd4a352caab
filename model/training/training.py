"""Training a run in this process, as the `train` command and the Python API do."""

import math
from collections.abc import Iterator

from backscope.model.errors import BackscopeError
from backscope.model.training.metrics import marks, measure
from backscope.model.training.progress import Progress, train_through
from backscope.model.training.run import Branch, Run, model_at
from backscope.model.training.segment import Segment
from backscope.model.training.threads import blas_threads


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
                raise BackscopeError(divergence_message(segment))
            yield progress


def divergence_message(segment: Segment) -> str:
    return (
        f"training diverged: the update after step {segment.end:,} (epoch {segment.plan.epochs_at(segment.end):.2f}) "
        f"makes the numbers overflow; try a learning rate below {segment.plan.settings.lr:g}"
    )
