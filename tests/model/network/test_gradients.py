"""Backpropagation against oracles that share no code with it."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from backscope.model.errors import BackscopeError
from backscope.model.network.activations import ACTIVATIONS, HIDDEN_ACTIVATIONS
from backscope.model.network.losses import LOSSES, Objective
from backscope.model.network.network import Architecture, Network
from backscope.model.network.trace import EdgeQuantity, Trace

FITTING = [(output, loss) for output in ACTIVATIONS for loss in LOSSES if LOSSES[loss].needs in (None, output)]
seeds = st.integers(0, 2**32 - 1)


def finite_differences(loss_of, values, step=1e-6):
    nudges = np.eye(values.size).reshape(-1, *values.shape) * step
    return np.reshape([(loss_of(values + n) - loss_of(values - n)) / (2 * step) for n in nudges], values.shape)


@pytest.mark.parametrize("hidden", HIDDEN_ACTIVATIONS)
@pytest.mark.parametrize(("output", "loss"), FITTING)
@settings(max_examples=4)
@given(st.lists(st.integers(1, 4), min_size=2, max_size=5), st.integers(1, 3), st.booleans(), st.booleans(), seeds)
def test_exact_gradients_agree_with_finite_differences(hidden, output, loss, sizes, samples, penalised, masked, seed):
    rng, depth = np.random.default_rng(seed), len(sizes) - 1
    biases = tuple(rng.random(depth) < 0.6)
    off = ((1, 0),) if masked and depth > 1 and sizes[1] > 1 else ()
    architecture = Architecture(tuple(sizes), (hidden,) * (depth - 1) + (output,), biases, off)
    network = Network(architecture, rng.normal(0, 0.8, architecture.parameter_count))
    dropout = [(rng.random((samples, size)) < 0.8) / 0.8 for size in sizes[1:-1]] if masked else ()
    objective = Objective(loss, l1=0.01 * penalised, l2=0.1 * penalised)
    inputs, targets = rng.normal(size=(samples, sizes[0])), rng.random((samples, sizes[-1]))
    trace = Trace(network, inputs, targets, objective, dropout=dropout)
    assume(all(np.abs(z[z != 0]).min(initial=1) > 1e-4 for z in trace.z[1:]))
    assume(
        all(
            z.all() or not layer.activation.kinked or layer.biases is None
            for z, layer in zip(trace.z[1:], network.layers, strict=True)
        )
    )

    by_weight = finite_differences(lambda values: trace.varied(network=network.like(values)).loss, network.parameters)
    by_input = finite_differences(lambda values: trace.varied(inputs=values).loss, inputs)
    assert np.allclose(trace.gradient.parameters, by_weight, rtol=1e-5, atol=1e-6)
    assert np.allclose(trace.delta[0] / samples, by_input, rtol=1e-5, atol=1e-6)


@given(seeds)
def test_the_diagonal_rule_gives_the_classic_matrix_equations(seed):
    rng = np.random.default_rng(seed)
    w01, w12, l0, y = rng.normal(size=(5, 4)), rng.normal(size=(4, 3)), rng.normal(size=5), np.eye(3)[1]
    l1 = np.tanh(l0 @ w01)
    l2 = np.exp(l1 @ w12) / np.exp(l1 @ w12).sum()
    d_s, d_t = np.diag(l2 * (1 - l2)), np.diag(1 - l1**2)

    network = Network.from_layers([w01, w12], None, ["tanh", "softmax"])
    trace = Trace(network, l0, y, Objective("half-squared-error", "diagonal"))
    assert trace.loss == pytest.approx(0.5 * ((l2 - y) ** 2).sum())
    assert np.allclose(trace.gradient.layer(2).weights, np.outer(l1, (l2 - y) @ d_s))
    assert np.allclose(trace.gradient.layer(1).weights, np.outer(l0, (l2 - y) @ d_s @ w12.T @ d_t))


def test_what_the_edges_carry_adds_up_into_the_nodes():
    rng = np.random.default_rng(0)
    weights = [rng.normal(size=(3, 4)), rng.normal(size=(4, 2))]
    network = Network.from_layers(weights, [rng.normal(size=4), None], ["tanh", "softmax"])
    trace = Trace(network, rng.normal(size=(2, 3)), np.eye(2))
    assert np.allclose(trace.edges(EdgeQuantity.SIGNAL, 1, 1).sum(axis=0) + network.layer(1).biases, trace.z[1][1])
    assert np.allclose(trace.edges(EdgeQuantity.ERROR, 2, 1).sum(axis=1) * trace.slope(1)[1], trace.delta[1][1])
    each = [trace.edges(EdgeQuantity.GRADIENT, 1, sample) for sample in (0, 1)]
    assert np.allclose(np.mean(each, axis=0), trace.gradient.layer(1).weights)
    assert trace.gradient_size(1, 0) == pytest.approx(np.linalg.norm(each[0]))


@pytest.mark.parametrize(("output", "loss"), [("softmax", "cross-entropy"), ("sigmoid", "binary-cross-entropy")])
def test_cross_entropies_stay_finite_when_the_answer_is_utterly_wrong(output, loss):
    trace = Trace(Network.from_layers([[[2000.0, -2000.0]]], None, [output]), [1], [0, 1], Objective(loss))
    assert trace.loss == pytest.approx(4000)
    assert trace.delta[1].tolist() == [[1, -1]]


@pytest.mark.parametrize(
    ("output", "objective", "reason"),
    [
        ("sigmoid", Objective("cross-entropy"), "needs a softmax output"),
        ("relu", Objective("binary-cross-entropy"), "needs a sigmoid output"),
        ("softmax", Objective("cross-entropy", "diagonal"), "squared error"),
    ],
)
def test_a_loss_that_does_not_fit_is_refused_with_the_reason(output, objective, reason):
    with pytest.raises(BackscopeError, match=reason):
        Trace(Network.from_layers([[[1, 2]]], None, [output]), [1], [0, 1], objective)


def test_a_trace_does_not_change_with_the_arrays_that_it_was_given():
    inputs, network = np.ones(1), Network.from_layers([[[2.0]]], None, ["linear"])
    trace = Trace(network, inputs, [0])
    inputs[:] = network.parameters[:] = 9
    assert (trace.output.item(), trace.gradient.parameters.item()) == (2, 4)
    with pytest.raises(ValueError, match="read-only"):
        trace.a[1][0, 0] = 0
