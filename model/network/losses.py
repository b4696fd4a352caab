"""The losses, and the objective that pairs one with its penalties. Rows are samples."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from backscope.model.arrays import Array, row_sums
from backscope.model.errors import BackscopeError
from backscope.model.network.activations import ACTIVATIONS

SOFTMAX_DERIVATIVES = ("exact", "diagonal")


@dataclass(frozen=True)
class Loss:
    title: str
    value: Callable[[Array, Array, Array], Array]
    """Each sample's E, given z, a and y."""
    slope: Callable[[Array, Array], Array]
    """∂E/∂a, given a and y."""
    needs: str | None = None
    """The only output activation that this loss fits, if there is one. Its derivative then cancels: δ = a − y."""


def _cross_entropy(z: Array, _a: Array, y: Array) -> Array:
    shifted = z - z.max(axis=1, keepdims=True)
    return (y * (np.log(np.exp(shifted).sum(axis=1, keepdims=True)) - shifted)).sum(axis=1)


def _binary_cross_entropy(z: Array, _a: Array, y: Array) -> Array:
    return (y * np.logaddexp(0, -z) + (1 - y) * np.logaddexp(0, z)).sum(axis=1)


def _ratio(above: Array, below: Array) -> Array:
    """above / below, where a term that the loss does not have (0 / 0) counts as 0."""
    with np.errstate(divide="ignore", over="ignore"):
        return np.divide(above, below, out=np.zeros_like(below), where=above != 0)


LOSSES = {
    "cross-entropy": Loss("cross-entropy", _cross_entropy, lambda a, y: -_ratio(y, a), needs="softmax"),
    "binary-cross-entropy": Loss(
        "binary cross-entropy", _binary_cross_entropy, lambda a, y: _ratio(1 - y, 1 - a) - _ratio(y, a), needs="sigmoid"
    ),
    "half-squared-error": Loss(
        "half squared error", lambda z, a, y: 0.5 * ((a - y) ** 2).sum(axis=1), lambda a, y: a - y
    ),
    "mean-squared-error": Loss(
        "mean squared error", lambda z, a, y: ((a - y) ** 2).mean(axis=1), lambda a, y: (a - y) * (2 / a.shape[1])
    ),
}


def usual_loss(output_activation: str) -> str:
    """The loss that usually goes with an output activation."""
    return next((name for name, loss in LOSSES.items() if loss.needs == output_activation), "mean-squared-error")


@dataclass(frozen=True)
class Objective:
    """What training makes small: the mean loss, plus l1·Σ|w| + ½·l2·Σw² over the weights (not the biases)."""

    loss: str
    softmax_derivative: str = "exact"
    l1: float = 0.0
    l2: float = 0.0

    def require_fit(self, output_activation: str) -> None:
        """Refuse, with the reason, a loss or a derivative that does not fit the output's activation."""
        if self.loss not in LOSSES:
            raise BackscopeError(f"unknown loss {self.loss!r}; choose from {', '.join(LOSSES)}")
        if self.softmax_derivative not in SOFTMAX_DERIVATIVES:
            raise BackscopeError(f"unknown softmax derivative {self.softmax_derivative!r}; choose exact or diagonal")
        needs = LOSSES[self.loss].needs
        if needs not in (None, output_activation):
            raise BackscopeError(
                f"{self.loss} reads the outputs as probabilities, so it needs a {needs} output, not {output_activation}"
            )
        if self.softmax_derivative == "diagonal" and (needs or output_activation != "softmax"):
            raise BackscopeError("the diagonal softmax derivative is only for a softmax output under a squared error")

    def output_delta(self, activation: str, z: Array, a: Array, y: Array, one_hot: bool = False) -> Array:
        """δ⁽ᴸ⁾ = ∂E/∂z of each sample. `one_hot` says that each sample's targets are known to add up to 1."""
        loss = LOSSES[self.loss]
        if loss.needs:
            return a * row_sums(y) - y if loss.needs == "softmax" and not one_hot else a - y
        slope = loss.slope(a, y)
        if activation == "softmax" and self.softmax_derivative == "exact":
            return a * (slope - (a * slope).sum(axis=1, keepdims=True))  # (diag(s) − s sᵀ) ∂E/∂s
        return ACTIVATIONS[activation].slope(z, a) * slope

    @property
    def penalises(self) -> bool:
        return bool(self.l1 or self.l2)

    def penalty(self, weights: Array) -> float:
        if not self.penalises:
            return 0.0
        return float(self.l1 * np.abs(weights).sum() + 0.5 * self.l2 * np.vdot(weights, weights))

    def penalty_slope(self, weights: Array) -> Array:
        return self.l1 * np.sign(weights) + self.l2 * weights if self.l1 else self.l2 * weights
