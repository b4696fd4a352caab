"""One item of an explanation, whole, for the clipboard."""

from backscope.model.explain.formula import Equation, Formula, Matrix, Number, Quantity, Sum, Valued, written_out
from backscope.model.explain.parts import HeatMap, Item, Line, Note, Table, Terms
from backscope.model.explain.render import latex, latex_words, plain_text

MOST_IN_LATEX = 10
"""The columns that amsmath's matrices take. A larger matrix is written with dots."""
_ALL_TERMS = 100_000


def as_text(item: Item, digits: int) -> str:
    """A sum has all its terms. A heat map or a table is rows with tabs, which a spreadsheet takes."""
    match item:
        case Note():
            return item.text
        case HeatMap():
            return "".join("\t".join(map(repr, row.tolist())) + "\n" for row in item.values)
        case Table():
            return "\n".join("\t".join(plain_text(cell, digits) for cell in row) for row in (item.header, *item.rows))
    return plain_text(_formula(item), digits, _ALL_TERMS)


def as_latex(item: Item, digits: int) -> str:
    return latex_words(item.text) if isinstance(item, Note) else latex(_formula(item), digits, _ALL_TERMS)


def result_of(item: Item) -> float | None:
    """The one number that it arrives at, unrounded."""
    if isinstance(item, Terms):
        return item.total.value
    if isinstance(item, Line) and isinstance(item.formula, Equation):
        last = item.formula.parts[-1]
        if isinstance(last, Valued) and isinstance(last.inner, Quantity):
            return last.inner.value
        return last.value if isinstance(last, Number) else None
    return None


def _formula(item: Item) -> Formula:
    match item:
        case Line():
            return item.formula
        case Terms():
            terms = Sum(item.series, *(term.formula for term in item.always))
            return Equation(item.total, Valued(terms), Valued(item.total))
        case HeatMap():
            return Equation(item.symbol, written_out(item.values, MOST_IN_LATEX))
        case Table():
            return Matrix((item.header, *item.rows))
    raise TypeError(f"{type(item).__name__} has no formula")
