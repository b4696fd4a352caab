"""The forward and the backward pass. Training (float32) and traces (float64) both run these. Rows are samples.

Lists are indexed by layer, as in the course: a[0] is the input, and a[ℓ] belongs to layer ℓ.
"""

from collections.abc import Sequence
from typing import NamedTuple

from backscope.model.arrays import Array, constant
from backscope.model.network.halves import product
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
    live: Array | None
    """As given to `forward`."""


def forward(network: Network, inputs: Array, dropout: Sequence[Array] = (), live: Array | None = None) -> Forward:
    """Carry the inputs to the output. `dropout` is empty, or holds a mask for each hidden layer.

    With `live`, `inputs` holds only those columns, and the others are 0 in every sample. A third of MNIST's pixels
    are blank throughout a batch; they add nothing to a sum and get no gradient, so leaving them out is safe.
    """
    passed = Forward([inputs], [inputs], [None], [inputs], live)
    a = inputs
    for index, layer in enumerate(network.layers):
        z = product(a, layer.weights if index or live is None else layer.weights.take(live, axis=0))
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
        delta = product(deltas[0], network.layers[number].weights.T)  # W⁽ˡ⁺¹⁾ δ⁽ˡ⁺¹⁾
        delta *= network.layers[number - 1].activation.slope(passed.z[number], passed.f[number])  # ⊙ f′(z⁽ˡ⁾)
        if (mask := passed.masks[number]) is not None:
            delta *= mask
        deltas.insert(0, delta)
    return deltas


def fill_gradient(
    gradient: Network, network: Network, passed: Forward, deltas: Sequence[Array], objective: Objective
) -> None:
    """Write ∂E/∂W = a δᵀ and ∂E/∂b = δ, averaged over the batch, and the penalties' slope into `gradient`."""
    count, dtype = len(passed.a[0]), gradient.parameters.dtype
    for slopes, a, delta in zip(gradient.layers, passed.a, deltas, strict=False):
        shares = delta * constant(1 / count, dtype)
        if passed.live is not None and a is passed.a[0]:
            slopes.weights.fill(0)
            slopes.weights[passed.live] = product(a.T, shares)
        else:
            product(a.T, shares, out=slopes.weights)
        if slopes.biases is not None:
            constant(1, dtype, count).dot(shares, out=slopes.biases)
    if objective.penalises:
        gradient.all_weights[:] += objective.penalty_slope(network.all_weights)
