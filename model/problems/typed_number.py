"""One number as a person types it, with how precisely it was given."""

import math
import re
from decimal import Decimal
from typing import NamedTuple

from backscope.model.errors import BackscopeError

_FRACTIONS = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4"}
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "⁄": "/", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "\ufeff": ""})
_DECIMAL = r"[+-]?(?:\d{1,400}(?:\.\d{0,400})?|\.\d{1,400})(?:[eE][+-]?\d{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL}))?", re.ASCII)
_TIMES_TEN = re.compile(r" ?[×x*·] ?10(?:\^\(?([+-]?\d+)\)?|(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+))")
_LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


class Typed(NamedTuple):
    value: float
    rounding: float
    """Half a unit of its last digit: the most that rounding can have moved it. 0 for a fraction."""


def plainly(text: str) -> str:
    """Typographic minus signs, spaces and powers of ten, as a program writes them."""
    return _TIMES_TEN.sub(lambda power: "e" + (power[1] or power[2].translate(_LOWERED)), text.translate(_SPELLINGS))


def number_or_none(text: str) -> Typed | None:
    """The number in text that has been through `plainly`. A comma is a decimal comma."""
    sign, rest = (text[0], text[1:]) if text.startswith("-") else ("", text)
    match = _NUMBER.fullmatch(sign + _FRACTIONS.get(rest, rest).replace(",", "."))
    if not match or (match[2] and not float(match[2])):
        return None
    value = float(match[1]) / float(match[2] or 1)
    if not math.isfinite(value):
        return None
    return Typed(value, 0.0 if match[2] else 0.5 * 10.0 ** min(300, int(Decimal(match[1]).as_tuple().exponent)))


def parse_number(text: str) -> Typed:
    """Such as 0.25, 0,25, −1/4, 2.5e-1 or 2.5×10^-1."""
    cleaned = re.sub(r"(?<=[/+-]) | (?=/)", "", " ".join(plainly(text).split()).lstrip("=≈ "))
    number = number_or_none(cleaned)
    if number is None:
        raise BackscopeError(f"{text.strip()[:40]!r} is not a number")
    return number
