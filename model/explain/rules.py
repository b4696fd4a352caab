"""The equations in symbols alone, as a course states them, for the network at hand."""

from backscope.model.explain.formula import (
    ONE,
    Call,
    Equation,
    Formula,
    Fraction,
    Minus,
    Number,
    Row,
    Sum,
    Symbol,
    Words,
    difference,
    over,
)
from backscope.model.explain.notation import transposed
from backscope.model.explain.workings import LOSS_SLOPES, LOSS_TERMS, Workings
from backscope.model.network.activations import LEAK

_Z = Symbol("z")
_DEFINITIONS: dict[str, Formula] = {
    "relu": Row(Words("max"), "(0, ", _Z, ")"),
    "leaky-relu": Row(Words("max"), "(", Number(LEAK, whole=True), _Z, ", ", _Z, ")"),
    "tanh": Fraction(difference(Call("exp", _Z), Call("exp", Minus(_Z))), Sum(Call("exp", _Z), Call("exp", Minus(_Z)))),
    "sigmoid": Fraction(ONE, Sum(ONE, Call("exp", Minus(_Z)))),
    "gelu": Row(_Z, " ", Symbol("Φ"), "(", _Z, ")"),
    "linear": _Z,
    "softmax": Fraction(Call("exp", _Z), Row(over("j"), " ", Call("exp", Symbol("z", "j")))),
}


def definition(activation: str) -> Formula:
    return Equation(Call(activation, _Z), _DEFINITIONS.get(activation))


def sum_rule(work: Workings, layer: int, neuron: int, sample: int) -> Formula:
    n = work.notation
    terms = Row(over("j"), " ", n.parameter(layer, "j", neuron), " ", n.a(layer - 1, "j", sample))
    return Equation(n.of_layer("z", layer, neuron, sample), Sum(terms, work.bias(layer, neuron)))


def forward_rule(work: Workings, layer: int, sample: int | None = None) -> Formula:
    """The compact line of a layer."""
    n = work.notation
    before, weights = n.a(layer - 1, None, sample), n.weights(layer)
    product = Row(before, " ", weights) if n.in_rows else Row(transposed(weights), " ", before)
    bias = None if work.bias(layer, 0) is None else n.parameter(layer, None, None)
    result = Row(_masked(work, layer, sample), Call(work.activation(layer), Sum(product, bias)))
    return Equation(n.a(layer, None, sample), result)


def loss_rule(work: Workings, sample: int | None = None) -> Formula:
    n = work.notation
    term = LOSS_TERMS[work.trace.objective.loss](n.a(work.trace.depth, "k", sample), n.y("k", sample), work.outputs)
    if isinstance(term, Minus):
        return Equation(n.loss(sample), Minus(Row(over("k"), " ", term.inner)))
    return Equation(n.loss(sample), Row(over("k"), " ", term))


def delta_rule(work: Workings, layer: int, sample: int | None = None) -> Formula:
    n = work.notation
    if layer == work.trace.depth:
        return Equation(n.of_layer("δ", layer, None, sample), _output_delta(work, sample))
    after = _passed_back(work, layer, n.of_layer("δ", layer + 1, None, sample), sample)
    return Equation(n.of_layer("δ", layer, None, sample), after)


def gradient_rule(work: Workings, layer: int, sample: int | None = None, *, unrolled: bool = False) -> Formula:
    """∂E/∂W of one sample as an outer product. `unrolled` writes δ out, all the way from the loss."""
    n = work.notation
    delta: Formula = n.of_layer("δ", layer, None, sample)
    if unrolled:
        delta = Row("[", unrolled_delta(work, layer, sample), "]")
    before = n.a(layer - 1, None, sample)
    product = Row(before, " ⊗ ", delta) if n.in_rows else Row(before, " ", transposed(delta))
    return Equation(n.gradient(n.weights(layer), sample), product)


def unrolled_delta(work: Workings, layer: int, sample: int | None) -> Formula:
    delta = _output_delta(work, sample)
    for passed in range(work.trace.depth - 1, layer - 1, -1):
        is_bare = work.notation.in_rows or isinstance(delta, Sum)
        delta = _passed_back(work, passed, delta if is_bare else Row("(", delta, ")"), sample)
    return delta


def _masked(work: Workings, layer: int, sample: int | None) -> Formula | None:
    return None if work.trace.masks[layer] is None else Row(work.notation.of_layer("M", layer, None, sample), " ⊙ ")


def _passed_back(work: Workings, layer: int, after: Formula, sample: int | None) -> Formula:
    n, mask = work.notation, _masked(work, layer, sample)
    if n.in_rows:
        masks = mask and Row(" ", Words("diag"), "(", n.of_layer("M", layer, None, sample), ")")
        return Row(after, " ", transposed(n.weights(layer + 1)), " ", n.slopes(layer), masks)
    return Row(mask, n.slope(layer, None, sample), " ⊙ (", n.weights(layer + 1), " ", after, ")")


def _output_delta(work: Workings, sample: int | None) -> Formula:
    n, last, loss = work.notation, work.trace.depth, work.trace.objective.loss
    a, y = n.a(last, None, sample), n.y(None, sample)
    if work.is_fused(last):
        is_usual = loss != "cross-entropy" or bool((abs(work.trace.y.sum(axis=1) - 1) < 1e-12).all())
        return difference(a if is_usual else Row(a, " ", over("j"), n.y("j", sample)), y)
    error = LOSS_SLOPES[loss](a, y, work.outputs)
    if work.is_coupled(last):
        full = difference(
            Row(Words("diag"), "(", a, ")"), Row(a, " ⊗ ", a) if n.in_rows else Row(a, " ", transposed(a))
        )
        return Row(error, " ", full) if n.in_rows else Row(full, " ", error)
    return Row(error, " ", n.slopes(last)) if n.in_rows else Row(n.slope(last, None, sample), " ⊙ ", error)
