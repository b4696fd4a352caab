from contextlib import suppress

import pytest

from backscope.model.analysis.divergence import explain_divergence
from backscope.model.analysis.hints import diagnose
from backscope.model.data.builtin import BUILT_IN
from backscope.model.errors import BackscopeError
from backscope.model.training.run import Run
from backscope.model.training.settings import settings_for
from backscope.model.training.training import train_run

SGD = {"optimizer": "sgd", "schedule": "constant"}


def train(run, branch, epochs):
    with suppress(BackscopeError):
        list(train_run(run, branch, epochs))


def trained(name, **changes):
    data = BUILT_IN[name]()
    settings = settings_for(data).changed(**changes)
    run = Run.begin(data, settings)
    train(run, run.branches[0], settings.epochs)
    return run, run.branches[0]


def kinds(*where):
    return [hint.kind for hint in diagnose(*where)]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *((name, {}) for name in ("xor", "circles", "moons", "spiral", "waves", "digits8")),
        ("digits8", {"dropout": 0.5, "activation": "sigmoid", "epochs": 10}),
        ("digits8", {"loss": "half-squared-error", "softmax_derivative": "diagonal", "epochs": 10}),
        ("circles", {**SGD, "lr": 0.1, "hidden": (8,) * 7, "activation": "relu", "init": "he", "epochs": 60}),
        ("moons", {"loss": "binary-cross-entropy", "hidden": (), "epochs": 20}),
        ("mnist", {"train_size": 5000, "epochs": 1}),
    ],
)
def test_a_healthy_run_learns_and_never_gets_a_hint(name, changes):
    run, branch = trained(name, **changes)
    last, kept = branch.metrics[-1], branch.tip.checkpoints
    assert last.test_loss < 0.02 if name == "waves" else last.test_accuracy > (0.85 if changes else 0.97)
    assert [kind for at in kept[:10] + kept[10::20] + kept[-1:] for kind in kinds(run, branch, at)] == []


def test_a_blow_up_that_stays_finite_is_explained_too():
    run, branch = trained("digits8", lr=30, schedule="constant", epochs=2, activation="leaky-relu")
    assert not branch.tip.diverges
    assert kinds(run, branch)[0] == "blow-up"
    way = explain_divergence(run, branch)
    assert "∞" not in way.text
    assert len(run.branches) == 1
    saved = run.change(branch, way.back_to, settings=way.settings)
    train(run, saved, 10)
    assert saved.metrics[-1].test_accuracy > 0.9


def test_the_way_back_keeps_what_was_learned_before_the_rate_was_raised():
    run, branch = trained("waves", **SGD, lr=0.1, epochs=20)
    good = branch.end
    run.change(branch, branch.tip.checkpoints[-1], settings=branch.tip.plan.settings.changed(lr=5000))
    train(run, branch, 5)
    assert branch.tip.diverges
    way = explain_divergence(run, branch)
    assert good / 2 < way.back_to.step <= good
    assert way.settings.lr <= 0.5
    assert f"step {branch.end + 1}," in way.text
    assert "float32" in way.text


def test_explaining_can_be_cancelled():
    def cancel(_share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        explain_divergence(*trained("waves", **SGD, lr=10, epochs=5), cancel)


def test_huge_first_weights_saturate():
    assert kinds(*trained("digits8", activation="tanh", init="uniform", init_range=50, epochs=0)) == ["saturation"]


def test_zero_weights_under_relu_are_not_blamed_on_the_relu():
    assert kinds(*trained("digits8", init="zeros", epochs=1)) == ["symmetric-weights"]


def test_a_change_of_loss_is_neither_overfitting_nor_a_blow_up():
    run, branch = trained("digits8", loss="mean-squared-error", epochs=6)
    run.change(branch, branch.tip.checkpoints[-1], settings=branch.tip.plan.settings.changed(loss="cross-entropy"))
    train(run, branch, 6)
    assert kinds(run, branch) == []


def test_a_run_without_its_data_has_no_hints():
    run, branch = trained("xor", init="zeros", epochs=0)
    assert kinds(run, branch) == ["symmetric-weights"]
    run.data = None
    assert kinds(run, branch) == []
