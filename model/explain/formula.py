"""Formulas as trees. One tree gives the line in symbols, the line in numbers, and its value.

A plain string in a formula is an operator or punctuation. Text that a user wrote goes in `Words`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from backscope.model.arrays import Array
from backscope.model.network.activations import ACTIVATIONS


class Key(NamedTuple):
    """Which number of a pass is meant. `workings.KINDS` lists the kinds. Neurons and samples count from 0."""

    kind: str
    layer: int = 0
    neuron: int = 0
    source: int | None = None
    """For what belongs to a parameter: the neuron that the weight comes from, or None for the bias."""
    sample: int | None = None
    """None for what belongs to the whole batch."""


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str
    sub: str = ""
    sup: str = ""


@dataclass(frozen=True, slots=True)
class Words:
    text: str


@dataclass(frozen=True, slots=True)
class Number:
    value: float
    whole: bool = False
    """Whether it is a constant that is never rounded, such as 0.999."""


@dataclass(frozen=True, slots=True)
class Quantity:
    """It shows as its symbol, and inside `Valued` as its number."""

    symbol: "Formula"
    value: float
    key: Key | None = None


@dataclass(frozen=True, slots=True)
class Valued:
    inner: "Formula"


@dataclass(frozen=True, slots=True)
class Minus:
    inner: "Formula"


@dataclass(frozen=True, slots=True)
class Fraction:
    above: "Formula"
    below: "Formula"


@dataclass(frozen=True, slots=True)
class Power:
    base: "Formula"
    exponent: "Formula"


@dataclass(frozen=True, slots=True)
class Call:
    """One of `FUNCTIONS`, or an activation by its name."""

    name: str
    argument: "Formula"
    derivative: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    """A sum that may be long. A term's formula is built only when it is shown."""

    values: Array
    term: Callable[[int], "Formula"]

    def __post_init__(self) -> None:
        object.__setattr__(self, "term", cache(self.term))

    def largest(self, count: int | None = None) -> list[int]:
        return np.argsort(-np.abs(self.values), kind="stable")[:count].tolist()


@dataclass(frozen=True, slots=True)
class Matrix:
    rows: tuple[tuple["Formula", ...], ...]


@dataclass(frozen=True, slots=True, init=False)
class _Several:
    parts: tuple["Formula", ...]

    def __init__(self, *parts: "Formula | None") -> None:
        """A part that is None is left out, as a bias is where there is none."""
        object.__setattr__(self, "parts", tuple(part for part in parts if part is not None))


class Row(_Several):
    """Parts side by side."""


class Sum(_Several):
    pass


class Product(_Several):
    pass


class Equation(_Several):
    """Sides joined by =, or by ≈ where a number beside the sign is rounded."""


Formula: TypeAlias = (
    str | Symbol | Words | Number | Quantity | Valued | Minus | Fraction | Power | Call | Series | Matrix | _Several
)

ONE, TWO = Number(1), Number(2)
HALF = Fraction(ONE, TWO)
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "exp": np.exp,
    "ln": np.log,
    "log": np.log10,
    "√": np.sqrt,
    "sign": np.sign,
}


def difference(left: Formula, right: Formula) -> Formula:
    return Sum(left, Minus(right))


def partial(above: Formula, below: Formula) -> Formula:
    return Fraction(Row("∂", above), Row("∂", below))


def over(index: str) -> Formula:
    """Σ, with its index."""
    return Symbol("Σ", index)


def written_out(values: Array, most: int = 6) -> Matrix:
    """A matrix of numbers, with dots in place of its middle where it has more than `most` rows or columns."""

    def kept(count: int) -> list[int | None]:
        return [*range(count)] if count <= most else [*range(most - 3), None, count - 1]

    def cell(row: int | None, column: int | None) -> Formula:
        if row is None:
            return "⋱" if column is None else "⋮"
        return "⋯" if column is None else Number(float(values[row, column]))

    return Matrix(tuple(tuple(cell(row, column) for column in kept(values.shape[1])) for row in kept(len(values))))


@np.errstate(all="ignore")
def evaluate(formula: Formula, value_of: Callable[[Quantity], float] = lambda quantity: quantity.value) -> float:
    """Do the arithmetic that a formula shows. `value_of` may put other numbers in, such as a student's."""

    def value(part: Formula) -> float:
        match part:
            case Quantity():
                return value_of(part)
            case Number():
                return part.value
            case Product():
                total = 1.0
                for factor in part.parts:
                    if not total:  # 0 · ln 0 is a term that the loss does not have
                        break
                    total *= value(factor)
                return total
            case Sum():
                return sum(map(value, part.parts))
            case Series():
                return sum(value(part.term(index)) for index in range(len(part.values)))
            case Minus():
                return -value(part.inner)
            case Valued():
                return value(part.inner)
            case Fraction():
                return float(np.divide(value(part.above), value(part.below)))
            case Power():
                return float(np.power(value(part.base), value(part.exponent), dtype=float))
            case Call() if part.name in FUNCTIONS:
                return float(FUNCTIONS[part.name](value(part.argument)))
            case Call():
                activation, z = ACTIVATIONS[part.name], np.array([value(part.argument)], float)
                a = activation.apply(z)
                return float((activation.slope(z, a) if part.derivative else a)[0])
        raise TypeError(f"{type(part).__name__} has no value")

    return float(value(formula))
