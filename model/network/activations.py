"""The activations. Each stands beside its derivative. Rows are samples."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from backscope.model.arrays import Array, constant, row_sums

LEAK = 0.01
"""The slope of the leaky ReLU below zero."""


@dataclass(frozen=True)
class Activation:
    title: str
    apply: Callable[[Array], Array]
    """a = f(z)"""
    slope: Callable[[Array, Array], Array]
    """f′(z), given z and a. For softmax it is only the diagonal of the derivative."""
    bounds: tuple[float, float] | None = None
    """The interval that a stays in, if there is one."""
    kinked: bool = False
    """Whether f has no derivative at z = 0. The slope on the left is used there."""


def sigmoid(z: Array) -> Array:
    small = np.exp(-np.abs(z))  # never overflows, and keeps the digits of a tiny result
    return np.where(z >= 0, 1, small) / (1 + small)


def softmax(z: Array) -> Array:
    largest = np.maximum.reduce(z.T.copy()).T[..., None]  # numpy is slow along short rows
    powers = np.exp(z - largest)
    powers /= row_sums(powers)
    return powers


def _normal_cdf(z: Array) -> Array:
    from scipy.special import ndtr

    return ndtr(z)


def _gelu_slope(z: Array, _a: Array) -> Array:
    return _normal_cdf(z) + z * np.exp(-0.5 * z * z) * (2 * np.pi) ** -0.5


ACTIVATIONS = {
    "relu": Activation(
        "ReLU",
        lambda z: np.maximum(z, constant(0, z.dtype)),
        lambda z, a: np.sign(a),
        kinked=True,
    ),
    "leaky-relu": Activation(
        "leaky ReLU", lambda z: np.maximum(z, LEAK * z), lambda z, a: np.maximum(z > 0, z.dtype.type(LEAK)), kinked=True
    ),
    "tanh": Activation("tanh", np.tanh, lambda z, a: 1 - a * a, bounds=(-1, 1)),
    "sigmoid": Activation("sigmoid", sigmoid, lambda z, a: a * (1 - a), bounds=(0, 1)),
    "gelu": Activation("GELU", lambda z: z * _normal_cdf(z), _gelu_slope),
    "linear": Activation("linear", lambda z: z, lambda z, a: np.ones_like(z)),
    "softmax": Activation("softmax", softmax, lambda z, a: a * (1 - a), bounds=(0, 1)),
}
HIDDEN_ACTIVATIONS = tuple(name for name in ACTIVATIONS if name != "softmax")
