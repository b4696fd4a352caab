"""An explanation without its worked-out numbers: for a student who is to find them, or while there is no input."""

from dataclasses import fields, is_dataclass, replace

from backscope.model.explain.formula import Equation, Formula, Matrix, Number, Quantity, Valued
from backscope.model.explain.neuron import DIAGONAL
from backscope.model.explain.parts import Explanation, HeatMap, Item, Line


def withheld(explanation: Explanation) -> Explanation:
    """What is left is the formulas in symbols, the weights and the biases."""
    sections = []
    for section in explanation.sections:
        items = tuple(kept for item in section.items if (kept := _kept(item)))
        if items:
            sections.append(replace(section, items=items))
    return replace(explanation, sections=tuple(sections))


def _kept(item: Item) -> Item | None:
    if isinstance(item, HeatMap):
        return item if item.key_at(0, 0).kind == "parameter" else None
    if isinstance(item, Line) and isinstance(item.formula, Equation):
        sides = [side for side in item.formula.parts if _is_given(side) or not (_is_result(side) or _tells(side))]
        return replace(item, formula=Equation(*sides)) if len(sides) > 1 else None
    return item if item is DIAGONAL else None


def _is_given(side: Formula) -> bool:
    inner = side.inner if isinstance(side, Valued) else None
    return isinstance(inner, Quantity) and inner.key is not None and inner.key.kind == "parameter"


def _is_result(side: Formula) -> bool:
    return isinstance(side, Number)


def _tells(part: object) -> bool:
    """Whether it shows any number but the constants of a formula."""
    if isinstance(part, Valued | Matrix):
        return True
    if isinstance(part, Number):
        return not (part.whole or isinstance(part.value, int))
    if isinstance(part, tuple):
        return any(map(_tells, part))
    return is_dataclass(part) and any(_tells(getattr(part, field.name)) for field in fields(part))
