"""Sharing a ReLU network's scale among its layers so that a lesson does the least harm.

Multiplying a hidden layer's weights and biases by s and dividing the next layer's weights by s changes no output. It
does change the gradient, and so decides which layers a step of plain gradient descent alters most.
"""

from itertools import product

import numpy as np

from backscope.model.data.dataset import Split
from backscope.model.handwriting.lesson import plan_lesson
from backscope.model.network.model import Model
from backscope.model.network.network import Network
from backscope.model.training.metrics import score

_SCALES = (0.25, 0.5, 1.0, 2.0, 4.0)  # powers of two, which floats multiply by exactly
_TRIALS, _LESSONS = 8, 3


def rescaled(network: Network, scales: tuple[float, ...]) -> Network:
    """The same function, with each hidden layer's activations multiplied by its scale."""
    result = network.like(network.parameters.copy())
    for layer, before, after in zip(result.layers, (1, *scales), (*scales, 1), strict=True):
        layer.weights[:] *= after / before
        if layer.biases is not None:
            layer.biases[:] *= after
    return result


def gentlest_scales(model: Model, validation: Split) -> tuple[float, ...]:
    """The scales that leave the least validation loss after a few lessons on samples that the model misreads."""
    start = score(model, validation, "cross-entropy")
    labels = np.asarray(start.labels)
    cases = np.resize(np.argsort(-start.losses)[: _TRIALS * _LESSONS], (_LESSONS, _TRIALS)).T

    def harm(scales: tuple[float, ...]) -> float:
        total = 0.0
        for numbers in cases:
            taught = Model(rescaled(model.network, scales), model.signature)
            for number in numbers:
                taught = plan_lesson(taught, validation.inputs[number], int(labels[number])).model
            total += score(taught, validation, "cross-entropy").loss
        return total

    return min(product(_SCALES, repeat=model.network.depth - 1), key=harm)
