from contextlib import suppress
from functools import cache

import numpy as np
import pytest

from backscope.model.analysis.divergence import explain_divergence
from backscope.model.analysis.hints import diagnose
from backscope.model.analysis.layers import neuron_health
from backscope.model.analysis.probe import probe
from backscope.model.errors import BackscopeError
from backscope.model.files.run_file import load_run, save_run
from backscope.model.presets.catalogue import preset_named
from backscope.model.training.run import model_at
from backscope.model.training.training import train_run


def trained(name, **changes):
    run = preset_named(name).begin(**changes)
    branch = run.branches[0]
    with suppress(BackscopeError):
        list(train_run(run, branch, branch.tip.plan.settings.epochs))
    return run, branch


failed = cache(trained)


def health(run, checkpoint):
    return neuron_health(probe(model_at(run.branches[0].tip.plan, checkpoint), run.data.train))


@pytest.mark.parametrize(
    ("name", "kind", "cured_accuracy"),
    [
        ("vanishing-gradients", "vanishing-gradients", 0.95),
        ("dead-relus", "dead-relus", 0.9),
        ("zero-weights", "symmetric-weights", 0.95),
        ("overfitting", "overfitting", 0.95),
        ("diagonal-stall", "diagonal-stall", 0.6),
    ],
)
def test_each_failure_gets_its_own_hint_and_the_remedy_cures_it(name, kind, cured_accuracy):
    (hint,) = diagnose(*failed(name))
    assert hint.kind == kind
    run, branch = trained(name, **hint.remedy)
    assert max(metric.test_accuracy for metric in branch.metrics[-5:]) > cured_accuracy
    assert diagnose(run, branch) == []


def test_divergence_learns_then_overflows_and_a_tenth_of_the_rate_saves_it():
    run, branch = trained("divergence")
    assert branch.tip.diverges
    assert min(metric.train_loss for metric in branch.metrics) < branch.metrics[0].train_loss / 2
    way = explain_divergence(run, branch)
    assert way.settings.lr == 0.2
    saved = run.change(branch, way.back_to, settings=way.settings)
    list(train_run(run, saved, 100))
    assert saved.metrics[-1].test_loss < 0.05
    assert diagnose(run, saved) == []


def test_the_gradient_vanishes_throughout():
    _, branch = failed("vanishing-gradients")
    assert all(metric.gradient_sizes[0] < metric.gradient_sizes[-1] / 1000 for metric in branch.metrics)
    assert branch.metrics[-1].test_accuracy < 0.6


def test_relus_die_in_the_first_epoch_and_stay_dead():
    run, branch = failed("dead-relus")
    after_one_epoch = branch.tip.checkpoint_before(branch.step_of_epoch(1))
    start, early, end = (
        health(run, at) for at in (branch.tip.checkpoints[0], after_one_epoch, branch.tip.checkpoints[-1])
    )
    assert max(layer.dead.mean() for layer in start) < 0.2
    assert max((before.dead & after.dead).mean() for before, after in zip(early, end, strict=True)) > 0.5
    assert branch.metrics[-1].test_accuracy < 0.5


def test_zero_weights_move_as_one():
    run, branch = failed("zero-weights")
    weights = run.model.network.layer(1).weights
    assert np.abs(weights).min() > 0
    np.testing.assert_allclose(weights, np.repeat(weights[:, :1], 8, axis=1), rtol=1e-3)
    assert branch.metrics[-1].test_accuracy < 0.8


def test_overfitting_learns_by_heart():
    run, branch = failed("overfitting")
    last = branch.metrics[-1]
    assert run.model.network.weight_count > 1000
    assert (last.train_accuracy, round(last.train_loss, 2)) == (1, 0)
    assert last.test_loss > 2 * min(metric.test_loss for metric in branch.metrics)


def test_the_diagonal_rule_drives_all_sums_down_and_the_run_keeps_its_scaling(tmp_path):
    run, branch = failed("diagonal-stall")
    assert branch.metrics[-1].test_accuracy < 0.15
    assert probe(run.model, run.data.train).passed.z[-1].max() < -100
    assert health(run, branch.tip.checkpoints[-1])[0].saturated.mean() > 0.9
    save_run(run, tmp_path / "stall.backscope")
    assert load_run(tmp_path / "stall.backscope")[0].model.signature == run.model.signature


@pytest.mark.parametrize("change", [{"dropout": 0}, {"init": "glorot"}], ids=str)
def test_the_stall_takes_both_large_weights_and_dropout(change):
    _, branch = trained("diagonal-stall", **change)
    assert branch.metrics[-1].test_accuracy > 0.9
