"""Options of `train` that are given alone, so that the rest must follow."""

import pytest


@pytest.mark.parametrize("optimizer", ["sgd", "momentum"])
def test_one_sample_a_step_learns_at_the_default_rate(backscope, optimizer):
    words = ("--data", "digits8", "--optimizer", optimizer, "--batch-size", 1, "--epochs", 3, "--json")
    assert backscope("train", *words).objects[-1]["test_accuracy"] > 0.85


def test_a_wide_regression_learns_at_the_default_rate_of_sgd(backscope):
    words = ("--data", "waves", "--optimizer", "sgd", "--hidden", 128, 64, "--activation", "relu", "--init", "he")
    assert backscope("train", *words, "--epochs", 60, "--json").objects[-1]["test_loss"] < 0.1


@pytest.mark.parametrize("loss", ["cross-entropy", "binary-cross-entropy"])
def test_a_cross_entropy_on_quantities_is_refused(backscope, loss):
    outcome = backscope("train", "--data", "waves", "--loss", loss)
    assert (outcome.status, outcome.out) == (1, "") and "use a squared error" in outcome.err


def test_an_output_activation_brings_a_loss_that_fits(backscope):
    words = ("--data", "moons", "--epochs", 2, "--json")
    (*_, alone), (*_, both) = (
        backscope("train", *words, "--output-activation", "sigmoid", *more).objects
        for more in ((), ("--loss", "binary-cross-entropy"))
    )
    assert alone["test_loss"] == both["test_loss"]


def test_one_sigmoid_output_does_not_become_a_softmax_in_mid_run(backscope, tmp_path):
    path = tmp_path / "a.backscope"
    backscope("train", "--data", "moons", "--loss", "binary-cross-entropy", "--epochs", 1, "--out", path)
    outcome = backscope("train", "--resume", path, "--loss", "cross-entropy")
    assert outcome.status == 1 and "start a new run" in outcome.err


def test_training_past_the_horizon_says_what_the_rate_is(backscope):
    said = backscope("train", "--data", "digits8", "--hidden", 4, "--horizon", 1, "--epochs", 2, "--lr", 0.01).out
    assert "holds the rate at 0.0002. --horizon 2" in said
