"""The optimizers. They see only flat arrays, and work in place so that a step allocates nothing."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from backscope.model.arrays import Array
from backscope.model.network.halves import in_halves

MOMENTUM = 0.9
"""μ of momentum, and β₁ of Adam."""
RMSPROP_DECAY = 0.99
ADAM_DECAY = 0.999
"""β₂ of Adam."""
EPSILON = 1e-8
_LARGE = 500_000  # values of moments, from which a second core helps
_AT_ONCE = 56_000  # so that an optimizer's passes over the parameters stay in the processor's cache


@dataclass(frozen=True)
class Optimizer:
    title: str
    usual_rate: float
    moments: tuple[str, ...]
    """The symbols of the running averages that it keeps for each parameter."""
    step: Callable[[Array, Sequence[Array], float, int], None]
    """Given (g, moments, α, t): advance the moments, and turn g into the amount to subtract from the parameters."""


def _sgd(g: Array, _moments: Sequence[Array], rate: float, _t: int) -> None:
    g *= rate


def _momentum(g: Array, moments: Sequence[Array], rate: float, _t: int) -> None:
    (v,) = moments
    v *= MOMENTUM  # v ← μ v + g
    v += g
    np.multiply(v, rate, out=g)


def _rmsprop(g: Array, moments: Sequence[Array], rate: float, _t: int) -> None:
    (v,) = moments
    v *= RMSPROP_DECAY  # v ← ρ v + (1 − ρ) g²
    v += (1 - RMSPROP_DECAY) * g * g
    g *= rate  # α g / (√v + ε)
    g /= np.sqrt(v) + EPSILON


def _adam(g: Array, moments: Sequence[Array], rate: float, t: int) -> None:
    m, v = moments
    g *= 1 - MOMENTUM  # m ← β₁ m + (1 − β₁) g
    m *= MOMENTUM
    m += g
    g *= g  # v ← β₂ v + (1 − β₂) g²
    g *= (1 - ADAM_DECAY) / (1 - MOMENTUM) ** 2
    v *= ADAM_DECAY
    v += g
    # α m̂ / (√v̂ + ε), with the corrections m̂ = m / (1 − β₁ᵗ) and v̂ = v / (1 − β₂ᵗ) moved into the scalars.
    root = (1 - ADAM_DECAY**t) ** 0.5
    np.sqrt(v, out=g)
    g += EPSILON * root
    np.divide(m, g, out=g)
    g *= rate * root / (1 - MOMENTUM**t)


OPTIMIZERS = {
    "sgd": Optimizer("SGD", 0.3, (), _sgd),
    "momentum": Optimizer("Momentum", 0.05, ("v",), _momentum),
    "rmsprop": Optimizer("RMSProp", 0.002, ("v",), _rmsprop),
    "adam": Optimizer("Adam", 0.005, ("m", "v"), _adam),
}


@dataclass(frozen=True, slots=True)
class UpdateRule:
    """Everything that one update needs besides the parameters and their gradient."""

    rate: float
    optimizer: str = "sgd"
    moments: tuple[Array, ...] = ()
    count: int = 1
    """t: 1 for this optimizer's first update."""
    update_biases: bool = True

    def apply(self, parameters: Array, gradient: Array, weight_count: int) -> None:
        """Update `parameters` (weights first, then biases) and the moments in place. `gradient` is used up."""
        Updater(self, parameters, gradient, weight_count).update(self.rate, self.count)


class Updater:
    """Updates the same arrays again and again, as `UpdateRule.apply` does once."""

    def __init__(self, rule: UpdateRule, parameters: Array, gradient: Array, weight_count: int) -> None:
        count = len(parameters) if rule.update_biases else weight_count
        self._step = OPTIMIZERS[rule.optimizer].step
        self._is_large = count * len(rule.moments) > _LARGE
        pieces = 2 * math.ceil(count / _AT_ONCE / 2) if self._is_large else math.ceil(count / _AT_ONCE)
        length = 16 * math.ceil(count / pieces / 16)  # each starts on a cache line
        parts = [slice(at, min(at + length, count)) for at in range(0, count, length)]
        self._pieces = [(parameters[p], gradient[p], [moment[p] for moment in rule.moments]) for p in parts]

    def update(self, rate: float, t: int) -> None:
        if self._is_large:
            in_halves(lambda half: self._update(self._pieces[half], rate, t), len(self._pieces), edge=1)
        else:
            self._update(self._pieces, rate, t)

    def _update(self, pieces: list[tuple[Array, Array, list[Array]]], rate: float, t: int) -> None:
        for values, change, moments in pieces:
            self._step(change, moments, rate, t)
            values -= change
