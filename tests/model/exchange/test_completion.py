import numpy as np
import pytest

from backscope.model import BackscopeError, Network, Trace, evaluate, load, load_data, resume, train
from backscope.model.exchange.completion import questions, trials
from backscope.model.exchange.draft import Answers
from backscope.model.exchange.objects import draft_of


def lists(run):
    layers = run.model.network.layers
    return [layer.weights for layer in layers], [layer.biases for layer in layers]


def test_trials_find_the_choices_that_the_network_was_trained_with():
    source = train("digits8", hidden=[16], activation="relu", input_scale="symmetric", epochs=10, horizon=10)
    draft = draft_of(lists(source))
    assert [question.name for question in questions(draft, Answers())] == ["activation", "input_scale"]
    found = trials(draft, Answers())
    assert len(found) == 6 * 4
    right = next(trial for trial in found if trial.answers == Answers(activation="relu", input_scale="symmetric"))
    assert right.accuracy == evaluate(source).accuracy
    assert found[0].accuracy >= right.accuracy > found[-1].accuracy + 0.2
    assert len(trials(draft, Answers(activation="relu"))) == 4


def test_784_inputs_and_10_logits_read_digits_with_the_usual_standardisation():
    network = Network.from_layers([np.random.default_rng(0).normal(size=(784, 10))], None, ["linear"])
    run = load(network, input_scale="standard")
    signature = run.model.signature
    assert signature.reads_digits and signature.input_shape == (28, 28)
    assert signature.scaling.shift[0] / 255 == pytest.approx(0.1307, abs=1e-4)
    assert 1 / signature.scaling.factor[0] / 255 == pytest.approx(0.3081, abs=1e-4)
    assert "logits" in run.about
    trace = Trace(run.model.network, np.full(784, 0.01), np.eye(10)[3])
    assert trace.objective.loss == "cross-entropy"
    np.testing.assert_allclose(trace.delta[1], trace.output - trace.y)


def test_one_logit_for_two_classes_gets_a_sigmoid_and_can_train_on():
    source = train("moons", loss="binary-cross-entropy", epochs=2)
    run = load(lists(source), "moons", activation="tanh", input_scale=source.model.signature.scaling.name)
    assert run.model.network.architecture.activations == ("tanh", "tanh", "sigmoid")
    assert evaluate(run).loss == pytest.approx(evaluate(source).loss)
    assert evaluate(resume(run, 3)).loss < evaluate(source).loss


def test_without_data_the_output_activation_is_asked_and_may_end_the_list():
    weights = [np.ones((3, 4)), np.ones((4, 5)), np.ones((5, 2))]
    with pytest.raises(BackscopeError, match="its output's activation"):
        load(weights, activation="relu")
    activations = ("relu", "gelu", "sigmoid")
    assert load(weights, activation=activations).model.network.architecture.activations == activations
    with pytest.raises(BackscopeError, match="2 hidden layers, but 4"):
        load(weights, activation=["relu"] * 4, output_activation="linear")
    with pytest.raises(BackscopeError, match="give the data too"):
        load(weights, activation=activations, input_scale="standard")
    with pytest.raises(BackscopeError, match="takes 3 inputs, but 8×8 digits has 64"):
        load(weights, load_data("digits8"), activation="relu", input_scale="raw")
