"""A matrix from text pasted out of numpy, PyTorch, MATLAB, a spreadsheet or a page."""

import re

import numpy as np

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_PASTED_CHARACTERS, require_at_most
from backscope.model.problems.typed_number import number_or_none, plainly
from backscope.model.text import dimensions

_COMMENT = re.compile(r"(?:^|(?<=[\s;\]]))(?:%|```|#(?![A-Z]+[/!?])).*")  # but not a spreadsheet's #N/A
_NAME = re.compile(r"\A[^\n=\t]{1,40}=")
_CALL = re.compile(r"\A(?:\w+\.)?(?:array|asarray|matrix|tensor|Tensor)\(")
_AFTER_BRACKETS = re.compile(r"(?:,\w+=[\w.<>':\"]+)*,?\)?(\.T|\.?')?;?")
_WRAPPED = re.compile(r"\[[^\[;\n]{50,80}\n[^\[;]*\]")  # a long vector, as numpy prints it
_SCALE = re.compile(r"\A(\S+) +\*\n")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_BRACKETS = str.maketrans("(){}", "[][]")


def parse_matrix(text: str, shape: tuple[int, int] | None = None, what: str = "the pasted numbers") -> Array:
    """The rows as they are written. A `shape` settles what a comma means, and turns a row into a column or back.

    A matrix is never turned: `Problem.build` does that, by the stated layout.
    """
    require_at_most(len(text), MAX_PASTED_CHARACTERS, "characters")
    if shape and 1 in shape and _WRAPPED.fullmatch(text.strip()):
        text = " ".join(text.split())
    readings = _readings(text)
    if shape:
        fitting = [values.reshape(shape) for values in readings if _fits(values, shape)]
        if not fitting:
            raise BackscopeError(f"{what} are {dimensions(readings[0].shape)}, but must be {dimensions(shape)}")
        readings = fitting
    if len(readings) > 1 and not np.array_equal(readings[0], readings[1]):
        raise BackscopeError(
            f"the commas could part numbers ({dimensions(readings[0].shape)}) or be decimal commas "
            f"({dimensions(readings[1].shape)}); write decimal points, or a space after each comma that parts numbers"
        )
    return readings[0]


def _fits(values: Array, shape: tuple[int, int]) -> bool:
    return values.shape == shape or (1 in shape and values.shape == shape[::-1])


def _readings(text: str) -> list[Array]:
    """The one or two matrices that the text can mean."""
    text = "\n".join(_COMMENT.sub("", line).rstrip(" ") for line in plainly(text).splitlines()).strip(" \n")
    text = _CALL.sub("", _NAME.sub("", text).lstrip(" \n"))
    scale, is_turned, is_code = 1.0, False, False
    if (common := _SCALE.match(text)) and (factor := number_or_none(common[1])):  # MATLAB's "1.0e-03 *"
        scale, text = factor.value, text[common.end() :]
    if "[" not in text:
        text = text.translate(_BRACKETS)
    if text.startswith("["):
        end = text.rfind("]") + 1
        after = _AFTER_BRACKETS.fullmatch("".join(text[end:].split()))
        if not after or text.count("[") != text.count("]"):
            raise BackscopeError("the brackets do not hold just one matrix")
        lines, is_turned, is_code = _bracketed_rows(text[:end]), bool(after[1]), True
    else:
        lines = [line.rstrip("; ") for line in text.split("\n") if line.strip(" \t;,")]
        lines = lines[0].split(";") if len(lines) == 1 else lines
    if re.search(r"\.\.\.|…|⋯", "".join(lines)):
        raise BackscopeError("the dots stand for numbers that were left out; print the whole matrix")
    readings, errors = [], []
    for decimal_commas in _comma_meanings(lines, is_code=is_code):
        try:
            values = _numbers(_cells(lines, decimal_commas=decimal_commas)) * scale
            readings.append(values.T if is_turned else values)
        except BackscopeError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return readings


def _bracketed_rows(text: str) -> list[str]:
    if text.count("[") == 1:
        rows = re.split(r"[;\n]", re.sub(r"(?<=,)\n|\.\.\.\n", " ", text[1:-1]))
    else:
        inner = re.compile(r"\[([^\[\]]*)\]")
        if inner.sub("", text).strip("[],; \n\t") or re.match(r"(\[\s*){3}", text):
            raise BackscopeError("the brackets do not hold just one matrix")
        rows = inner.findall(text)
    return [" ".join(row.split()).strip(", ") for row in rows if row.strip()]


def _comma_meanings(lines: list[str], *, is_code: bool) -> tuple[bool, ...]:
    """Whether commas between digits are decimal commas: yes, no, or both where the text does not tell."""
    text = "\n".join(line.strip() for line in lines if not line.lstrip(' "')[:1].isalpha()) or "\n".join(lines)
    if not re.search(r"\d,\d", text):
        return (False,)
    if re.search(r'[\t;"]|\d +[\d+-]', text):  # something else parts the numbers
        tight = re.findall(r"(?<![\d.,])[\d.]+,[\d.,]*\d", text)
        if tight and all(_THOUSANDS.fullmatch(number) for number in tight):
            raise BackscopeError(f"the comma in {tight[0]} could mark thousands or decimals; write a point, or none")
        return (True,)
    if "." in text:
        return (False,)
    if re.search(r"(?<!\d)0\d", re.sub(r"[eE][+-]?\d+", "", text)):  # nobody writes 05 for 5
        return (True,)
    return (False,) if is_code and ", " not in text else (False, True)


def _cells(lines: list[str], *, decimal_commas: bool) -> list[list[str]]:
    comma = r"(?<!\d),|,(?!\d)" if decimal_commas else ","
    separator = next((mark for mark in ("\t", ";", comma) if lines and re.search(mark, lines[-1])), None)
    rows = [[cell.strip(' "') for cell in re.split(separator, line)] if separator else line.split() for line in lines]
    for cells in rows:
        while cells and not cells[-1]:
            cells.pop()
    return rows


def _numbers(rows: list[list[str]]) -> Array:
    """The numbers of a table, less any title, header or column of labels."""

    def is_label(cell: str) -> bool:
        return not cell or (cell[0].isalpha() and cell.lower() not in ("nan", "inf"))

    def is_heading(row: list[str]) -> bool:
        return all(map(is_label, row))

    start = next((index for index, row in enumerate(rows) if not is_heading(row)), len(rows))
    rows = [row for row in rows[start:] if row]
    if not rows:
        raise BackscopeError("there are no numbers to paste")
    if all(is_label(row[0]) for row in rows):
        rows = [row[1:] for row in rows]
    values = []
    for number, row in enumerate(rows, 1):
        typed = [number_or_none(cell) for cell in row]
        if None in typed:
            at = typed.index(None)
            cause = f"{row[at][:40]!r} is not a number" if row[at] else "the cell is empty"
            raise BackscopeError(f"row {number}, column {at + 1}: {cause}")
        if len(row) != len(rows[0]):
            raise BackscopeError(f"row {number} has {len(row)} numbers, but row 1 has {len(rows[0])}")
        values.append([cell.value for cell in typed if cell])
    return np.array(values)
