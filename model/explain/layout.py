"""From a formula to the marks on the page: rounding, brackets, ≈ and dots are settled here, once for every output."""

from dataclasses import dataclass
from typing import TypeAlias

from backscope.model.explain import formula as f
from backscope.model.explain.formula import Formula, Symbol, Words
from backscope.model.network.activations import ACTIVATIONS
from backscope.model.numbers import figures, relation


@dataclass(frozen=True, slots=True)
class Digits:
    text: str


@dataclass(frozen=True, slots=True)
class Raised:
    marks: "Marks"


@dataclass(frozen=True, slots=True)
class Root:
    marks: "Marks"


@dataclass(frozen=True, slots=True)
class Stack:
    above: "Marks"
    below: "Marks"
    inline: "Marks"
    """The same fraction on one line, with the brackets that it then needs."""


@dataclass(frozen=True, slots=True)
class Grid:
    rows: list[list["Marks"]]


Mark: TypeAlias = str | Symbol | Words | Digits | Raised | Root | Stack | Grid
Marks: TypeAlias = list[Mark]

# How tightly a part holds together. It is bracketed where its place needs more.
_SUM, _SIGNED, _FRACTION, _PRODUCT, _ATOM = range(5)


def lay_out(formula: Formula, digits: int, terms: int) -> Marks:
    """A sum of more than `terms` terms shows its largest, and the rest as one."""
    return _Layout(digits, terms).marks(formula)


class _Layout:
    def __init__(self, digits: int, terms: int) -> None:
        self.digits, self.terms = digits, terms
        self.valued = self.rounded = False

    def marks(self, formula: Formula, needs: int = _SUM) -> Marks:
        return _bracketed(*self._bound(formula), needs)

    def _bound(self, part: Formula) -> tuple[Marks, int]:
        match part:
            case str() | Symbol() | Words():
                return [part], _ATOM
            case f.Number():
                return self._number(part.value, 15 if part.whole else self.digits)
            case f.Quantity():
                return self._number(part.value, self.digits) if self.valued else self._bound(part.symbol)
            case f.Valued():
                before, self.valued = self.valued, True
                result = self._bound(part.inner)
                self.valued = before
                return result
            case f.Minus():
                return ["−", *self.marks(part.inner, _FRACTION)], _SIGNED
            case f.Sum() | f.Series():
                return self._sum(self._terms(part))
            case f.Product() if len(part.parts) == 1:
                return self._bound(part.parts[0])
            case f.Product():
                factors = [self._factor(factor) for factor in part.parts]
                return [mark for factor in factors for mark in (" · ", *factor)][1:], _PRODUCT
            case f.Fraction() if part == f.HALF:
                return ["½"], _ATOM
            case f.Fraction():
                above, below = self._bound(part.above), self._bound(part.below)
                inline = [*_bracketed(*above, _PRODUCT), "/", *_bracketed(*below, _ATOM)]
                return [Stack(above[0], below[0], inline)], _FRACTION
            case f.Power():
                base = self.marks(part.base, _ATOM)
                is_raised = isinstance(base[-1], Symbol) and base[-1].sup
                is_scientific = isinstance(base[-1], Digits) and "e" in base[-1].text
                base = ["(", *base, ")"] if is_raised or is_scientific else base
                return [*base, Raised(self.marks(part.exponent))], _ATOM
            case f.Call(name="√"):
                return [Root(self.marks(part.argument))], _ATOM
            case f.Call():
                name = Words(ACTIVATIONS[part.name].title if part.name in ACTIVATIONS else part.name)
                return [name, "′(" if part.derivative else "(", *self.marks(part.argument), ")"], _ATOM
            case f.Matrix():
                return [Grid([[self.marks(cell) for cell in row] for row in part.rows])], _ATOM
            case f.Equation():
                return self._equation(part), _SUM
            case _:
                return self._row(part.parts)

    def _row(self, parts: tuple[Formula, ...]) -> tuple[Marks, int]:
        marks: Marks = []
        for before, part, after in zip(("", *parts), parts, (*parts[1:], ""), strict=False):
            is_enclosed = before in ("(", "[") and after in (")", "]")
            marks += self.marks(part) if is_enclosed else self._factor(part)
        return marks, _PRODUCT if " " in parts else _ATOM

    def _factor(self, part: Formula) -> Marks:
        return self.marks(part, _FRACTION)

    def _number(self, value: float, digits: int) -> tuple[Marks, int]:
        # Round numbers that nearly cancel leave binary noise, which is no rounding to speak of. An output that is
        # almost 1 is another matter.
        if digits < 13 and abs(short := float(f"{value:.13g}")) != 1:
            value = short
        self.rounded |= relation(value, digits) == "≈"
        return [Digits(figures(value, digits))], _SIGNED if value < 0 else _ATOM

    def _terms(self, part: Formula) -> list[Formula]:
        if isinstance(part, f.Sum):
            return [term for inner in part.parts for term in self._terms(inner)]
        if not isinstance(part, f.Series):
            return [part]
        if len(part.values) <= self.terms:
            return [part.term(index) for index in range(len(part.values))]
        order = part.largest()
        shown, rest = order[: self.terms // 2], order[self.terms // 2 :]
        others = f.Row(f.Number(float(part.values[rest].sum())), Words(f" [{len(rest):,} more]"))
        return [*map(part.term, shown), others if self.valued else "⋯"]

    def _sum(self, terms: list[Formula]) -> tuple[Marks, int]:
        marks, binding = self._bound(terms[0])
        for term in terms[1:]:
            marks += [" − ", *self._factor(term.inner)] if isinstance(term, f.Minus) else [" + ", *self._factor(term)]
        return marks, binding if len(terms) == 1 else _SUM

    def _equation(self, equation: f.Equation) -> Marks:
        marks: Marks = []
        last: Marks = []
        for side in equation.parts:
            was_rounded, self.rounded = self.rounded, False
            shown = self.marks(side)
            if shown != last:  # a side that would only repeat the one before says nothing
                marks += [" ≈ " if self.rounded or was_rounded else " = ", *shown]
            last = shown
        return marks[1:]


def _bracketed(marks: Marks, binding: int, needs: int) -> Marks:
    return marks if binding >= needs else ["(", *marks, ")"]
