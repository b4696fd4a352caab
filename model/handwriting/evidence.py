"""Which pixels speak for a class and which against, by integrated gradients."""

from dataclasses import dataclass

import numpy as np

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.network.activations import softmax
from backscope.model.network.model import Model
from backscope.model.network.passes import backward, forward

MEANING = "How much each pixel raises or lowers the log-odds of this class as the ink fades in from a blank picture."
_STAGES = 96


@dataclass(frozen=True)
class Evidence:
    """`values`, shaped like the input, add up to `log_odds − blank_log_odds`, within the integration's small error."""

    values: Array
    log_odds: float
    blank_log_odds: float


def evidence(model: Model, raw: Array, chosen: int, blank: Array | None = None) -> Evidence:
    """The evidence in one sample's raw inputs for class `chosen`. With the mean picture as `blank`, gaps count too.

    The log-odds is z of the class less log Σ exp z of the others: for a softmax output, exactly log(p / (1 − p)).
    """
    signature, network = model.signature, model.network.exact
    if signature.task != "classify" or not 0 <= chosen < len(signature.output_names):
        raise BackscopeError(f"the network has no class number {chosen}")
    end = signature.scaling.apply(model.rows(raw))
    start = signature.scaling.apply(np.zeros_like(end) if blank is None else model.rows(blank))
    shares = np.concatenate([[0, 1], (np.arange(_STAGES) + 0.5) / _STAGES])
    with np.errstate(all="ignore"):
        passed = forward(network, start + shares[:, None] * (end - start))
        log_odds, slope = _log_odds(passed.z[-1], chosen)
        mean_slope = backward(network, passed, slope)[0][2:].mean(axis=0) @ network.layer(1).weights.T
        values = (mean_slope * (end - start)).reshape(signature.input_shape)
    return Evidence(values, float(log_odds[1]), float(log_odds[0]))


def _log_odds(z: Array, chosen: int) -> tuple[Array, Array]:
    """Its value and its slope with respect to z, for each row."""
    if z.shape[1] == 1:  # two classes share the output, which speaks for the second
        sign = 1.0 if chosen else -1.0
        return sign * z[:, 0], np.full_like(z, sign)
    others = np.delete(z, chosen, axis=1)
    return z[:, chosen] - np.logaddexp.reduce(others, axis=1), np.insert(-softmax(others), chosen, 1, axis=1)
