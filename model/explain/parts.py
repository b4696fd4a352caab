"""What an explanation is made of. A panel lays these out, and works out nothing of its own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypeAlias

from backscope.model.arrays import Array
from backscope.model.explain.formula import Equation, Formula, Key, Number, Quantity, Series, Valued, Words, written_out
from backscope.model.explain.render import DIGITS, TERMS, latex, latex_words, plain_text


class Phase(Enum):
    FORWARD = "forward"
    BACKWARD = "backward"
    UPDATE = "update"


@dataclass(frozen=True)
class Line:
    formula: Formula
    caption: str = ""
    """Plain words that go with it."""


@dataclass(frozen=True)
class Note:
    text: str
    warning: bool = False


class Term(NamedTuple):
    formula: Formula
    """In symbols. `Valued(formula)` is the same in numbers."""
    value: float
    key: Key | None
    """The weight, neuron or sample that it stands for, to light or to select."""


@dataclass(frozen=True)
class Terms:
    """A sum for bars: its terms, largest first, and those that are always shown. Together they make `total`."""

    series: Series
    key_of: Callable[[int], Key]
    total: Quantity
    always: tuple[Term, ...] = ()

    @property
    def count(self) -> int:
        return len(self.series.values)

    @property
    def reach(self) -> float:
        """The size of the longest bar."""
        return max([float(abs(self.series.values).max(initial=0)), *(abs(term.value) for term in self.always)])

    def largest(self, count: int | None = None, start: int = 0) -> list[Term]:
        """The `count` largest (None for all), less the first `start`."""
        series = self.series
        return [Term(series.term(i), float(series.values[i]), self.key_of(i)) for i in series.largest(count)[start:]]

    def rest(self, shown: int) -> tuple[int, float]:
        """How many terms follow the `shown` largest, and their sum."""
        others = self.series.largest()[shown:]
        return len(others), float(self.series.values[others].sum())


@dataclass(frozen=True, eq=False)
class Curve:
    """A function, with a point on it and the tangent there."""

    x: Array
    y: Array
    point: tuple[float, float]
    slope: float
    x_label: Formula
    y_label: Formula


@dataclass(frozen=True, eq=False)
class HeatMap:
    """Signed values in rows and columns. In a backward or update section they take the gradients' colours."""

    symbol: Formula
    values: Array
    key_at: Callable[[int, int], Key]
    """What the cell at (row, column) stands for."""
    caption: str = ""
    is_picture: bool = False
    """Whether it is laid out as the input picture is."""


@dataclass(frozen=True)
class Table:
    header: tuple[Formula, ...]
    rows: tuple[tuple[Formula, ...], ...]


Item: TypeAlias = Line | Note | Terms | Curve | HeatMap | Table


@dataclass(frozen=True)
class Section:
    title: str
    phase: Phase
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Explanation:
    """Titles, captions and notes are plain text that may hold a user's class names: escape them in rich text."""

    title: str
    subtitle: str
    sections: tuple[Section, ...]

    def as_text(self, digits: int = DIGITS) -> str:
        """For the clipboard."""
        return "\n".join(self._lines(str, lambda formula: plain_text(formula, digits)))

    def as_latex(self, digits: int = DIGITS) -> str:
        return "\n\n".join(filter(None, self._lines(latex_words, lambda formula: f"${latex(formula, digits)}$")))

    def _lines(self, words: Callable[[str], str], maths: Callable[[Formula], str]) -> Iterator[str]:
        yield words(f"{self.title}: {self.subtitle}")
        for section in self.sections:
            yield from ("", words(section.title))
            for item in section.items:
                if isinstance(item, Line):
                    yield (words(f"{item.caption}: ") if item.caption else "") + maths(item.formula)
                elif isinstance(item, Note):
                    yield words(item.text)
                elif isinstance(item, Terms):
                    for term in (*item.largest(TERMS), *item.always):
                        yield maths(Equation(term.formula, Valued(term.formula), Number(term.value)))
                    count, rest = item.rest(TERMS)
                    if count:
                        yield maths(Equation(Words(f"{count:,} more"), Number(rest)))
                    yield words("In all: ") + maths(Equation(item.total, Valued(item.total)))
                elif isinstance(item, HeatMap):
                    yield maths(Equation(item.symbol, written_out(item.values)))
                elif isinstance(item, Table):
                    yield from (words(" | ").join(map(maths, row)) for row in (item.header, *item.rows))


def section(title: str, phase: Phase, *items: Item | None) -> Section:
    """A section of the items that apply."""
    return Section(title, phase, tuple(item for item in items if item is not None))
