"""How each number of a trace comes from the ones before it. The inspector and worked problems both show these."""

from collections.abc import Callable

import numpy as np

from backscope.model.explain.formula import (
    HALF,
    ONE,
    TWO,
    Call,
    Equation,
    Formula,
    Fraction,
    Key,
    Minus,
    Number,
    Power,
    Product,
    Quantity,
    Row,
    Series,
    Sum,
    Symbol,
    Valued,
    difference,
    over,
)
from backscope.model.explain.notation import Notation
from backscope.model.explain.quantities import Quantities
from backscope.model.network.losses import LOSSES
from backscope.model.network.trace import Trace

KINDS = {
    "z": "weighted sum",
    "power": "softmax: exponential",
    "total": "softmax: sum of the exponentials",
    "a": "activation",
    "loss": "loss",
    "arriving": "error arriving",
    "slope": "slope of the activation",
    "delta": "δ",
    "gradient": "gradient",
    "updated": "update",
}
"""What is worked out, with its title. The kinds "parameter", "y", "mask" and "rate" are given, as are the inputs."""


def _binary_term(a: Formula, y: Formula) -> Formula:
    return Minus(Sum(Product(y, Call("ln", a)), Product(difference(ONE, y), Call("ln", difference(ONE, a)))))


def _binary_slope(a: Formula, y: Formula, _count: Formula) -> Formula:
    return Fraction(difference(a, y), Product(a, difference(ONE, a)))


LOSS_TERMS: dict[str, Callable[[Formula, Formula, Formula], Formula]] = {
    "half-squared-error": lambda a, y, count: Product(HALF, Power(difference(a, y), TWO)),
    "mean-squared-error": lambda a, y, count: Fraction(Power(difference(a, y), TWO), count),
    "cross-entropy": lambda a, y, count: Minus(Product(y, Call("ln", a))),
    "binary-cross-entropy": lambda a, y, count: _binary_term(a, y),
}
"""One output's part of a sample's loss, given a, y and the number of outputs."""
LOSS_SLOPES: dict[str, Callable[[Formula, Formula, Formula], Formula]] = {
    "half-squared-error": lambda a, y, count: difference(a, y),
    "mean-squared-error": lambda a, y, count: Fraction(Product(TWO, difference(a, y)), count),
    "cross-entropy": lambda a, y, count: Minus(Fraction(y, a)),
    "binary-cross-entropy": _binary_slope,
}


def worked(result: Quantity, expression: Formula) -> Formula:
    """The whole line: the symbol, how it is found, the same in numbers, and the value."""
    return Equation(result, expression, Valued(expression), Valued(result))


class Workings:
    def __init__(self, trace: Trace, notation: Notation | None = None) -> None:
        self.trace = trace
        self.q = Quantities(trace, notation)
        self.notation = self.q.notation
        self.outputs = Number(trace.network.sizes[-1])

    def activation(self, layer: int) -> str:
        return self.trace.network.architecture.activations[layer - 1]

    def label(self, layer: int, neuron: int) -> str:
        return self.notation.label(layer, neuron, self.trace.network.sizes[-1])

    def is_fused(self, layer: int) -> bool:
        """Whether the layer's f′ cancels against the loss's slope, so that δ comes straight from a and y."""
        return layer == self.trace.depth and LOSSES[self.trace.objective.loss].needs is not None

    def is_coupled(self, layer: int) -> bool:
        """Whether δ goes through the softmax's full derivative."""
        exact = self.trace.objective.softmax_derivative == "exact"
        return self.activation(layer) == "softmax" and exact and not self.is_fused(layer)

    def line(self, key: Key) -> Formula:
        return worked(self.q(*key), self.expression(key))

    @np.errstate(all="ignore")
    def expression(self, key: Key) -> Formula:
        """The arithmetic that gives the number at `key`. That of "updated" is plain gradient descent."""
        q, (kind, layer, neuron, source, sample) = self.q, key
        i = sample or 0

        def own(other: str) -> Quantity:
            return q(other, layer, neuron, None, i)

        match kind:
            case "z":
                return Sum(self.incoming(layer, neuron, i), self.bias(layer, neuron))
            case "power":
                return Call("exp", difference(own("z"), Number(q.shift(i))) if q.shift(i) else own("z"))
            case "total":
                return Series(q.powers(i), lambda k: q("power", layer, k, None, i))
            case "a" if self.activation(layer) == "softmax":
                return Fraction(own("power"), q("total", layer, 0, None, i))
            case "a":
                return Product(self.mask(layer, neuron, i), Call(self.activation(layer), own("z")))
            case "loss":
                return self._batch_loss() if sample is None else self.loss_terms(sample)
            case "arriving" if layer == self.trace.depth:
                return LOSS_SLOPES[self.trace.objective.loss](own("a"), own("y"), self.outputs)
            case "arriving":
                return self.outgoing(layer, neuron, i)
            case "slope":
                return self._slope(layer, neuron, i)
            case "delta" if self.is_fused(layer):
                total = float(self.trace.y[i].sum()) if self.activation(layer) == "softmax" else 1
                scale = None if abs(total - 1) < 1e-12 else Quantity(Row(over("j"), self.notation.y("j", i)), total)
                return difference(Product(own("a"), scale), own("y"))
            case "delta" if self.is_coupled(layer):
                return self.through_softmax(neuron, i)
            case "delta":
                return Product(self.mask(layer, neuron, i), own("slope"), own("arriving"))
            case "gradient" if sample is not None:
                return Product(None if source is None else q("a", layer - 1, source, None, i), own("delta"))
            case "gradient":
                return Sum(self._mean(self.sample_gradients(key)), *self.penalty_slopes(key))
            case "updated":
                return difference(q("parameter", *key[1:]), Product(q("rate"), q("gradient", *key[1:])))
        raise KeyError(key)

    def bias(self, layer: int, neuron: int) -> Quantity | None:
        return None if self.trace.network.layer(layer).biases is None else self.q("parameter", layer, neuron)

    def mask(self, layer: int, neuron: int, sample: int) -> Quantity | None:
        """What dropout or switching off multiplies the neuron by, unless that is 1."""
        mask = self.q("mask", layer, neuron, None, sample)
        return None if mask.value == 1 else mask

    def incoming(self, layer: int, neuron: int, sample: int) -> Series:
        """w·a from each neuron of the layer before."""
        q, weights = self.q, self.trace.network.layer(layer).weights
        return Series(
            weights[:, neuron] * self.trace.a[layer - 1][sample],
            lambda j: Product(q("parameter", layer, neuron, j), q("a", layer - 1, j, None, sample)),
        )

    def outgoing(self, layer: int, neuron: int, sample: int) -> Series:
        """w·δ from each neuron of the layer after."""
        q, weights = self.q, self.trace.network.layer(layer + 1).weights
        return Series(
            weights[neuron] * self.trace.delta[layer + 1][sample],
            lambda k: Product(q("parameter", layer + 1, k, neuron), q("delta", layer + 1, k, None, sample)),
        )

    def through_softmax(self, neuron: int, sample: int) -> Series:
        """∂aⱼ/∂zₖ · ∂E/∂aⱼ for each output j. The diagonal rule keeps only j = k."""
        q, last, s = self.q, self.trace.depth, self.trace.output[sample]

        def term(j: int) -> Formula:
            own, other, error = (
                q(kind, last, k, None, sample) for kind, k in (("a", neuron), ("a", j), ("arriving", j))
            )
            return Product(own, difference(ONE, own), error) if j == neuron else Minus(Product(other, own, error))

        return Series(s * ((np.arange(len(s)) == neuron) - s[neuron]) * q.arriving(last)[sample], term)

    def loss_terms(self, sample: int) -> Series:
        trace, q, name = self.trace, self.q, self.trace.objective.loss
        z, a, y = trace.z[-1][sample], trace.output[sample], trace.y[sample]
        if name == "cross-entropy":
            shifted = z - z.max()
            values = y * (np.log(np.exp(shifted).sum()) - shifted)
        else:  # each output taken as a sample of its own
            values = LOSSES[name].value(z[:, None], a[:, None], y[:, None])
            values = values / len(y) if name == "mean-squared-error" else values
        last = trace.depth
        return Series(
            values,
            lambda k: LOSS_TERMS[name](q("a", last, k, None, sample), q("y", last, k, None, sample), self.outputs),
        )

    def sample_losses(self) -> Series:
        return Series(self.trace.sample_losses, lambda i: self.q("loss", sample=i))

    def sample_gradients(self, key: Key) -> Series:
        """a·δ of each sample."""
        before = 1 if key.source is None else self.trace.a[key.layer - 1][:, key.source]
        values = before * self.trace.delta[key.layer][:, key.neuron]
        return Series(values, lambda i: self.expression(key._replace(kind="gradient", sample=i)))

    def penalty_slopes(self, key: Key) -> list[Formula]:
        if key.source is None:
            return []
        w, objective = self.q("parameter", key.layer, key.neuron, key.source), self.trace.objective
        parts = (("1", objective.l1, Call("sign", w)), ("2", objective.l2, w))
        return [Product(Quantity(Symbol("λ", name), size), slope) for name, size, slope in parts if size]

    def _mean(self, series: Series) -> Formula:
        return series if len(series.values) == 1 else Product(Fraction(ONE, Number(len(series.values))), series)

    def _batch_loss(self) -> Formula:
        objective, weights, w = self.trace.objective, self.trace.network.all_weights, Symbol("w")
        parts = [self.loss_terms(0) if self.trace.sample_count == 1 else self._mean(self.sample_losses())]
        if objective.l1:
            sizes = Quantity(Row(over(""), "|", w, "|"), float(np.abs(weights).sum()))
            parts.append(Product(Quantity(Symbol("λ", "1"), objective.l1), sizes))
        if objective.l2:
            squares = Quantity(Row(over(""), Power(w, TWO)), float(weights @ weights))
            parts.append(Product(HALF, Quantity(Symbol("λ", "2"), objective.l2), squares))
        return Sum(*parts)

    def _slope(self, layer: int, neuron: int, sample: int) -> Formula:
        name, z = self.activation(layer), self.q("z", layer, neuron, None, sample)
        a = Call(name, z) if self.mask(layer, neuron, sample) else self.q("a", layer, neuron, None, sample)
        if name == "tanh":
            return difference(ONE, Power(a, TWO))
        if name in ("sigmoid", "softmax"):
            return Product(a, difference(ONE, a))
        return Call(name, z, derivative=True)
