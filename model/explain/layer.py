"""One layer in its three forms, and the loss."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from backscope.model.arrays import Array
from backscope.model.explain.formula import (
    Call,
    Equation,
    Formula,
    Fraction,
    Key,
    Number,
    Quantity,
    Row,
    Sum,
    Symbol,
    Valued,
    Words,
    difference,
    written_out,
)
from backscope.model.explain.neuron import DIAGONAL, place, under_rule
from backscope.model.explain.notation import Notation
from backscope.model.explain.parts import Explanation, HeatMap, Item, Line, Note, Phase, Section, Table, Terms, section
from backscope.model.explain.rules import delta_rule, forward_rule, gradient_rule, loss_rule
from backscope.model.explain.workings import Workings
from backscope.model.network.losses import LOSSES
from backscope.model.network.optimizers import OPTIMIZERS
from backscope.model.network.trace import EdgeQuantity, Trace

LISTED = 12
"""The most neurons that are written out one by one."""


@np.errstate(all="ignore")
def explain_layer(trace: Trace, notation: Notation, layer: int, sample: int = 0) -> Explanation:
    """Layer 0 is the input. Heat maps of matrices are [from, to] in either notation."""
    view = _LayerView(Workings(trace, notation), layer, sample)
    if layer == 0:
        symbol, a = notation.a(0, None, sample), trace.a[0][sample]
        sections = [section("Inputs", Phase.FORWARD, view.stated(symbol, a), view.strip(symbol, a, "a"))]
    else:
        sections = [view.compact(), view.matrices(), view.sums()]
        if view.work.activation(layer) == "softmax":
            sections.append(view.softmax())
        if trace.has_backward:
            sections += [view.errors(), view.gradient()]
        if trace.has_update:
            sections.append(view.update())
    subtitle = f"{place(view.work, layer, sample)}, {trace.network.sizes[layer]:,} wide"
    return Explanation(f"Layer {layer}", subtitle, tuple(sections))


@np.errstate(all="ignore")
def explain_loss(trace: Trace, notation: Notation, sample: int = 0) -> Explanation:
    work, last, objective = Workings(trace, notation), trace.depth, trace.objective
    if not trace.has_backward:
        return Explanation("Loss", "no target", (section("Loss", Phase.FORWARD, Note("A loss needs a target.")),))
    view, own = _LayerView(work, last, sample), Key("loss", sample=sample)
    is_saturated = LOSSES[objective.loss].needs and bool(np.isin(trace.output[sample], (0, 1)).any())
    sections = [
        section(
            "This sample's loss" if notation.batched else "Before the penalty" if objective.penalises else "Loss",
            Phase.FORWARD,
            Line(loss_rule(work, sample)),
            view.stated(notation.a(last, None, sample), trace.output[sample]),
            view.stated(notation.y(None, sample), trace.y[sample]),
            Terms(work.loss_terms(sample), lambda k: Key("a", last, k, None, sample), work.q(*own)),
            Line(work.line(own)),
            Note("An output has rounded to 0 or 1, so the logarithms are worked out from z.") if is_saturated else None,
        )
    ]
    if notation.batched or objective.penalises:
        title = f"The mean of {trace.sample_count:,} samples" if notation.batched else "With the penalty"
        bars = None
        if notation.batched:
            total = Quantity(Words("sum"), float(trace.sample_losses.sum()))
            bars = Terms(work.sample_losses(), lambda i: Key("loss", sample=i), total)
        sections.append(section(title, Phase.FORWARD, bars, Line(work.line(Key("loss")))))
    sections.append(view.errors())
    if trace.has_update:
        after = Equation(Symbol(notation.loss().name, sup="+"), Number(trace.update.loss))
        sections.append(section("After the update", Phase.UPDATE, Line(after, "On the same samples")))
    return Explanation("Loss", LOSSES[objective.loss].title, tuple(sections))


class _LayerView:
    def __init__(self, work: Workings, layer: int, sample: int) -> None:
        self.work, self.trace, self.n, self.layer, self.sample = work, work.trace, work.notation, layer, sample

    def vector(self, values: Array) -> Formula:
        return written_out(values[None, :] if self.n.in_rows else values[:, None])

    def stated(self, symbol: Formula, values: Array, caption: str = "") -> Line:
        return Line(Equation(symbol, self.vector(values) if values.ndim == 1 else written_out(values)), caption)

    def strip(self, symbol: Formula, values: Array, kind: str, *, of_sample: bool = True) -> HeatMap:
        sample = self.sample if of_sample else None
        return HeatMap(symbol, values[None, :], lambda _, k: Key(kind, self.layer, k, None, sample))

    def cells(self, kind: str, sample: int | None = None) -> Callable[[int, int], Key]:
        return lambda source, target: Key(kind, self.layer, target, source, sample)

    def by_rule(self, caption: str = "") -> str:
        """A caption that owns up to the diagonal rule, as a heat map may be shown apart from its section."""
        if self.trace.objective.softmax_derivative != "diagonal":
            return caption
        return f"{caption}, approximated" if caption else "Approximated by the diagonal rule"

    def own(self, letter: str) -> Formula:
        return self.n.of_layer(letter, self.layer, None, self.sample)

    def listed(self) -> tuple[list[int], Note | None]:
        z = self.trace.z[self.layer][self.sample]
        if len(z) <= LISTED:
            return [*range(len(z))], None
        note = Note(f"The {LISTED // 2} largest sums of {len(z):,}. Select any other neuron to see its own.")
        return sorted(np.argsort(-z)[: LISTED // 2].tolist()), note

    def compact(self) -> Section:
        n, layer, mask = self.n, self.layer, self.trace.masks[self.layer]
        own = self.trace.network.layer(layer)
        return section(
            "In one line",
            Phase.FORWARD,
            Line(forward_rule(self.work, layer, self.sample)),
            HeatMap(n.weights(layer), own.weights, self.cells("parameter")),
            None
            if own.biases is None
            else self.strip(n.parameter(layer, None, None), own.biases, "parameter", of_sample=False),
            None if mask is None else self.strip(self.own("M"), mask[self.sample], "mask"),
            self.strip(n.a(layer, None, self.sample), self.trace.a[layer][self.sample], "a"),
        )

    def matrices(self) -> Section:
        trace, layer, sample = self.trace, self.layer, self.sample
        own, before, mask = trace.network.layer(layer), self.vector(trace.a[layer - 1][sample]), trace.masks[layer]
        product = (
            Row(before, " ", written_out(own.weights))
            if self.n.in_rows
            else Row(written_out(own.weights.T), " ", before)
        )
        total = Sum(product, None if own.biases is None else self.vector(own.biases))
        return section(
            "The matrices written out",
            Phase.FORWARD,
            Line(Equation(self.own("z"), total, self.vector(trace.z[layer][sample]))),
            None
            if mask is None
            else self.stated(self.own("M"), mask[sample], "The mask: 0 where a neuron is dropped or off"),
            self.stated(self.n.a(layer, None, sample), trace.a[layer][sample]),
        )

    def sums(self) -> Section:
        neurons, note = self.listed()
        lines = []
        for key in (Key("z", self.layer, neuron, None, self.sample) for neuron in neurons):
            z = self.work.q(*key)
            lines.append(Line(Equation(z, Valued(self.work.expression(key)), Valued(z))))
        return section("A sum for each neuron", Phase.FORWARD, *lines, note)

    def softmax(self) -> Section:
        work, (neurons, note), total = self.work, self.listed(), Key("total", self.layer, 0, None, self.sample)
        keys = [Key(kind, self.layer, 0, None, self.sample) for kind in ("z", "power", "a")]
        rows: tuple[tuple[Formula, ...], ...] = tuple(
            (Words(work.label(self.layer, k)), *(Number(work.q.value(key._replace(neuron=k))) for key in keys))
            for k in neurons
        )
        shift = work.q.shift(self.sample)
        z, p = Symbol("z"), Symbol("p")
        powers = Equation(p, Call("exp", difference(z, Number(shift)) if shift else z))
        return section(
            "Softmax in its steps",
            Phase.FORWARD,
            Note("Raise e to each sum, add those up, and divide each by the total."),
            Note("The largest sum is first taken off each, which changes no output.") if shift else None,
            Table((Words("Output"), z, powers, Fraction(p, Symbol("S"))), rows),
            note,
            Line(work.line(total)),
        )

    def errors(self) -> Section:
        delta = self.trace.delta[self.layer][self.sample]
        items: list[Item] = [Line(delta_rule(self.work, self.layer, self.sample)), self.stated(self.own("δ"), delta)]
        if self.trace.objective.softmax_derivative == "diagonal":
            exact = under_rule(self.trace, "exact").delta[self.layer][self.sample]
            items += [DIAGONAL, self.stated(self.own("δ"), exact, "By the exact rule")]
        strip = replace(self.strip(self.own("δ"), delta, "delta"), caption=self.by_rule())
        return section("Errors δ", Phase.BACKWARD, *items, strip)

    def gradient(self) -> Section:
        trace, n, layer, sample = self.trace, self.n, self.layer, self.sample
        symbol, outer = n.gradient(n.weights(layer), sample), trace.edges(EdgeQuantity.GRADIENT, layer, sample)
        factors = Row(
            written_out(trace.a[layer - 1][sample][:, None]), " ", written_out(trace.delta[layer][sample][None])
        )
        items: list[Item] = [
            Line(gradient_rule(self.work, layer, sample)),
            Line(Equation(symbol, factors, written_out(outer))),
            HeatMap(symbol, outer, self.cells("gradient", sample), self.by_rule("The outer product of this sample")),
        ]
        if n.batched or trace.objective.penalises:
            caption = "The mean of the batch" if n.batched else "This sample's"
            caption += ", with the penalty" if trace.objective.penalises else ""
            whole = trace.gradient.layer(layer).weights
            items.append(HeatMap(n.gradient(n.weights(layer)), whole, self.cells("gradient"), self.by_rule(caption)))
        if trace.objective.softmax_derivative == "diagonal":
            exact = under_rule(trace, "exact").edges(EdgeQuantity.GRADIENT, layer, sample)
            items += [DIAGONAL, HeatMap(symbol, exact, self.cells("gradient", sample), "By the exact rule")]
        if self.work.bias(layer, 0):
            items.append(Line(Equation(n.gradient(n.parameter(layer, None, None), sample), self.own("δ"))))
        return section("Gradient", Phase.BACKWARD, *items)

    def update(self) -> Section:
        trace, n, layer = self.trace, self.n, self.layer
        assert trace.rule
        after, weights = trace.update.network.layer(layer), n.weights(layer)
        descent = difference(weights, Row(Symbol("α"), " ", n.gradient(weights)))
        return section(
            f"Update ({OPTIMIZERS[trace.rule.optimizer].title})",
            Phase.UPDATE,
            Line(Equation(n.weights(layer, "+"), None if trace.rule.moments else descent, written_out(after.weights))),
            None if after.biases is None else self.stated(n.parameter(layer, None, None, "+"), after.biases),
            HeatMap(Row("Δ", weights), trace.edges(EdgeQuantity.CHANGE, layer), self.cells("updated"), self.by_rule()),
        )
