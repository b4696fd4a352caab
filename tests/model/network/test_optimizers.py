"""Each optimizer against its textbook equations, written out for one parameter."""

import math

import numpy as np
import pytest

from backscope.model.network.optimizers import OPTIMIZERS, UpdateRule


def textbook(name, w, gradients, rate):
    m = v = 0.0
    for t, g in enumerate(gradients, 1):
        if name == "sgd":
            w -= rate * g
        elif name == "momentum":
            v = 0.9 * v + g
            w -= rate * v
        elif name == "rmsprop":
            v = 0.99 * v + 0.01 * g * g
            w -= rate * g / (math.sqrt(v) + 1e-8)
        elif name == "adam":
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
            w -= rate * (m / (1 - 0.9**t)) / (math.sqrt(v / (1 - 0.999**t)) + 1e-8)
    return w


@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize("update_biases", [True, False])
@pytest.mark.parametrize("gradients", [[0.5, -0.2, 0.0, 3.0], [1e-8, 2e-8]])
def test_steps_follow_the_equations(name, update_biases, gradients):
    parameters, moments = np.ones(2), tuple(np.zeros(2) for _ in OPTIMIZERS[name].moments)
    for count, g in enumerate(gradients, 1):
        UpdateRule(0.1, name, moments, count, update_biases).apply(parameters, np.full(2, g), weight_count=1)
    expected = textbook(name, 1.0, gradients, 0.1)
    assert expected != 1
    assert parameters.tolist() == pytest.approx([expected, expected if update_biases else 1], rel=1e-12)
