"""The state of each layer: histograms, dead and saturated neurons, and weights as pictures."""

from typing import NamedTuple

import numpy as np

from backscope.model.analysis.probe import Probe
from backscope.model.arrays import Array
from backscope.model.network.model import Model
from backscope.model.network.network import Network

BINS = 41
"""Odd, so that 0 is in the middle of a bin."""
SATURATED_WITHIN = 0.025
"""Of the activation's range, from either end. The slope there is under a tenth of its peak."""
SATURATED_ON = 0.9
"""The share of the samples."""


class Histogram(NamedTuple):
    edges: Array
    counts: Array
    mean: float
    deviation: float
    zeros: int
    """How many values are exactly 0. They are in `counts` too, where a ReLU's would dwarf the rest."""
    overflowed: int
    """How many values are infinite or NaN, and so in no bin."""


def histogram(values: Array, bounds: tuple[float, float] | None = None, bins: int = BINS) -> Histogram:
    """Over `bounds`, which must hold all values; else over a range that does, symmetric if any is negative."""
    finite = values[np.isfinite(values)].astype(float)
    reach = float(np.abs(finite).max(initial=0)) or 1.0
    low, high = bounds or (-reach if finite.min(initial=0) < 0 or not finite.any() else 0, reach)
    reach = max(reach, high)
    unit = finite / reach  # so that no sum of huge values overflows
    places = (unit - low / reach) * (bins / (high / reach - low / reach))
    counts = np.bincount(places.astype(np.intp).clip(0, bins - 1), minlength=bins)
    mean, deviation = (float(unit.mean()) * reach, float(unit.std()) * reach) if len(unit) else (np.nan, np.nan)
    share = np.linspace(0, 1, bins + 1)
    edges = low * (1 - share) + high * share
    return Histogram(edges, counts, mean, deviation, int((finite == 0).sum()), values.size - finite.size)


def weight_histograms(network: Network) -> list[Histogram]:
    """For layers 1 to L, without the biases."""
    return [histogram(layer.weights) for layer in network.layers]


def activation_histograms(seen: Probe) -> list[Histogram]:
    """For layers 1 to L, over all neurons and the probe's samples."""
    layers = seen.model.network.layers
    return [histogram(a, layer.activation.bounds) for layer, a in zip(layers, seen.passed.a[1:], strict=True)]


class Health(NamedTuple):
    """A hidden layer's neurons. One that the user has switched off is neither dead nor saturated."""

    dead: Array
    """Whether its slope is 0 on every sample, so that no gradient reaches its weights."""
    saturated: Array
    """Whether it is at an end of its range on nearly every sample."""
    responsive: Array
    """The share of the samples on which it is neither flat nor at an end of its range."""


def neuron_health(seen: Probe) -> list[Health]:
    """For layers 1 to L − 1. Probe the training split: that is what a neuron could still learn from."""
    healths = []
    for layer, z, f in zip(seen.model.network.layers[:-1], seen.passed.z[1:], seen.passed.f[1:], strict=False):
        none = np.zeros(z.shape[1], bool)
        on = ~none if layer.switched_on is None else layer.switched_on > 0
        if layer.activation.bounds:
            low, high = layer.activation.bounds
            margin = SATURATED_WITHIN * (high - low)
            responsive = ((f > low + margin) & (f < high - margin)).mean(axis=0)
            healths.append(Health(none, on & (responsive <= 1 - SATURATED_ON), responsive))
        else:
            with np.errstate(all="ignore"):
                responsive = (~(np.abs(layer.activation.slope(z, f)) < 1e-6)).mean(axis=0)
            healths.append(Health(on & (responsive == 0), none, responsive))
    return healths


class WeightPictures(NamedTuple):
    pictures: Array
    """[neuron][row][column]: the weight from each pixel."""
    reach: float
    """A colour range of ± this suits them all. It clips the largest thousandth, which would wash the rest out."""


def weight_pictures(model: Model, minus: Model | None = None) -> WeightPictures | None:
    """The first layer's weights, or None if the inputs are not pictures.

    `minus` is the same network earlier. Taking it away shows what was learned, without the random start's noise.
    """
    if not model.signature.is_picture:
        return None
    weights = model.network.layer(1).weights
    if minus:
        weights = weights - minus.network.layer(1).weights
    sizes = np.abs(weights)
    reach = float(np.quantile(sizes, 0.999)) or float(sizes.max()) or 1.0
    return WeightPictures(weights.T.reshape(-1, *model.signature.input_shape), reach)
