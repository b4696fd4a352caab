"""What one cell of a table says: a number as some country writes it, a word, or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable

from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_MAGNITUDE
from backscope.model.text import tidy

_MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"})
_SHEET_ERRORS = {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
NO_NUMBER = frozenset({"none", "-", "--", "–", "—", ".", "..", "missing", "unknown", "n.a."}) | _SHEET_ERRORS
"""These are missing cells among numbers, but values among words."""

_PLAIN = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:[, '’][0-9]{3})+(?:\.[0-9]*)?")
_TO_ASCII = str.maketrans("−０１２３４５６７８９．，－", "-0123456789.,-")
_SIGNS = "$€£¥% "
_ACCOUNTING = re.compile(r"\((.+)\)|(.+)-|-([$€£¥].+)")  # (4.50), 4.50- and -$4.50
SWAP_MARKS = str.maketrans(",.", ".,")


def key(word: str) -> str:
    """What spellings of one word have in common. A single letter keeps its case, since a and A may be two classes."""
    word = unicodedata.normalize("NFKC", word)
    return word if len(word) == 1 else word.casefold().removesuffix(".")


def name_key(name: str) -> str:
    """What spellings of one column's name have in common, as with "Body mass" and "body_mass"."""
    return re.sub(r"[\s_.]+", "", key(name).casefold())


def is_missing(word: str) -> bool:
    return word.casefold() in _MISSING


def readings(word: str) -> tuple[float | None, float | None]:
    """The number that a tidy cell holds if the decimal mark is a point, and if it is a comma."""
    text = word.translate(_TO_ASCII).strip(_SIGNS)
    if negative := _ACCOUNTING.fullmatch(text):
        text = "-" + (negative[1] or negative[2] or negative[3]).strip(_SIGNS)
    return _with_point(text), _with_point(text.translate(SWAP_MARKS))


def _with_point(text: str) -> float | None:
    if _PLAIN.fullmatch(text):
        return float(text)
    return float(re.sub("[, '’]", "", text)) if _GROUPED.fullmatch(text) else None


def decimal_marks(cells: Iterable[str]) -> str:
    """The decimal marks that these cells prove to be in use: "", ".", "," or both."""
    found = {(point is None, comma is None) for point, comma in (readings(tidy(cell)) for cell in set(cells))}
    return "." * ((False, True) in found) + "," * ((True, False) in found)


def read_cell(cell: str, marks: str) -> float | str:
    """A number, NaN for a missing cell, or else the word. `marks` settles what 1,234 and 1.234 mean."""
    if cell.isascii() and cell.isdigit() and len(cell) < 30:
        return float(cell)
    word = tidy(cell)
    if is_missing(word):
        return math.nan
    point, comma = readings(word)
    if point is not None and comma is not None and point != comma:
        if marks == ".," or (not marks and "," in word):
            raise BackscopeError(
                f"{word!r} could be {point:g} or {comma:g}; write numbers with a decimal point and no thousands marks"
            )
        point = comma if marks == "," else point
    number = comma if point is None else point
    if number is not None and abs(number) > MAX_MAGNITUDE:
        raise BackscopeError(f"{word[:40]!r} is too large a number; the limit is {MAX_MAGNITUDE:g}")
    return word if number is None else number
