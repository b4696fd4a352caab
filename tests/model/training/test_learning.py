import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from backscope.model.data.builtin import digits8, mnist
from backscope.model.errors import BackscopeError
from backscope.model.network.optimizers import OPTIMIZERS
from backscope.model.training.batches import Batches
from backscope.model.training.learner import Learner, trace_next_batch
from backscope.model.training.metrics import marks
from backscope.model.training.run import Run
from backscope.model.training.settings import Settings
from backscope.model.training.training import train_run


def begin(**changes):
    run = Run.begin(digits8(), Settings(hidden=(16,)).changed(**changes))
    return run, run.branches[0]


@given(st.integers(1, 40), st.integers(1, 50), st.integers(1, 50), st.integers(0, 12))
def test_every_epoch_sees_each_sample_once_even_when_the_batch_size_changes(count, first, second, change_at):
    before = begin(train_size=count, batch_size=first)[1].tip.plan
    after = before.continued(change_at, before.architecture, before.settings.changed(batch_size=second))
    epochs = after.place(change_at)[0] + 2
    old, new = Batches(before, digits8().train), Batches(after, digits8().train)
    seen = [(old if step < change_at else new).after(step).samples for step in range(after.step_of_epoch(epochs))]
    assert (np.sort(np.concatenate(seen).reshape(epochs, count)) == np.arange(count)).all()
    assert after.place(after.step_of_epoch(epochs)) == (epochs, 0)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_trace_of_a_batch_shows_the_step_that_training_makes(optimizer):
    _, branch = begin(optimizer=optimizer, dropout=0.3, l1=1e-4, l2=1e-3, distortion=0.5, precision="float64")
    learner = Learner(branch.tip.plan, digits8().train, branch.tip.checkpoints[0])
    learner.advance(10)
    trace, samples = trace_next_batch(learner.plan, digits8().train, learner.checkpoint())
    learner.advance(11)
    assert len(samples) == 1347 - 10 * 128
    assert np.allclose(trace.update.network.parameters, learner.network.parameters, rtol=1e-10, atol=1e-14)


def test_leaving_out_blank_pixels_changes_nothing():
    data = replace(mnist(), train=mnist().test)
    tip = Run.begin(data, Settings(batch_size=16, l2=0.01, precision="float64")).branches[0].tip
    learner = Learner(tip.plan, data.train, tip.checkpoints[0])
    learner.advance(2)
    assert len(next(learner.batches.between(2, 3)).live) < 500
    trace, _ = trace_next_batch(tip.plan, data.train, learner.checkpoint())
    learner.advance(3)
    assert np.allclose(trace.update.network.parameters, learner.network.parameters, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_optimizer_learns_at_its_usual_rate(optimizer):
    run, branch = begin(optimizer=optimizer, hidden=(64,), batch_size=16, horizon=8)
    assert list(train_run(run, branch, 8))[-1].metric.test_accuracy > 0.9


def test_marks_are_dense_at_the_start_and_bounded_in_the_long_run():
    plan = begin(batch_size=10)[1].tip.plan
    assert list(marks(plan, 0, 135)) == [1, 2, 5, 10, 20, 50, 100, 135]
    assert len(list(marks(plan, 0, 135 * 1_000_000))) < 1600


def test_divergence_stops_at_the_last_finite_step():
    run, branch = begin(
        optimizer="sgd",
        lr=50,
        schedule="constant",
        loss="half-squared-error",
        output_activation="linear",
        activation="linear",
    )
    with pytest.raises(BackscopeError, match="diverged"):
        list(train_run(run, branch, 5))
    assert branch.tip.diverges and np.isfinite(run.model.network.parameters).all()
    assert all(metric.is_finite for metric in branch.metrics)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"optimizer": "lion"}, "choose from sgd"),
        ({"lr": float("nan")}, "lr must be"),
        ({"hidden": [0]}, "hidden must be"),
        ({"hidden": [9000, 9000]}, "limit"),
        ({"activation": ["relu", "tanh"]}, "needs one value"),
        ({"batchsize": 3}, "unknown setting"),
    ],
)
def test_bad_settings_are_refused_with_the_reason(changes, reason):
    with pytest.raises(BackscopeError, match=reason):
        begin(**changes)


def test_the_trainer_ends_when_its_input_closes():
    command = [sys.executable, "-P", "-m", "backscope.model.training.trainer"]
    assert subprocess.run(command, stdin=subprocess.DEVNULL, timeout=60, check=False).returncode == 0
