"""Backpropagation beside a finite difference, and the diagonal rule beside both."""

from dataclasses import dataclass

import numpy as np

from backscope.model.arrays import Array
from backscope.model.explain.edge import sums_moved
from backscope.model.explain.formula import (
    TWO,
    Equation,
    Formula,
    Fraction,
    Key,
    Minus,
    Number,
    Product,
    Quantity,
    Row,
    Series,
    Sum,
    Symbol,
    Valued,
    Words,
    difference,
    partial,
)
from backscope.model.explain.neuron import DIAGONAL, under_rule
from backscope.model.explain.notation import Notation
from backscope.model.explain.parts import Curve, Line, Note, Phase, Section, Table, Terms, section
from backscope.model.explain.quantities import parameter_of
from backscope.model.explain.workings import Workings
from backscope.model.network.losses import LOSSES
from backscope.model.network.passes import forward
from backscope.model.network.trace import Trace
from backscope.model.numbers import figures

STEP = 1e-5


@dataclass(frozen=True)
class GradientCheck:
    numerical: float
    agrees: bool
    at_kink: bool
    section: Section


class _Nudged:
    """The loss of a trace's samples, by real forward passes with one parameter changed."""

    def __init__(self, trace: Trace, key: Key) -> None:
        self.trace, self.key = trace, key
        self.index = trace.network.index_of(key.layer, key.source, key.neuron)
        self.network = trace.network.like(trace.network.parameters.copy())
        self.value = float(self.network.parameters[self.index])
        self.step = STEP * max(1.0, abs(self.value))

    def at(self, value: float) -> tuple[float, Array]:
        """The loss, and which side of each kink the pass is on."""
        trace, objective = self.trace, self.trace.objective
        self.network.parameters[self.index] = value
        passed = forward(self.network, trace.a[0], trace.dropout)
        loss = float(LOSSES[objective.loss].value(passed.z[-1], passed.a[-1], trace.y).mean())
        sides = [np.array([value > 0 and bool(objective.l1) and self.key.source is not None])]
        for layer, z, mask in zip(self.network.layers, passed.z[1:], passed.masks[1:], strict=True):
            if layer.activation.kinked:
                sides.append(((z if mask is None else z * mask) > 0).ravel())
        return loss + objective.penalty(self.network.all_weights), np.concatenate(sides)

    def difference(self) -> tuple[float, float, float, bool]:
        """The central difference, the losses above and below, and whether a kink lies between them."""
        (above, right), (below, left) = self.at(self.value + self.step), self.at(self.value - self.step)
        return (above - below) / (2 * self.step), above, below, bool((left != right).any())


@np.errstate(all="ignore")
def check_gradient(
    trace: Trace, notation: Notation, layer: int, source: int | None, target: int, points: int = 41
) -> GradientCheck:
    """Check ∂E/∂w of the whole batch, with its penalties. The curve costs a forward pass for each of its `points`."""
    work, key = Workings(trace, notation), Key("gradient", layer, target, source)
    nudged, gradient, w = _Nudged(trace, key), work.q(*key), work.q("parameter", *key[1:])
    numerical, above, below, at_kink = nudged.difference()
    gap = abs(numerical - gradient.value)
    # Rounding in each loss, which is about 1e-16 of the sums behind it, is magnified by 1/h.
    noise = 1e-14 * max(1.0, abs(trace.loss)) / nudged.step
    agrees = gap <= 1e-5 * max(abs(numerical), abs(gradient.value)) + noise
    h = Quantity(Symbol("h"), nudged.step)

    def loss_at(where: Formula) -> Formula:
        return Row(notation.loss(), "(", where, ")")

    rule = Fraction(difference(loss_at(Sum(w, h)), loss_at(difference(w, h))), Product(TWO, h))
    # The two losses differ only in their late digits, so those are never rounded away.
    numbers = Fraction(difference(Number(above, whole=True), Number(below, whole=True)), Valued(Product(TWO, h)))
    x = nudged.value + np.linspace(-1, 1, points) * max(1.0, abs(nudged.value))
    y = np.array([nudged.at(value)[0] for value in x])
    if at_kink:
        verdict = Note(
            "A kink lies within h of this value (a ReLU's z, or under L1 the weight, crosses 0). The loss has no one "
            "slope there: backpropagation takes one side, and the difference mixes both.",
            warning=True,
        )
    elif agrees:
        verdict = Note(f"They agree: they are {figures(gap, 2)} apart.")
    elif trace.objective.softmax_derivative == "diagonal":
        verdict = DIAGONAL
    else:
        verdict = Note(f"They are {figures(gap, 2)} apart: the loss bends too sharply here for a step of h.", True)
    shown = section(
        "Gradient check",
        Phase.BACKWARD,
        Line(Equation(gradient, Valued(gradient)), "By backpropagation"),
        Line(Equation(rule, numbers, Number(numerical)), "By a finite difference"),
        verdict,
        Curve(x, y, (nudged.value, trace.loss), gradient.value, w.symbol, notation.loss()),
    )
    return GradientCheck(numerical, agrees, at_kink, shown)


def has_diagonal_rule(trace: Trace) -> bool:
    """Whether the diagonal rule is a choice for this pass: a softmax under a squared error."""
    is_softmax = trace.network.architecture.activations[-1] == "softmax"
    return trace.has_backward and is_softmax and LOSSES[trace.objective.loss].needs is None


@np.errstate(all="ignore")
def compare_rules(
    trace: Trace, notation: Notation, layer: int, source: int | None, target: int, sample: int = 0
) -> Section:
    """The diagonal, exact and numerical gradients of one weight, and the terms that the diagonal drops."""
    title = "Diagonal, exact and numerical"
    if not has_diagonal_rule(trace):
        return section(title, Phase.BACKWARD, Note("The diagonal rule is only for a softmax under a squared error."))
    key = Key("gradient", layer, target, source)
    diagonal, exact = (under_rule(trace, rule).gradient for rule in ("diagonal", "exact"))
    values = parameter_of(diagonal, key), parameter_of(exact, key), _Nudged(trace, key).difference()[0]
    one, other = diagonal.layer(layer).weights, exact.layer(layer).weights
    cosine = float(np.vdot(one, other) / (np.linalg.norm(one) * np.linalg.norm(other)))
    symbol = notation.gradient(notation.parameter(layer, source, target))
    return section(
        title,
        Phase.BACKWARD,
        Table(("", *map(Words, ("Diagonal", "Exact", "Numerical"))), ((symbol, *map(Number, values)),)),
        DIAGONAL,
        Note("The terms that it drops" + (f", for sample {sample + 1}." if notation.batched else ".")),
        _dropped(Workings(trace, notation), key, sample),
        Line(Equation(Words("cosine"), Number(cosine)), "Between the two gradients of the whole layer")
        if np.isfinite(cosine)
        else None,
    )


def _dropped(work: Workings, key: Key, sample: int) -> Terms:
    """−aⱼ aₖ · ∂E/∂aⱼ · ∂zₖ/∂w for each pair of outputs j ≠ k."""
    trace, q, last = work.trace, work.q, work.trace.depth
    moved = sums_moved(trace, key.layer, key.source, key.neuron, sample)[last]
    s, w = trace.output[sample], q("parameter", *key[1:4])
    reached = np.array([key.neuron]) if key.layer == last else np.arange(len(s))
    outputs, sums = np.nonzero(np.arange(len(s))[:, None] != reached)
    sums = reached[sums]
    values = -s[outputs] * s[sums] * q.arriving(last)[sample, outputs] * moved[sums]

    def term(index: int) -> Formula:
        j, k = int(outputs[index]), int(sums[index])
        onward = Quantity(partial(q("z", last, k, None, sample), w), float(moved[k]))
        return Minus(
            Product(*(q(kind, last, at, None, sample) for kind, at in (("a", j), ("a", k), ("arriving", j))), onward)
        )

    total = Quantity(difference(Words("exact"), Words("diagonal")), float(values.sum()))
    return Terms(Series(values, term), lambda index: Key("a", last, int(outputs[index]), None, sample), total)
