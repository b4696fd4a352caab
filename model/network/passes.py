"""The forward and the backward pass. Training (float32) and traces (float64) both run these. Rows are samples.

Lists are indexed by layer, as in the course: a[0] is the input, and a[ℓ] belongs to layer ℓ.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from backscope.model.arrays import Array
from backscope.model.network.losses import Objective
from backscope.model.network.network import Network


class Forward(NamedTuple):
    z: list[Array]
    """z[0] is the input."""
    f: list[Array]
    """f(z), before any mask."""
    masks: list[Array | None]
    """What f(z) is multiplied by: 0 for a dropped or switched-off neuron, 1 / (1 − p) for one that dropout keeps."""
    a: list[Array]


def forward(network: Network, inputs: Array, dropout: Sequence[Array] = ()) -> Forward:
    """Carry the inputs to the output. `dropout` is empty, or holds a mask for each hidden layer."""
    passed = Forward([inputs], [inputs], [None], [inputs])
    a = inputs
    for index, layer in enumerate(network.layers):
        z = a @ layer.weights
        if layer.biases is not None:
            z += layer.biases
        f = layer.activation.apply(z)
        mask = layer.switched_on
        if index < len(dropout):
            mask = dropout[index] if mask is None else dropout[index] * mask
        a = f if mask is None else f * mask
        passed.z.append(z)
        passed.f.append(f)
        passed.masks.append(mask)
        passed.a.append(a)
    return passed


def backward(network: Network, passed: Forward, output_delta: Array) -> list[Array]:
    """Carry δ⁽ᴸ⁾ back. Returns each sample's own δ for layers 1 to L, so δ⁽ˡ⁾ is at index ℓ − 1."""
    deltas = [output_delta]
    for number in range(len(network.layers) - 1, 0, -1):
        delta = deltas[0] @ network.layers[number].weights.T  # W⁽ˡ⁺¹⁾ δ⁽ˡ⁺¹⁾
        delta *= network.layers[number - 1].activation.slope(passed.z[number], passed.f[number])  # ⊙ f′(z⁽ˡ⁾)
        if (mask := passed.masks[number]) is not None:
            delta *= mask
        deltas.insert(0, delta)
    return deltas


def fill_gradient(
    gradient: Network, network: Network, passed: Forward, deltas: Sequence[Array], objective: Objective
) -> None:
    """Write ∂E/∂W = a δᵀ and ∂E/∂b = δ, averaged over the batch, and the penalties' slope into `gradient`."""
    share = 1 / len(passed.a[0])
    for slopes, a, delta in zip(gradient.layers, passed.a, deltas, strict=False):
        mean_part = delta * share
        np.matmul(a.T, mean_part, out=slopes.weights)
        if slopes.biases is not None:
            np.add.reduce(mean_part, axis=0, out=slopes.biases)
    if objective.penalises:
        gradient.all_weights[:] += objective.penalty_slope(network.all_weights)
