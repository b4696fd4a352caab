"""Every number of a trace by its key: its symbol and its value."""

from functools import cache

import numpy as np

from backscope.model.explain.formula import Formula, Key, Quantity, Symbol
from backscope.model.explain.notation import Notation
from backscope.model.network.network import Network
from backscope.model.network.trace import Trace

_LETTERS = {"z": "z", "delta": "δ", "mask": "M", "power": "p"}


class Quantities:
    def __init__(self, trace: Trace, notation: Notation | None = None) -> None:
        self.trace, self.notation = trace, notation or Notation.of(trace)
        self.slopes, self.arriving = cache(trace.slope), cache(trace.arriving)

    def __call__(
        self, kind: str, layer: int = 0, neuron: int = 0, source: int | None = None, sample: int | None = None
    ) -> Quantity:
        key = Key(kind, layer, neuron, source, sample)
        return Quantity(self.symbol(key), self.value(key), key)

    def shift(self, sample: int) -> float:
        """What softmax takes off every z. It changes no output, so it is 0 unless exp z would be unwieldy."""
        largest = float(self.trace.z[-1][sample].max())
        return largest if abs(largest) > 30 else 0.0

    @np.errstate(all="ignore")
    def powers(self, sample: int) -> np.ndarray:
        return np.exp(self.trace.z[-1][sample] - self.shift(sample))

    def symbol(self, key: Key) -> Formula:
        n, (kind, layer, neuron, source, sample) = self.notation, key
        match kind:
            case "a":
                return n.a(layer, neuron, sample)
            case "y":
                return n.y(neuron, sample)
            case "total":
                return n.of_layer("S", layer, None, sample)
            case "loss":
                return n.loss(sample)
            case "slope":
                return n.slope(layer, neuron, sample)
            case "arriving":
                return n.gradient(n.a(layer, neuron, sample), sample)
            case "parameter" | "updated":
                return n.parameter(layer, source, neuron, "+" if kind == "updated" else "")
            case "gradient":
                return n.gradient(n.parameter(layer, source, neuron), sample)
            case "rate":
                return Symbol("α")
        return n.of_layer(_LETTERS[kind], layer, neuron, sample)

    def value(self, key: Key) -> float:
        trace, (kind, layer, neuron, source, sample) = self.trace, key
        at = (sample or 0, neuron)
        match kind:
            case "a" | "z" | "delta":
                return float(getattr(trace, kind)[layer][at])
            case "parameter":
                return parameter_of(trace.network, key)
            case "y":
                return float(trace.y[at])
            case "mask":
                mask = trace.masks[layer]
                return 1.0 if mask is None else float(mask[at])
            case "power":
                return float(self.powers(at[0])[neuron])
            case "total":
                return float(self.powers(at[0]).sum())
            case "loss":
                return trace.loss if sample is None else float(trace.sample_losses[sample])
            case "slope":
                return float(self.slopes(layer)[at])
            case "arriving":
                return float(self.arriving(layer)[at])
            case "gradient" if sample is None:
                return parameter_of(trace.gradient, key)
            case "gradient":
                return float(trace.delta[layer][at]) * (
                    1 if source is None else float(trace.a[layer - 1][at[0], source])
                )
            case "updated":
                return parameter_of(trace.update.network, key)
            case "rate" if trace.rule:
                return trace.rule.rate
        raise KeyError(key)


def parameter_of(network: Network, key: Key) -> float:
    """The weight or bias at `key`, of a network or of anything laid out like one."""
    layer = network.layer(key.layer)
    if key.source is not None:
        return float(layer.weights[key.source, key.neuron])
    return 0.0 if layer.biases is None else float(layer.biases[key.neuron])
