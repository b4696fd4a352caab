"""Any step comes back bit for bit, and the history stays small."""

import msgspec
import numpy as np
import pytest

from backscope.model.data.builtin import digits8, mnist
from backscope.model.data.toys import toy
from backscope.model.files.manifest import View
from backscope.model.files.run_file import load_run, save_run
from backscope.model.training.learner import Checkpoint, Learner
from backscope.model.training.metrics import Metric, marks
from backscope.model.training.progress import Progress, train_through
from backscope.model.training.run import Run, model_at
from backscope.model.training.settings import Settings, settings_for
from backscope.model.training.threads import blas_threads
from backscope.model.training.trail import Trail

BOUND = 150_000_000
SMALL = Settings(hidden=(9, 7), batch_size=16, train_size=100, horizon=6)


def bits(checkpoint):
    return checkpoint.parameters.tobytes(), [moment.tobytes() for moment in checkpoint.moments], checkpoint.updates


class Witness:
    """Trains a run as the window does, and beside it notes every step of one unbroken learner."""

    def __init__(self, settings):
        self.run = Run.begin(digits8(), settings)
        self.branch = self.run.branches[0]
        self.seen = {self.branch: {0: bits(self.branch.tip.checkpoints[0])}}

    def train(self, steps):
        segment = self.run.ready_to_train(self.branch)
        start, data = segment.checkpoints[-1], self.run.data
        with blas_threads():
            for progress in train_through(
                segment.plan, data, start, marks(segment.plan, start.step, start.step + steps)
            ):
                self.run.record(segment, progress)
            learner = Learner(segment.plan, data.train, start)
            for step in range(start.step + 1, start.step + steps + 1):
                learner.advance(step)
                self.seen[self.branch][step] = bits(learner.checkpoint())

    def change(self, step=None, edit=None, fork=False, **changes):
        step, before = self.branch.end if step is None else step, self.seen[self.branch]
        at, plan = self.run.checkpoint_at(self.branch, step), self.branch.segment_at(step).plan
        network = edit and edit(model_at(plan, at).network)
        settings = plan.settings.changed(**changes)
        self.branch = self.run.change(self.branch, at, network=network, settings=settings, fork=fork)
        self.seen[self.branch] = {earlier: kept for earlier, kept in before.items() if earlier < step}
        self.seen[self.branch][step] = bits(self.branch.tip.checkpoints[0])


@pytest.fixture(scope="module", params=["float32", "float64"])
def witness(request):
    witness = Witness(SMALL.changed(precision=request.param))
    witness.train(10)
    for changes in (
        {"batch_size": 7},  # in mid-epoch, as most of these are
        {"optimizer": "momentum"},
        {"dropout": 0.3, "distortion": 1.0},
        {"edit": lambda network: network.with_parameter(3, 0.5)},
        {"edit": lambda network: network.with_neuron(1, 2, on=False)},
        {"batch_size": 100, "l1": 1e-4, "l2": 1e-3},
        {"batch_size": 1, "optimizer": "adam", "activation": "tanh"},
        {"step": 31, "optimizer": "rmsprop", "schedule": "cosine"},
        {"step": 40, "batch_size": 33, "loss": "half-squared-error"},
        {"fork": True, "update_biases": False},
    ):
        witness.change(**changes)
        witness.train(17)
    return witness


def assert_every_step(run, witness):
    for branch, seen in zip(run.branches, witness.seen.values(), strict=True):
        assert sorted(seen) == list(range(branch.end + 1))
        assert [step for step in seen if bits(run.checkpoint_at(branch, step)) != seen[step]] == []


def test_every_step_of_every_branch_comes_back_bit_for_bit(witness):
    assert [branch.end for branch in witness.run.branches] == [129, 48, 57, 74]
    assert_every_step(witness.run, witness)


def test_so_it_does_when_only_the_ends_of_segments_are_kept(witness):
    run = witness.run.snapshot()
    run.thin(0)
    assert max(len(segment.checkpoints) for segment in run.segments) == 2
    assert_every_step(run, witness)


def test_so_it_does_after_saving_and_opening(witness, tmp_path):
    save_run(witness.run, tmp_path / "run.backscope", View())
    assert_every_step(load_run(tmp_path / "run.backscope")[0], witness)


def test_a_branch_that_changes_nothing_goes_the_same_way():
    witness = Witness(SMALL.changed(dropout=0.2))
    witness.train(80)
    witness.change(step=23)
    witness.train(57)
    main, other = witness.seen.values()
    assert main == other


def test_a_change_of_batch_size_in_mid_epoch_still_shows_each_sample_once():
    witness = Witness(SMALL)
    witness.train(2)
    witness.change(batch_size=30)
    learners = [Learner(segment.plan, digits8().train, segment.checkpoints[0]) for segment in witness.run.segments]
    batches = [learners[step >= 2].batches.after(step).samples for step in range(witness.branch.step_of_epoch(1))]
    assert [len(batch) for batch in batches] == [16, 16, 30, 30, 8]
    assert sorted(np.concatenate(batches)) == list(range(100))


def history_bytes(run):
    kept = [checkpoint for segment in run.segments for checkpoint in segment.checkpoints]
    arrays = {id(array): array.nbytes for each in kept for array in (each.parameters, *each.moments)}
    metrics = [metric for segment in run.segments for metric in segment.metrics]
    return sum(arrays.values()) + 1000 * (len(kept) + len(metrics))  # a generous share for the objects


def longest_replay(branch):
    return int(np.diff(branch.checkpoint_steps).max())


def record_without_training(run, steps):
    """Record what the trainer would report, with weights that stand still: only their size matters to the bound."""
    branch = run.branches[0]
    segment = run.ready_to_train(branch)
    plan, weights, most = segment.plan, segment.checkpoints[0].parameters, 0
    for step in marks(plan, segment.end, steps):
        checkpoint = Checkpoint(step, np.empty_like(weights), (np.empty_like(weights), np.empty_like(weights)), step)
        run.record(segment, Progress(checkpoint, Metric(step, plan.epochs_at(step), 1, 1, 1, 1), 0))
        most = max(most, history_bytes(run))
    return most


def test_the_readers_size_stays_under_the_bound_for_a_thousand_epochs():
    run = Run.begin(mnist(), Settings(hidden=(128, 64)))
    branch, plan = run.branches[0], run.branches[0].tip.plan
    for epochs in range(100, 1001, 100):
        assert record_without_training(run, plan.step_of_epoch(epochs)) < BOUND
        settings = msgspec.structs.replace(plan.settings, lr=1 / epochs)
        run.change(branch, branch.tip.checkpoints[-1], settings=settings)
    assert branch.epochs_at(branch.end) == 1000
    assert longest_replay(branch) <= 50 * plan.steps_per_epoch


@pytest.mark.parametrize("batch_size", [1, 32, 100_000])
def test_a_million_steps_of_a_toy_stay_under_the_bound(batch_size):
    run = Run.begin(toy("spiral"), settings_for(toy("spiral")).changed(batch_size=batch_size))
    assert record_without_training(run, 1_000_000) < BOUND / 10
    assert run.branches[0].end == 1_000_000
    assert longest_replay(run.branches[0]) <= 10_000


def test_stepping_back_after_a_long_replay_is_short_and_exact():
    witness = Witness(SMALL.changed(batch_size=1))
    witness.train(600)
    run, trail, replayed = witness.run, Trail(witness.branch.tip), []
    run.thin(0)
    for step in range(599, 499, -1):
        start = trail.start_for(step)
        replayed.append(step - start.step)
        trail = trail.led_to(step, start, run) if start.step < step else trail
        assert bits(trail.start_for(step)) == witness.seen[witness.branch][step]
        assert len(trail.checkpoints) <= 10
    assert replayed[0] == 599 and sum(replayed[1:]) < 1000
