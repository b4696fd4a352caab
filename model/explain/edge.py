"""One weight or bias: what it carries, its gradient by the chain rule, and its update."""

import numpy as np

from backscope.model.arrays import Array
from backscope.model.explain.formula import (
    ONE,
    Equation,
    Formula,
    Fraction,
    Key,
    Number,
    Product,
    Quantity,
    Series,
    Valued,
    Words,
    evaluate,
    partial,
)
from backscope.model.explain.neuron import DIAGONAL, gate, kink_note, mask_note, place, under_rule
from backscope.model.explain.notation import Notation
from backscope.model.explain.parts import Explanation, Line, Note, Phase, Section, Table, Term, Terms, section
from backscope.model.explain.render import plain_text
from backscope.model.explain.update import update_section
from backscope.model.explain.workings import Workings, worked
from backscope.model.network.trace import EdgeQuantity, Trace


@np.errstate(all="ignore")
def explain_edge(
    trace: Trace, notation: Notation, layer: int, source: int | None, target: int, sample: int = 0
) -> Explanation:
    """The weight from `source` to `target` of `layer`, or with `source` None, the bias of `target`."""
    trace.network.index_of(layer, source, target)  # refuses a bias that is not there
    work, key = Workings(trace, notation), Key("gradient", layer, target, source, sample)
    sections = [_signal(work, key, sample)]
    if trace.has_backward:
        sections.append(_chain_rule(work, key, sample))
        if layer < trace.depth:
            sections.append(_paths(work, key, sample))
        if trace.sample_count > 1 or work.penalty_slopes(key):
            sections.append(_whole_gradient(work, key._replace(sample=None)))
        if trace.rule:
            sections.append(update_section(work, key, trace.rule))
        if trace.objective.softmax_derivative == "diagonal":
            _set_exact_beside(sections, work, key)
    start = "bias of" if source is None else f"{work.label(layer - 1, source)} →"
    subtitle = f"{start} {work.label(layer, target)}, {place(work, layer, sample)}"
    return Explanation(plain_text(notation.parameter(layer, source, target)), subtitle, tuple(sections))


@np.errstate(all="ignore")
def paths_to_loss(trace: Trace, layer: int, source: int | None, target: int, sample: int = 0) -> dict[int, Array]:
    """For each later layer, the part of the sample's ∂E/∂w that flows along each edge, as [from, to].

    Each layer's parts add up to that gradient. An edge that is on no path has 0.
    """
    moved = sums_moved(trace, layer, source, target, sample)
    return {
        before + 1: (moved[before] * gate(trace, before, sample))[:, None]
        * trace.edges(EdgeQuantity.ERROR, before + 1, sample)
        for before in range(layer, trace.depth)
    }


def sums_moved(trace: Trace, layer: int, source: int | None, target: int, sample: int) -> dict[int, Array]:
    """∂z/∂w in the weight's own layer and in each later one."""
    moved = {layer: np.zeros(trace.network.sizes[layer])}
    moved[layer][target] = 1 if source is None else trace.a[layer - 1][sample, source]
    for before in range(layer, trace.depth):
        moved[before + 1] = (moved[before] * gate(trace, before, sample)) @ trace.network.layer(before + 1).weights
    return moved


def _set_exact_beside(sections: list[Section], work: Workings, key: Key) -> None:
    """Label the diagonal rule, with the exact gradient after the chain rule and the exact update after the update."""
    exact = Workings(under_rule(work.trace, "exact"), work.notation)

    def stated(by: Workings, kind: str, caption: str) -> Line:
        value = by.q(kind, *key[1:4])
        return Line(Equation(value, Valued(value)), caption)

    lines = stated(work, "gradient", "By the diagonal rule"), stated(exact, "gradient", "By the exact rule")
    sections.insert(2, section("An approximation", Phase.BACKWARD, DIAGONAL, *lines))
    if work.trace.rule:
        update = sections.pop()
        beside = stated(exact, "updated", "The diagonal rule is an approximation. By the exact rule")
        sections.append(section(update.title, update.phase, *update.items, beside))


def _signal(work: Workings, key: Key, sample: int) -> Section:
    w, z = work.q("parameter", *key[1:4]), work.q("z", key.layer, key.neuron, None, sample)
    carried = None
    if key.source is not None:
        a = work.q("a", key.layer - 1, key.source, None, sample)
        carried = Line(Equation(Product(a, w), Valued(Product(a, w)), Number(a.value * w.value)), "What it carries")
    into = Line(Equation(z, Valued(z)), "The sum that it goes into")
    return section(
        "Bias" if key.source is None else "Weight", Phase.FORWARD, Line(Equation(w, Valued(w))), carried, into
    )


def _chain_rule(work: Workings, key: Key, sample: int) -> Section:
    q, (_, layer, neuron, source, _) = work.q, key
    z, a, delta, arriving, slope = (
        q(kind, layer, neuron, None, sample) for kind in ("z", "a", "delta", "arriving", "slope")
    )
    w, mask = q("parameter", layer, neuron, source), work.mask(layer, neuron, sample)
    first = Quantity(ONE, 1) if source is None else q("a", layer - 1, source, None, sample)
    factors: list[tuple[Formula, Formula, float, str]] = [
        (partial(z, w), first.symbol, first.value, "how the sum moves with it")
    ]
    is_direct = work.is_fused(layer) or work.is_coupled(layer)
    if is_direct:
        factors.append((work.notation.gradient(z, sample), delta, delta.value, "how the loss moves with the sum"))
    else:
        passed = slope.value * (mask.value if mask else 1)
        factors.append((partial(a, z), Product(mask, slope), passed, "how the activation moves with the sum"))
        how = work.expression(Key("arriving", layer, neuron, None, sample))
        factors.append((arriving.symbol, how, arriving.value, "how the loss moves with the activation"))
    chain = Product(*(Quantity(symbol, value) for symbol, _, value, _ in factors))
    rows = tuple((symbol, same, Number(value), Words(words)) for symbol, same, value, words in factors)
    is_part = work.trace.sample_count == 1 and work.penalty_slopes(key)
    return section(
        "Chain rule" + (f", for sample {sample + 1}" if work.trace.sample_count > 1 else ""),
        Phase.BACKWARD,
        Line(worked(q(*key), chain), "Without the penalty" if is_part else ""),
        Table(tuple(map(Words, ("Factor", "Equals", "Value", "Meaning"))), rows),
        Line(work.line(Key("delta", layer, neuron, None, sample))) if is_direct else Line(work.line(key), "In short"),
        Note("Its input is 0, so this sample gives it no gradient.") if first.value == 0 else None,
        kink_note(work, layer, neuron, sample),
        mask_note(work, layer, neuron, sample),
    )


def _paths(work: Workings, key: Key, sample: int) -> Section:
    q, (_, layer, neuron, source, _) = work.q, key
    first = None if source is None else q("a", layer - 1, source, None, sample)
    shared = (first, work.mask(layer, neuron, sample), q("slope", layer, neuron, None, sample))
    onward = work.outgoing(layer, neuron, sample)
    scale = np.prod([factor.value for factor in shared if factor])
    series = Series(scale * onward.values, lambda k: Product(*shared, onward.term(k)))
    return section(
        "Paths to the loss",
        Phase.BACKWARD,
        Note("It reaches the loss through each neuron of the next layer. The gradient is the sum of those ways."),
        Terms(series, lambda k: Key("parameter", layer + 1, k, neuron), q(*key)),
    )


def _whole_gradient(work: Workings, key: Key) -> Section:
    count, each = work.trace.sample_count, work.sample_gradients(key)
    shares = Series(each.values / count, lambda i: Fraction(each.term(i), Number(count))) if count > 1 else each
    penalties = tuple(Term(slope, evaluate(slope), None) for slope in work.penalty_slopes(key))
    return section(
        f"The batch's gradient: the mean of {count:,} samples" if count > 1 else "With the penalty",
        Phase.BACKWARD,
        Terms(shares, lambda i: key._replace(sample=i), work.q(*key), penalties),
        Line(work.line(key)),
    )
