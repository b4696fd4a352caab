"""Reading a CSV or TSV file into columns of numbers and words."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from backscope.model.arrays import Array, Report, part_of, unreported
from backscope.model.data.cells import NO_NUMBER, SWAP_MARKS, decimal_marks, name_key, read_cell
from backscope.model.data.column import Column, one_spelling
from backscope.model.data.delimited import Layout, Record, find_layout, find_separator, records
from backscope.model.data.lines import text_lines, whole_characters
from backscope.model.data.unpacking import unpack
from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_CELLS, MAX_MAGNITUDE, require_at_most
from backscope.model.text import class_name, counted, listed, tidy

_CELLS_AT_ONCE = 100_000
_PREVIEW_BYTES = 1 << 20
_TOTALS = ("total", "totals", "sum", "average", "mean")


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    lines: Array
    """The line of the file that each row is on."""
    notes: list[str]

    @property
    def has_header(self) -> bool:
        return any(column.named for column in self.columns)


class _Block(NamedTuple):
    numbers: Array
    """With 0 where a word stands."""
    words: dict[int, Array]
    """For each column that has words, its cells, with "" where no word stands."""
    lines: Array


def read_table(path: Path, report: Report = unreported, *, preview: bool = False) -> Table:
    """With `preview`, only the first megabyte is read."""
    notes: list[str] = []
    lines = _first_lines(path, notes) if preview else text_lines(unpack(path, part_of(report, 0, 0.1)), notes)
    while lines and not lines[-1].strip():
        lines.pop()
    separator = find_separator(lines)
    head = _head(records(lines, separator))
    if not head:
        raise BackscopeError("it is empty")
    layout = find_layout(head)
    if layout.width < 2:
        raise BackscopeError(f"line {head[-1].line} has one column, but a table needs inputs and a target")
    require_at_most((len(lines) - lines.count("")) * layout.width, MAX_CELLS, "cells")
    if layout.titles:
        notes.append(f"Skipped {counted(layout.titles, 'row')} above the table.")
    if layout.units:
        notes.append(f"Skipped the units on line {layout.units.line}.")
    if layout.header and any(cell.strip().isdecimal() for cell in layout.header.cells):
        notes.append(f"The numbers on line {layout.header.line} were taken as the columns' names.")
    marks = decimal_marks(cell for record in head if record.line > layout.start for cell in record.cells)
    if "," in marks:
        notes.append("Commas in numbers were read as decimal marks.")
    blocks = list(_blocks(lines, separator, marks, layout, notes, part_of(report, 0.1, 1)))
    if not blocks:
        raise BackscopeError("it has no rows of samples")
    return _joined(blocks, layout, notes)


def _first_lines(path: Path, notes: list[str]) -> list[str]:
    content = unpack(path, most=_PREVIEW_BYTES)
    if len(content) < _PREVIEW_BYTES:
        return text_lines(content, notes)
    lines = text_lines(whole_characters(content), notes)[:-1]
    quotes = np.cumsum([line.count('"') for line in lines])  # so that no quoted cell of several lines is cut in two
    return lines[: np.flatnonzero(quotes % 2 == 0).max(initial=0) + 1]


def _head(rows: Iterator[Record]) -> list[Record]:
    head: list[Record] = []
    for record in rows:
        head.append(record)
        if len(head) >= 8 and len(head) * len(record.cells) > 20_000:
            break
    return head


def _blocks(
    lines: list[str], separator: str, marks: str, layout: Layout, notes: list[str], report: Report
) -> Iterator[_Block]:
    at, remarks = layout.start, []
    irregular: set[int] = set()  # the columns in which words or gaps have been met
    while at < len(lines):
        report(at / len(lines))
        end = min(len(lines), at + max(1, _CELLS_AT_ONCE // layout.width))
        # The last row may be a total, which only reading row by row would notice.
        if not (irregular and end == len(lines)) and (
            block := _quick_block(lines[at:end], at, separator, marks, layout.width, irregular)
        ):
            yield block
            at = end
            continue
        rows, reached = [], len(lines)
        for record in records(lines, separator, at):
            if _is_remark(record, layout, is_last=record.last_line == len(lines)):
                remarks.append(str(record.line))
            else:
                rows.append(_fitted(record, layout.width))
            if record.last_line >= end:
                reached = record.last_line
                break
        at = reached
        if rows:
            block = _mixed_block(rows, marks)
            irregular.update(block.words, np.flatnonzero(np.isnan(block.numbers).any(axis=0)).tolist())
            yield block
    if remarks:
        notes.append(f"Skipped remarks, totals or repeated headers, on line {listed(remarks)}.")


def _quick_block(
    lines: list[str], before: int, separator: str, marks: str, width: int, irregular: set[int]
) -> _Block | None:
    """The quick way, if all but the `irregular` columns are plain numbers. It gives what reading by rows would."""
    if not lines[0].strip() or len(irregular | {0}) == width:
        return None
    swap = SWAP_MARKS if "," in marks else {}  # numpy reads only decimal points
    if swap:
        if marks != "," or separator == ",":
            return None
        lines = [line.translate(swap) for line in lines]
    place: defaultdict[str, int] = defaultdict(count().__next__)
    converters: dict[Any, Any] = dict.fromkeys(irregular, place.__getitem__)
    try:
        numbers = np.loadtxt(
            lines, delimiter=separator.strip(" ") or None, comments=None, quotechar='"', ndmin=2, converters=converters
        )
        values, words = _read_cells([cell.translate(swap) for cell in place], marks)
    except ValueError:
        return None
    if numbers.shape != (len(lines), width) or not np.abs(numbers).max() <= MAX_MAGNITUDE:
        return None
    if lines[-1].count('"') % 2 or any('"' in cell for cell in place):
        return None
    wordy = {}
    for at in irregular:
        places = numbers[:, at].astype(np.intp)
        numbers[:, at] = values[places]
        if (words != "")[places].any():
            wordy[at] = words[places]
    return _Block(_compact(numbers), wordy, np.arange(len(lines)) + before + 1)


def _read_cells(cells: Collection[str], marks: str, rows: Sequence[Record] = ()) -> tuple[Array, Array]:
    """Each cell's number (0 for a word) and its word ("" for a number). An error names its line among `rows`."""
    numbers, words = np.zeros(len(cells)), np.full(len(cells), "", object)
    for at, cell in enumerate(cells):
        try:
            value = read_cell(cell, marks)
        except BackscopeError as error:
            line = next((row.line for row in rows if cell in row.cells), None)
            raise BackscopeError(f"line {line}: {error}") from error
        (words if isinstance(value, str) else numbers)[at] = value
    return numbers, words


def _compact(numbers: Array) -> Array:
    """Pixels as bytes, which take an eighth of the memory."""
    with np.errstate(invalid="ignore"):
        small = numbers.astype(np.uint8)
    return small if (small == numbers).all() else numbers


def _is_remark(record: Record, layout: Layout, *, is_last: bool) -> bool:
    first = record.cells[0].strip()
    if (layout.header and record.cells == layout.header.cells) or (is_last and first.casefold() in _TOTALS):
        return True
    if first.startswith("#") and len(record.cells) != layout.width:
        return True
    is_alone = (layout.width > 2 or len(record.cells) == 1) and not any(map(str.strip, record.cells[1:2]))
    return is_alone and not any(map(str.strip, record.cells[2:])) and isinstance(read_cell(first, "."), str)


def _fitted(record: Record, width: int) -> Record:
    cells = record.cells
    if len(cells) == width:
        return record
    if len(cells) < width or any(map(str.strip, cells[width:])):
        raise BackscopeError(f"line {record.line} has {counted(len(cells), 'cell')}, but the other rows have {width}")
    return record._replace(cells=cells[:width])


def _mixed_block(rows: list[Record], marks: str) -> _Block:
    cells = list(chain.from_iterable(record.cells for record in rows))
    place = {cell: at for at, cell in enumerate(dict.fromkeys(cells))}
    numbers, words = _read_cells(place, marks, rows)
    places = np.fromiter(map(place.__getitem__, cells), np.intp, len(cells)).reshape(len(rows), -1)
    wordy = np.flatnonzero((words != "")[places].any(axis=0)).tolist()
    lines = np.array([record.line for record in rows])
    return _Block(_compact(numbers)[places], {at: words[places[:, at]] for at in wordy}, lines)


def _joined(blocks: list[_Block], layout: Layout, notes: list[str]) -> Table:
    lines = np.concatenate([block.lines for block in blocks])
    kind = np.result_type(*{block.numbers.dtype for block in blocks})
    numbers = np.concatenate(
        [block.numbers.T for block in blocks], axis=1, out=np.empty((layout.width, len(lines)), kind)
    )
    wordy = {at for block in blocks for at in block.words}
    names, columns = _names(layout), []
    if layout.header and len(layout.header.cells) < layout.width and not np.isnan(numbers[-1]).all():
        # R writes no name above its first column, of row names. Otherwise nobody can tell which name is lacking.
        if 0 not in wordy and not Column("", numbers[0], named=False).is_identifier:
            raise _header_mismatch(layout.header, layout.width)
        names = ["", *names[:-1]]
        notes.append("The header is one name short, so the first column was taken for row names.")
    for at, given in enumerate(names):
        name, values = given or f"column {at + 1}", numbers[at]
        if at in wordy:
            words = np.concatenate([block.words.get(at, np.full(len(block.lines), "", object)) for block in blocks])
            values = _numbers_or_words(name, values, words, lines)
        column = Column(name, values, bool(given))
        if given or not column.missing.all():  # spreadsheets leave empty columns beside a table
            columns.append(column)
    if len(columns) < 2:
        raise BackscopeError("it has fewer than two columns with values, but a table needs inputs and a target")
    return Table(columns, lines, notes)


def _names(layout: Layout) -> list[str]:
    if layout.header is None:
        return [""] * layout.width
    names = [tidy(cell) for cell in layout.header.cells]
    if any(names[layout.width :]):
        raise _header_mismatch(layout.header, layout.width)
    names = names[: layout.width]
    seen: Counter[str] = Counter()
    for at, name in enumerate(names):
        seen[name_key(name)] += 1
        if name and seen[name_key(name)] > 1:
            names[at] = f"{name} ({seen[name_key(name)]})"
    return names + [""] * (layout.width - len(names))


def _header_mismatch(header: Record, width: int) -> BackscopeError:
    return BackscopeError(f"the header on line {header.line} has {len(header.cells)} names for {width} columns")


def _numbers_or_words(name: str, numbers: Array, words: Array, lines: Array) -> Array:
    """A column that has words in it, as the one kind that it is."""
    has_word = words != ""
    has_number = ~has_word & ~np.isnan(numbers)
    if has_number.any():
        real = np.flatnonzero([bool(word) and word.casefold() not in NO_NUMBER for word in words])
        if not len(real):
            return np.where(has_word, np.nan, numbers)
        # A few words among many numbers are slips. Taking the numbers for categories would hide that.
        many = len(np.unique(numbers[has_number])) > 12
        if has_number.sum() >= (2 if many else 50) * len(real) or (len(real) == 1 and has_number.sum() > 2):
            raise BackscopeError(
                f"line {lines[real[0]]}: {words[real[0]][:40]!r} is not a number, unlike the rest of {name!r}; "
                "correct it or leave the cell empty"
            )
        words[has_number] = [class_name(number) for number in numbers[has_number].tolist()]
    return one_spelling(words)
