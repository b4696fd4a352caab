"""What is most worth a look in a pass, for when nothing has been picked."""

from dataclasses import replace

import numpy as np

from backscope.model.arrays import Array
from backscope.model.explain.formula import Call, Equation, Fraction, Quantity, Row, Symbol, Valued, over
from backscope.model.explain.layer import explain_loss
from backscope.model.explain.notation import Notation
from backscope.model.explain.parts import Curve, Explanation, HeatMap, Item, Line, Note, Phase, Section, Terms
from backscope.model.explain.rules import forward_rule, loss_rule
from backscope.model.explain.workings import Workings, worked
from backscope.model.network.trace import Trace


def strongest_neuron(trace: Trace, layer: int, sample: int) -> int:
    """The most active neuron; at the output, the one that wins."""
    a = trace.a[layer][sample]
    return int(np.nan_to_num(a).argmax()) if layer == trace.depth else _largest(a)


def most_blamed_neuron(trace: Trace, layer: int, sample: int) -> int:
    return _largest(trace.delta[layer][sample])


def steepest_weight(trace: Trace, layer: int, sample: int) -> tuple[int, int]:
    """The source and the target of the weight with the largest gradient, which is a·δ."""
    return _largest(trace.a[layer - 1][sample]), most_blamed_neuron(trace, layer, sample)


def in_brief(explanation: Explanation, phase: Phase) -> list[Section]:
    """The arithmetic of one phase, without its pictures and asides. Warnings stay."""
    brief = []
    for own in explanation.sections:
        items = [item for item in _without_softmax_steps(own) if not _is_aside(item)]
        if items and own.phase is phase:
            brief.append(replace(own, items=tuple(items)))
    return brief


def loss_in_brief(trace: Trace, notation: Notation, sample: int) -> list[Section]:
    """The loss by name, with its terms. Where only one term counts, as under cross-entropy, that is one line."""
    loss = explain_loss(trace, notation, sample)
    own, *others = (part for part in loss.sections if part.phase is Phase.FORWARD)
    terms = next(item for item in own.items if isinstance(item, Terms))
    items: tuple[Item, ...] = (own.items[0], terms)
    if np.count_nonzero(terms.series.values) == 1:
        items = (Line(worked(terms.total, terms.largest(1)[0].formula)),)
    notes = tuple(item for item in own.items if isinstance(item, Note))
    return [Section(f"{own.title}: {loss.subtitle}", own.phase, items + notes), *others]


def network_in_symbols(trace: Trace, notation: Notation) -> Section:
    work = Workings(trace, notation)
    lines = [Line(forward_rule(work, layer)) for layer in range(1, trace.depth + 1)]
    return Section("The network", Phase.FORWARD, (*lines, *([Line(loss_rule(work))] if trace.has_backward else [])))


def _is_aside(item: Item) -> bool:
    return isinstance(item, Curve | HeatMap) or (isinstance(item, Note) and not item.warning)


def _without_softmax_steps(own: Section) -> list[Item]:
    """An activation's section is its result alone. A softmax's three steps become one line."""
    curve = next((item for item in own.items if isinstance(item, Curve)), None)
    if curve is None:
        return [*own.items]
    _definition, *items = own.items
    results = [item.formula.parts[0] for item in items if isinstance(item, Line) and isinstance(item.formula, Equation)]
    if len(results) == 1 or not isinstance(z := curve.x_label, Symbol) or not isinstance(results[-1], Quantity):
        return items
    any_z = replace(z, sub="".join((*z.sub.rpartition(",")[:2], "j")))
    share = Fraction(Call("exp", z), Row(over("j"), " ", Call("exp", any_z)))
    return [Line(Equation(results[-1], share, Valued(results[-1])))]


def _largest(values: Array) -> int:
    return int(np.abs(np.nan_to_num(values)).argmax())
