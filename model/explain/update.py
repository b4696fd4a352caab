"""The update of one weight or bias, in its optimizer's own arithmetic."""

from backscope.model.explain.formula import (
    ONE,
    TWO,
    Call,
    Equation,
    Formula,
    Fraction,
    Key,
    Number,
    Power,
    Product,
    Quantity,
    Row,
    Sum,
    Symbol,
    Valued,
    difference,
    evaluate,
)
from backscope.model.explain.parts import Line, Note, Phase, Section, section
from backscope.model.explain.workings import Workings, worked
from backscope.model.network.optimizers import ADAM_DECAY, EPSILON, MOMENTUM, OPTIMIZERS, RMSPROP_DECAY, UpdateRule


def update_section(work: Workings, key: Key, rule: UpdateRule) -> Section:
    title = f"Update ({OPTIMIZERS[rule.optimizer].title})"
    if key.source is None and not rule.update_biases:
        return section(title, Phase.UPDATE, Note("Biases do not learn here, so this one stays as it is."))
    old, new, gradient = (work.q(kind, *key[1:4]) for kind in ("parameter", "updated", "gradient"))
    lines, direction = _direction(work, key, rule, gradient)
    change = Quantity(Row("Δ", old.symbol), new.value - old.value)
    return section(
        title,
        Phase.UPDATE,
        *lines,
        Line(worked(new, difference(old, Product(work.q("rate"), direction)))),
        Line(Equation(change, Valued(change)), "The change"),
    )


def _direction(work: Workings, key: Key, rule: UpdateRule, gradient: Quantity) -> tuple[list[Line], Formula]:
    """The lines that advance the moments, and what the rate then multiplies."""
    names = OPTIMIZERS[rule.optimizer].moments
    if not names:
        return [], gradient
    index = work.trace.network.index_of(key.layer, key.source, key.neuron)
    old = [Quantity(Symbol(name), float(moment[index])) for name, moment in zip(names, rule.moments, strict=True)]
    new = [
        Quantity(Symbol(name, sup="+"), float(moment.parameters[index]))
        for name, moment in zip(names, work.trace.update.moments, strict=True)
    ]
    g = Quantity(Symbol("g"), gradient.value)
    lines = [Line(Equation(g, gradient, Valued(g)))]

    def average(which: int, decay: float, of: Formula, caption: str) -> Line:
        kept, taken = Number(decay, whole=True), Number(round(1 - decay, 12), whole=True)
        return Line(worked(new[which], Sum(Product(kept, old[which]), Product(taken, of))), caption)

    def unbiased(which: int, decay: float) -> Quantity:
        share = difference(ONE, Power(Number(decay, whole=True), Quantity(Symbol("t"), rule.count)))
        result = Quantity(Symbol(names[which] + "\u0302"), evaluate(Fraction(new[which], share)))
        lines.append(Line(worked(result, Fraction(new[which], share)), "Corrected for its start at 0"))
        return result

    def scaled(above: Formula, squares: Formula) -> Formula:
        return Fraction(above, Sum(Call("√", squares), Number(EPSILON, whole=True)))

    match rule.optimizer:
        case "momentum":
            velocity = Sum(Product(Number(MOMENTUM, whole=True), old[0]), g)
            return [*lines, Line(worked(new[0], velocity), "The velocity")], new[0]
        case "rmsprop":
            return [*lines, average(0, RMSPROP_DECAY, Power(g, TWO), "The running mean of g²")], scaled(g, new[0])
        case "adam":
            lines.append(average(0, MOMENTUM, g, "The running mean of g"))
            lines.append(average(1, ADAM_DECAY, Power(g, TWO), "The running mean of g²"))
            return lines, scaled(unbiased(0, MOMENTUM), unbiased(1, ADAM_DECAY))
    raise KeyError(rule.optimizer)
