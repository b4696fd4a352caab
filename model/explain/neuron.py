"""One neuron, forward and back."""

from dataclasses import replace

import numpy as np

from backscope.model.arrays import Array
from backscope.model.explain.formula import Equation, Key, Quantity, Row, Symbol, Valued, partial
from backscope.model.explain.notation import Notation
from backscope.model.explain.parts import (
    Curve,
    Explanation,
    HeatMap,
    Item,
    Line,
    Note,
    Phase,
    Section,
    Term,
    Terms,
    section,
)
from backscope.model.explain.rules import definition, sum_rule
from backscope.model.explain.workings import Workings
from backscope.model.network.trace import Trace

DIAGONAL = Note(
    "The diagonal rule is an approximation: it leaves out that each softmax output also depends on the other sums.",
    warning=True,
)


@np.errstate(all="ignore")
def explain_neuron(trace: Trace, notation: Notation, layer: int, neuron: int, sample: int = 0) -> Explanation:
    """Layer 0 is the input."""
    work = Workings(trace, notation)
    if layer == 0:
        value = work.q("a", 0, neuron, None, sample)
        sections = [section("Input", Phase.FORWARD, Line(Equation(value, Valued(value)), "After scaling"))]
    else:
        sections = [_sum(work, layer, neuron, sample), _activation(work, layer, neuron, sample)]
    if trace.has_backward:
        sections.append(_error(work, layer, neuron, sample))
    if layer:
        sections.append(_excitement(work, layer, neuron, sample))
    return Explanation(work.label(layer, neuron), place(work, layer, sample), tuple(sections))


def place(work: Workings, layer: int, sample: int) -> str:
    """For example "hidden layer 1, ReLU, sample 3 of 128"."""
    trace = work.trace
    name = "input" if layer == 0 else "output layer" if layer == trace.depth else f"hidden layer {layer}"
    activation = f", {trace.network.layer(layer).activation.title}" if layer else ""
    return name + activation + (f", sample {sample + 1} of {trace.sample_count}" if trace.sample_count > 1 else "")


@np.errstate(all="ignore")
def excitement(trace: Trace, layer: int, neuron: int, sample: int = 0) -> Array:
    """∂z/∂x: how much each input raises the neuron's sum, at this sample. In layer 1 those are its weights."""
    pull = trace.network.layer(layer).weights[:, neuron]
    for passed in range(layer - 1, 0, -1):
        pull = trace.network.layer(passed).weights @ (pull * gate(trace, passed, sample))
    return pull


def gate(trace: Trace, layer: int, sample: int) -> Array:
    """∂a/∂z of a hidden layer: its slopes, times any mask."""
    mask = trace.masks[layer]
    return trace.slope(layer)[sample] * (1 if mask is None else mask[sample])


def mask_note(work: Workings, layer: int, neuron: int, sample: int) -> Note | None:
    mask = work.mask(layer, neuron, sample)
    if mask is None:
        return None
    if (layer, neuron) in work.trace.network.architecture.switched_off:
        return Note("This neuron is switched off, so its mask M is 0.", warning=True)
    if mask.value == 0:
        return Note("Dropout drops this neuron for this sample, so its mask M is 0.", warning=True)
    return Note("Dropout keeps this neuron, and scales it by M = 1/(1 − p) to make up for those that it drops.")


def kink_note(work: Workings, layer: int, neuron: int, sample: int) -> Note | None:
    activation = work.trace.network.layer(layer).activation
    if activation.kinked and abs(work.trace.z[layer][sample, neuron]) < 1e-12:
        return Note(
            f"z is at the kink of {activation.title}, where it has no derivative. At 0, the slope on the left is used.",
            True,
        )
    return None


def exact_delta(work: Workings, layer: int, neuron: int, sample: int) -> list[Item]:
    """Where the diagonal rule is on: its label, and the exact δ."""
    if work.trace.objective.softmax_derivative != "diagonal":
        return []
    symbol = work.notation.of_layer("δ", layer, neuron, sample)
    value = Quantity(symbol, float(under_rule(work.trace, "exact").delta[layer][sample, neuron]))
    return [DIAGONAL, Line(Equation(value, Valued(value)), "By the exact rule")]


def under_rule(trace: Trace, softmax_derivative: str) -> Trace:
    return trace.varied(objective=replace(trace.objective, softmax_derivative=softmax_derivative))


def _sum(work: Workings, layer: int, neuron: int, sample: int) -> Section:
    bias, z = work.bias(layer, neuron), work.q("z", layer, neuron, None, sample)
    always = (Term(bias, bias.value, bias.key),) if bias else ()
    return section(
        "Weighted sum",
        Phase.FORWARD,
        Line(sum_rule(work, layer, neuron, sample)),
        Terms(work.incoming(layer, neuron, sample), lambda j: Key("parameter", layer, neuron, j), z, always),
        None if bias else Note("This layer has no biases."),
        Line(Equation(z, Valued(work.expression(Key("z", layer, neuron, None, sample))), Valued(z))),
    )


def _activation(work: Workings, layer: int, neuron: int, sample: int) -> Section:
    name, key = work.activation(layer), Key("a", layer, neuron, None, sample)
    steps = (key._replace(kind="power"), Key("total", layer, 0, None, sample), key) if name == "softmax" else (key,)
    return section(
        "Activation",
        Phase.FORWARD,
        Line(definition(name)),
        _curve(work, layer, neuron, sample),
        Note("The curve holds the other outputs' sums still.") if name == "softmax" else None,
        *(Line(work.line(step)) for step in steps),
        mask_note(work, layer, neuron, sample),
    )


def _curve(work: Workings, layer: int, neuron: int, sample: int) -> Curve:
    trace, activation = work.trace, work.trace.network.layer(layer).activation
    sums = trace.z[layer][sample]
    z = float(sums[neuron])
    is_softmax = work.activation(layer) == "softmax" and len(sums) > 1
    middle = float(np.logaddexp.reduce(np.delete(sums, neuron))) if is_softmax else 0.0
    x = middle + np.linspace(-1, 1, 161) * max(4.0, 1.25 * abs(z - middle))
    # Against the other outputs, a softmax is one of two: this sum, and one that stands for all the rest.
    y = activation.apply(np.stack([x, np.full_like(x, middle)], 1) if is_softmax else x[:, None])[:, 0]
    slope = work.q("slope", layer, neuron, None, sample).value
    symbol = work.notation.of_layer("z", layer, neuron, sample)
    return Curve(x, y, (z, float(trace.f[layer][sample, neuron])), slope, symbol, Row(Symbol("f"), "(", symbol, ")"))


def _error(work: Workings, layer: int, neuron: int, sample: int) -> Section:
    delta = Key("delta", layer, neuron, None, sample)
    arriving, slope = delta._replace(kind="arriving"), delta._replace(kind="slope")
    items: list[Item | None] = []
    if layer < work.trace.depth:
        terms = work.outgoing(layer, neuron, sample)
        items.append(Terms(terms, lambda k: Key("parameter", layer + 1, k, neuron), work.q(*arriving)))
    if layer == 0:
        return section("How the loss depends on it", Phase.BACKWARD, *items, Line(work.line(arriving)))
    if work.is_fused(layer):
        items.append(Note("Under this loss the activation's derivative cancels, and leaves the plain error."))
    elif work.is_coupled(layer):
        items += [
            Line(work.line(arriving), "The slope of the loss"),
            Note("This sum moves every output of the softmax, so each output gives a term."),
            Terms(work.through_softmax(neuron, sample), lambda j: delta._replace(kind="a", neuron=j), work.q(*delta)),
        ]
    else:
        items += [Line(work.line(arriving), "The error arriving"), Line(work.line(slope), "The slope")]
        items += [kink_note(work, layer, neuron, sample), mask_note(work, layer, neuron, sample)]
    return section("Error δ", Phase.BACKWARD, *items, Line(work.line(delta)), *exact_delta(work, layer, neuron, sample))


def _excitement(work: Workings, layer: int, neuron: int, sample: int) -> Section:
    n = work.notation
    is_picture = bool(n.signature and n.signature.is_picture)
    shape = n.signature.input_shape if n.signature and is_picture else (1, work.trace.network.sizes[0])

    def key_at(row: int, column: int) -> Key:
        source = row * shape[1] + column
        return Key("parameter", 1, neuron, source) if layer == 1 else Key("a", 0, source, None, sample)

    caption = "Its weights" if layer == 1 else "How much each input raises its sum, at this sample"
    symbol = partial(n.of_layer("z", layer, neuron, sample), n.a(0, None, sample))
    values = excitement(work.trace, layer, neuron, sample).reshape(shape)
    return section("What excites it", Phase.FORWARD, HeatMap(symbol, values, key_at, caption, is_picture))
