"""The derivation of one weight's gradient, move by move, down to its component and matrix forms."""

import numpy as np

from backscope.model.explain.formula import (
    Equation,
    Formula,
    Key,
    Product,
    Row,
    Series,
    Symbol,
    Valued,
    difference,
    over,
    partial,
)
from backscope.model.explain.neuron import DIAGONAL, under_rule
from backscope.model.explain.notation import Notation
from backscope.model.explain.parts import Explanation, Item, Line, Note, Phase, Section, section
from backscope.model.explain.render import plain_text
from backscope.model.explain.rules import forward_rule, gradient_rule, loss_rule, unrolled_delta
from backscope.model.explain.workings import LOSS_SLOPES, Workings
from backscope.model.network.trace import Trace

_INDICES = "kjihuvstn"
"""The index of each layer's sum, from the output back."""


@np.errstate(all="ignore")
def derive(
    trace: Trace, notation: Notation, layer: int, source: int | None, target: int, sample: int = 0
) -> Explanation:
    """A section for each move. It is of one sample's loss, in any network."""
    trace.network.index_of(layer, source, target)  # refuses a bias that is not there
    title = f"Deriving {plain_text(notation.gradient(notation.parameter(layer, source, target)))}"
    if not trace.has_backward:
        return Explanation(title, "no target", (section("Loss", Phase.BACKWARD, Note("A gradient needs a target.")),))
    # The moves are about one sample, whose index would only crowd them.
    work = Workings(trace, Notation(notation.style, notation.activations, False, notation.signature))
    moves = _Moves(work, layer, is_bias=source is None).all()
    key = Key("gradient", layer, target, source, sample)
    where = f"r = {target + 1}" if source is None else f"q = {source + 1} and r = {target + 1}"
    numbers = _move("With this weight's numbers", f"Here {where}.", _in_numbers(work, key, sample))
    if trace.objective.softmax_derivative == "diagonal":
        exact = Workings(under_rule(trace, "exact"), work.notation).q(*key)
        beside = Line(Equation(exact, Valued(exact)), "By the exact rule")
        numbers = section(numbers.title, numbers.phase, *numbers.items, DIAGONAL, beside)
    moves.insert(-2, numbers)
    return Explanation(title, f"for sample {sample + 1}" if notation.batched else "move by move", tuple(moves))


def count_moves(trace: Trace, layer: int) -> int:
    """How many sections `derive` gives: one for each layer that is passed through, and eight that every weight has."""
    return trace.depth - layer + 1 + 8


def _move(title: str, words: str, *formulas: Formula, note: Item | None = None) -> Section:
    return section(title, Phase.BACKWARD, Note(words), *map(Line, formulas), note)


class _Moves:
    def __init__(self, work: Workings, layer: int, *, is_bias: bool) -> None:
        self.work, self.n, self.layer, self.last, self.is_bias = work, work.notation, layer, work.trace.depth, is_bias
        self.w = self.n.parameter(layer, None if is_bias else "q", "r")

    def index(self, layer: int, collapsed: bool = False) -> str:
        back = self.last - layer
        return "r" if collapsed and layer == self.layer else _INDICES[back] if back < len(_INDICES) else f"n{layer}"

    def error(self, index: str) -> Formula:
        n, work = self.n, self.work
        return LOSS_SLOPES[work.trace.objective.loss](n.a(self.last, index), n.y(index), work.outputs)

    @property
    def is_full(self) -> bool:
        return self.work.activation(self.last) == "softmax" and self.work.trace.objective.softmax_derivative == "exact"

    def line(self, down_to: int, *tail: Formula | None, collapsed: bool = False) -> Formula:
        """The gradient with the chain followed down to the sums of layer `down_to`, and then `tail`."""
        n, k = self.n, self.index(self.last, collapsed)
        indices = [self.index(layer, collapsed) for layer in range(self.last, down_to - 1, -1)]
        factors: list[Formula | None] = [self.error(k), n.slope(self.last, k)]
        if self.is_full:
            indices.insert(0, "m")
            factors = [self.error("m"), n.a(self.last, "m"), difference(Symbol("δ", f"m,{k}"), n.a(self.last, k))]
        for layer in range(self.last - 1, down_to - 1, -1):
            own, after = self.index(layer, collapsed), self.index(layer + 1)
            mask = None if self.work.trace.masks[layer] is None else n.of_layer("M", layer, own)
            factors += [n.parameter(layer + 1, own, after), mask, n.slope(layer, own)]
        return self.equals(*(over(index) for index in indices if index != "r"), *factors, *tail)

    def equals(self, *parts: Formula | None) -> Formula:
        spaced = [mark for part in parts if part is not None for mark in (" ", part)]
        return Equation(self.n.gradient(self.w), Row(*spaced[1:]))

    def all(self) -> list[Section]:
        work, n, last = self.work, self.n, self.last
        subject = "the bias of r" if self.is_bias else "the weight from q to r"
        passes = [forward_rule(work, layer) for layer in range(self.layer, last + 1)]
        is_square = work.trace.objective.loss == "half-squared-error"
        moves = [
            _move("Start from the loss", f"We want its derivative by {subject}.", *passes, loss_rule(work)),
            _move(
                "Differentiate the square" if is_square else "Differentiate the loss",
                "The 2 that comes down cancels the ½." if is_square else "Each output gives a term.",
                self.equals(over("k"), self.error("k"), partial(n.a(last, "k"), self.w)),
            ),
        ]
        moves += [self.pass_through(layer) for layer in range(last, self.layer - 1, -1)]
        return moves + self.finish()

    def pass_through(self, layer: int) -> Section:
        name = self.work.trace.network.layer(layer).activation.title
        line = self.line(layer, partial(self.n.of_layer("z", layer, self.index(layer)), self.w))
        if layer < self.last:
            weights = plain_text(self.n.weights(layer + 1))
            words = f"Each sum depends on every neuron of layer {layer}, through a weight and that neuron's slope."
            return _move(f"Pass through {weights} and the {name}", words, line)
        if self.is_full:
            words = "Each output m depends on every sum k. The Kronecker δ is 1 where its indices are equal, else 0."
            return _move("Pass through the softmax", words, line)
        words = "Each output moves with its own sum z, by its slope."
        return _move(f"Pass through the {name}", words, line, note=DIAGONAL if name == "softmax" else None)

    def finish(self) -> list[Section]:
        work, n, layer, own = self.work, self.n, self.layer, self.index(self.layer)
        same_target, before = Symbol("δ", f"{own},r"), n.a(layer - 1, "p")
        if self.is_bias:
            summed = self.line(layer, partial(n.parameter(layer, None, own), self.w))
            deltas, component = self.line(layer, same_target), self.line(layer, collapsed=True)
            whole = n.parameter(layer, None, None)
            matrix: Formula = Equation(n.gradient(whole), unrolled_delta(work, layer, None))
        else:
            summed = self.line(layer, over("p"), before, partial(n.parameter(layer, "p", own), self.w))
            deltas = self.line(layer, over("p"), before, Symbol("δ", "p,q"), same_target)
            component = self.line(layer, n.a(layer - 1, "q"), collapsed=True)
            whole, matrix = n.weights(layer), gradient_rule(work, layer, unrolled=True)
        descent = Row(whole, " ← ", whole, " − ", Symbol("α"), " ", n.gradient(whole))
        layout = "⊗ is the outer product, and each D holds a layer's slopes on its diagonal."
        return [
            _move("Differentiate the weighted sum", "Only this layer's parameters are left to vary.", summed),
            _move(
                "Write the Kronecker deltas",
                "One parameter's derivative by another is 1 if they are the same one, and otherwise 0. These δ, with "
                "two indices, say just that; they are not the errors δ.",
                deltas,
            ),
            _move("Collapse the sums: the component form", "Each Kronecker δ leaves one term of its sum.", component),
            _move("The matrix form", layout if n.in_rows else "⊙ multiplies entry by entry.", matrix),
            _move("Descend", "Every gradient is taken before any weight changes.", descent),
        ]


def _in_numbers(work: Workings, key: Key, sample: int) -> Formula:
    """The component form, with δ written out one layer deep."""
    q, (_, layer, neuron, source, _) = work.q, key
    before = None if source is None else q("a", layer - 1, source, None, sample)

    def delta(at: int, k: int) -> Formula:
        if at < work.trace.depth or work.is_fused(at) or work.is_coupled(at):
            return q("delta", at, k, None, sample)
        return Product(work.expression(Key("arriving", at, k, None, sample)), q("slope", at, k, None, sample))

    if layer == work.trace.depth:
        form = Product(delta(layer, neuron), before)
    else:
        values = work.outgoing(layer, neuron, sample).values
        arriving = Series(values, lambda k: Product(delta(layer + 1, k), q("parameter", layer + 1, k, neuron)))
        form = Product(arriving, work.mask(layer, neuron, sample), q("slope", layer, neuron, None, sample), before)
    return Equation(q(*key), form, Valued(form), Valued(q(*key)))
