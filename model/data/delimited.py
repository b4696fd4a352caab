"""Delimited text: its separator, and where its header and its samples begin."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from backscope.model.data.cells import is_missing, readings
from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_COLUMNS, require_at_most
from backscope.model.text import tidy

_SEPARATORS = {",": ",", ";": ";", "\t": "\t", "|": r"\|", " ": r"\d +[-.\d]"}
_UNIT = r"(?:[kcdmµμnM]?(?:[mgsLlVANJW]|Hz|Pa|mol)|h|min|°[CF]?|K|deg|rad|years?|days?|EUR|USD|GBP)[²³]?"
_UNITS = re.compile(rf"\(.*\)|\[.*\]|[-–%$€£¥]?|{_UNIT}(?:/{_UNIT})?")


class Record(NamedTuple):
    line: int
    """Where it starts, counting from 1."""
    last_line: int
    cells: list[str]


def find_separator(lines: list[str]) -> str:
    sample, size = [], 0
    for line in lines:
        if line.strip():
            # Only digits and punctuation tell the dialect, and the detector is far quicker without the rest.
            sample.append(re.sub(r'[^\d,;\t|". -]+', "a", line[:20_000].strip(" ")))
            size += len(sample[-1])
            if len(sample) >= 60 or size > 100_000:
                break
    possible = [
        separator
        for separator, pattern in _SEPARATORS.items()
        if 2 * sum(bool(re.search(pattern, line)) for line in sample) >= len(sample)
    ]
    if {";", "\t"} & set(possible) and not any(re.search(r"(?<!\d),|,(?!\d)|,\d+,", line) for line in sample):
        possible = [separator for separator in possible if separator != ","]  # they are decimal commas
    if len(possible) < 2:
        return possible[0] if possible else " "
    from clevercsv import Detector

    dialect = Detector().detect("\n".join(sample), delimiters=possible)
    return dialect.delimiter if dialect and dialect.delimiter else possible[0]


def records(lines: list[str], separator: str, start: int = 0) -> Iterator[Record]:
    """The rows after the first `start` lines, without the blank ones."""
    stream = (lines[at].strip(" ") + "\n" for at in range(start, len(lines)))
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            if len(cells) > MAX_COLUMNS:
                require_at_most(len(cells), MAX_COLUMNS, f"columns on line {line}")
            if any(map(str.strip, cells)):
                yield Record(line, start + reader.line_num, cells)
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise BackscopeError(f"line {line} has a stray or unclosed quotation mark, or is not text ({error})") from error


class Layout(NamedTuple):
    width: int
    header: Record | None
    start: int
    """The lines before the samples."""
    titles: int
    """The rows above the table."""
    units: Record | None = None
    """A row of units under the header."""


def find_layout(head: list[Record]) -> Layout:
    """Tell titles, the header and samples apart, from the first rows."""
    later = head[len(head) // 2 :]
    width = Counter(len(record.cells) for record in later).most_common(1)[0][0]
    known = {cell: _kind(cell) for cell in {cell for record in head for cell in record.cells}}
    kinds = [[known[cell] for cell in record.cells[:width]] + [""] * (width - len(record.cells)) for record in head]
    columns = list(zip(*kinds[len(head) // 2 :], strict=True))
    numeric = [at for at, column in enumerate(columns) if column.count("number") > column.count("word")]
    filled = [sum(bool(cell.strip()) for cell in record.cells) for record in head]
    usual = sorted(filled[len(head) // 2 :])[len(later) // 2]

    def count(row: int, kind: str) -> int:
        return sum(kinds[row][at] == kind for at in numeric)

    full = [
        row for row in range(len(head)) if 2 * filled[row] > usual and len(head[row].cells) >= min(usual, width - 1)
    ]
    first = next((row for row in full if count(row, "number") > count(row, "word")), None)
    if above := [row for row in full if first is not None and row < first and count(row, "word")]:
        top, has_header = max(above, key=lambda row: (filled[row], row)), True
        if top - 1 in above and _gives_units(head[top]):
            top -= 1
    elif numeric:
        top = full[0] if full else 0
        has_header = count(top, "word") >= max(1, count(top, "number")) or _is_numbered(head, top, kinds, numeric)
        has_header = has_header or _stands_out(head, top, kinds)
    else:
        top = next((row for row in full if filled[row] >= usual), 0)
        has_header = _stands_out(head, top, kinds)
    if has_header:
        units = head[top + 1] if top + 1 < len(head) and count(top + 1, "word") else None
        units = units if units and _gives_units(units) else None
        return Layout(width, head[top], (units or head[top]).last_line, top, units)
    # Sparse rows at the top are samples too, if they are as wide as the rest and have numbers where those do.
    while top and len(head[top - 1].cells) == width and count(top - 1, "number") and not count(top - 1, "word"):
        top -= 1
    return Layout(width, None, head[top].line - 1, top)


def _kind(cell: str) -> str:
    word = tidy(cell)
    return "" if is_missing(word) else "word" if readings(word) == (None, None) else "number"


def _gives_units(record: Record) -> bool:
    return all(_UNITS.fullmatch(tidy(cell)) for cell in record.cells)


def _is_numbered(head: list[Record], top: int, kinds: list[list[str]], numeric: list[int]) -> bool:
    """Whether a row names columns 0, 1, 2, 3... as pandas does, or by rising years or wavelengths beside a word."""
    names = [readings(tidy(head[top].cells[at])) for at in numeric if kinds[top][at] == "number"]
    steps = {after - before for before, after in pairwise(point or comma or 0 for point, comma in names)}
    if len(names) < 4 or min(steps) <= 0:
        return False
    if "word" in kinds[top]:
        return not _comes_again(head, top, kinds)
    return steps == {1}


def _stands_out(head: list[Record], top: int, kinds: list[list[str]]) -> bool:
    """Whether a row is all words, none of which comes again in its column."""
    return "number" not in kinds[top] and "word" in kinds[top] and not _comes_again(head, top, kinds)


def _comes_again(head: list[Record], top: int, kinds: list[list[str]]) -> bool:
    words = [(at, head[top].cells[at]) for at, kind in enumerate(kinds[top]) if kind == "word"]
    return any(record.cells[at : at + 1] == [word] for record in head[top + 1 :] for at, word in words)
