import numpy as np
import pytest

from backscope.model.presets.catalogue import preset_named
from backscope.model.presets.worked import WORKED
from backscope.model.problems.problem import Problem
from backscope.model.training.training import train_run


def trained(name, epochs=None):
    run = preset_named(name).begin()
    branch = run.branches[0]
    *_, last = train_run(run, branch, epochs or branch.tip.plan.settings.epochs, early=False)
    return run, last.metric


@pytest.mark.parametrize("preset", [preset for preset in WORKED if preset.network], ids=lambda preset: preset.name)
def test_a_hand_sized_preset_starts_from_its_own_weights(preset):
    assert (preset.begin().model.network.parameters == preset.network().parameters).all()


def test_mazur_reaches_the_published_figures():
    """Matt Mazur, A Step by Step Backpropagation Example (2015)."""
    assert trained("mazur", 1)[1].train_loss == pytest.approx(0.291027924, abs=1e-5)
    run, metric = trained("mazur", 10_000)
    assert metric.train_loss == pytest.approx(3.51085e-05, rel=1e-3)
    assert run.model.predict([0.05, 0.1])[0] == pytest.approx([0.015912196, 0.984065734], abs=1e-5)


def test_classic_small_gives_the_numbers_of_the_matrix_forms():
    run = preset_named("classic-small").begin()
    settings, samples = run.branches[0].tip.plan.settings, run.data.train
    problem = Problem(run.model.network, samples.inputs, samples.targets, settings.objective, settings.lr)
    (w01, w12), (l0,), (y,) = (layer.weights for layer in problem.network.layers), problem.inputs, problem.targets
    l1 = np.tanh(l0 @ w01)
    l2 = np.exp(l1 @ w12) / np.exp(l1 @ w12).sum()
    error = (l2 - y) @ np.diag(l2 * (1 - l2))
    gradient = problem.trace.gradient
    assert gradient.layer(2).weights == pytest.approx(np.outer(l1, error))
    assert gradient.layer(1).weights == pytest.approx(np.outer(l0, error @ w12.T @ np.diag(1 - l1**2)))
    assert (problem.trace.loss, gradient.layer(1).weights[0, 1]) == pytest.approx((0.495621, -0.1023), abs=5e-5)


def test_xor_and_feedforward_learn_their_samples():
    assert trained("xor")[1].test_accuracy == 1
    assert trained("feedforward")[1].train_loss < 0.001


def test_classic_learns_the_small_digits_by_the_diagonal_rule():
    run, metric = trained("classic", 15)
    assert run.branches[0].tip.plan.settings.softmax_derivative == "diagonal"
    assert run.model.signature.reads_digits and metric.test_accuracy > 0.9
