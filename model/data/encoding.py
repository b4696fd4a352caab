"""From a table's columns to a network's inputs. Whatever is learned from the data comes from its training rows."""

import re
from typing import NamedTuple

import numpy as np

from backscope.model.arrays import Array
from backscope.model.data.cells import key, name_key
from backscope.model.data.column import Column
from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_CELLS, MAX_COLUMNS, require_at_most
from backscope.model.network.model import Signature
from backscope.model.text import counted, listed

MOST_CATEGORIES = 100
_IS = " = "
_WITH_UNIT = re.compile(r"[-−]?[0-9][0-9.,]* ?([^\d\s.,]{1,8})")


class Input(NamedTuple):
    """One input of the network: a column's number, or 1 where the column has `category` and else 0."""

    column: Column
    category: str | None = None

    @property
    def name(self) -> str:
        return self.column.name if self.category is None else f"{self.column.name}{_IS}{self.category}"


def choose_inputs(columns: list[Column], train: Array, notes: list[str]) -> list[Input]:
    inputs: list[Input] = []
    left_out: dict[str, list[str]] = {}
    for column in columns:
        seen = column.taking(train)
        if seen.distinct < 2:
            reason = "they are empty or never change"
        elif column.is_identifier and (column.named or len(columns) > 1):
            reason = "they only number the rows"
        elif seen.is_text and seen.distinct > min(MOST_CATEGORIES, max(10, len(train) / 2)):
            reason = "they hold too many different words to learn from"
        else:
            inputs += [Input(column, name) for name in seen.categories()[0]] if seen.is_text else [Input(column)]
            continue
        left_out.setdefault(reason, []).append(column.name)
    sentences = [f"columns since {reason}: {listed(names)}" for reason, names in left_out.items()]
    if not inputs:
        raise BackscopeError(f"no column is left as an input, after leaving out {'; '.join(sentences)}")
    notes += [f"Left out {sentence}." for sentence in sentences]
    if words := list(dict.fromkeys(each.column.name for each in inputs if each.category is not None)):
        notes.append(f"Columns of words became one input of 0 or 1 for each word: {listed(words)}.")
    if measured := [column.name for column in columns if _has_units(column)]:
        notes.append(f"Numbers with a unit, such as 5 kg, count as words. Take the unit out of {listed(measured)}.")
    return inputs


def _has_units(column: Column) -> bool:
    """Whether its first cells are numbers, all followed by the same word."""
    cells = [cell for cell in column.values[:50] if cell] if column.is_text else []
    units = {found[1] if (found := _WITH_UNIT.fullmatch(cell)) else None for cell in cells}
    return len(units) == 1 and None not in units


def feeds(column: Column, like: Signature) -> bool:
    """Whether a model has an input that comes from this column."""
    wanted = name_key(column.name)
    return any(wanted == name or name.startswith(f"{wanted}=") for name in map(name_key, like.input_names))


def match_inputs(columns: list[Column], like: Signature, notes: list[str]) -> list[Input]:
    """A model's own inputs, found among the columns by name, or by their order where either side has no names."""
    ours = list(dict.fromkeys(name.partition(_IS)[0] for name in like.input_names))
    we_have_names = any(not re.fullmatch(r"column \d+", name) for name in ours)
    by_name = {name_key(column.name): column for column in columns}
    same_numbering = bool(ours) and all(name_key(name) in by_name for name in ours)
    if not same_numbering and not (we_have_names and any(column.named for column in columns)):
        count = len(ours) or like.input_size
        if len(columns) != count:
            columns = [column for column in columns if not column.is_identifier]
        if len(columns) != count:
            raise BackscopeError(f"it has {counted(len(columns), 'input column')}, but the network takes {count}")
        notes.append("The columns have no names to match with the network's, so they were taken in their order.")
        if not ours:
            return [_numeric(column) for column in columns]
        by_name = dict(zip(map(name_key, ours), columns, strict=True))
    inputs = [_input_called(name, by_name) for name in like.input_names]
    used = {each.column for each in inputs}
    if spare := [column.name for column in columns if column not in used]:
        notes.append(f"Left out columns that the network does not use: {listed(spare)}.")
    return inputs


def _input_called(name: str, by_name: dict[str, Column]) -> Input:
    if name_key(name) in by_name:
        return _numeric(by_name[name_key(name)])
    for found in re.finditer(_IS, name):
        if column := by_name.get(name_key(name[: found.start()])):
            return Input(column, name[found.end() :])
    raise BackscopeError(f"it has no input column {name.partition(_IS)[0]!r}, which the network needs")


def _numeric(column: Column) -> Input:
    if column.is_text:
        raise BackscopeError(f"{column.name!r} holds words, but the network takes numbers there")
    return Input(column)


def input_rows(inputs: list[Input], train: Array, like: Signature | None, notes: list[str]) -> Array:
    """A row of raw inputs for each sample, with the gaps filled."""
    count = len(inputs[0].column.values)
    require_at_most(len(inputs), MAX_COLUMNS, "inputs")
    require_at_most(len(inputs) * count, MAX_CELLS, "input values")
    rows = np.zeros((len(inputs), count))
    categories: dict[Column, dict[str, int]] = {}
    filled = []
    for at, (column, category) in enumerate(inputs):
        if category is not None:
            categories.setdefault(column, {})[key(category)] = at
            continue
        rows[at] = column.values
        if column.missing.any():
            # Rounded, so that the mean that a model keeps gives the very same filling when its data is read again.
            rows[at, column.missing] = mean = float(f"{_mean(column, train, like, at):.6g}")
            filled.append(f"{column.missing.sum():,} in {column.name} ({mean:.4g})")
    if filled:
        notes.append(f"Missing numbers were filled with the training samples' mean: {listed(filled)}.")
    blank = []
    for column, known in categories.items():
        names, places = column.categories()
        ones = np.array([known.get(key(name), -1) for name in names] + [-1])[places]
        if names and ones.max() < 0:
            raise BackscopeError(f"{column.name!r} has none of the words that the network knows, only {listed(names)}")
        rows[ones[ones >= 0], np.flatnonzero(ones >= 0)] = 1
        if (ones < 0).any():
            blank.append(f"{(ones < 0).sum():,} in {column.name}")
    if blank:
        notes.append(f"Words that are missing, or that training never saw, give 0 on all inputs: {listed(blank)}.")
    return rows.T


def _mean(column: Column, train: Array, like: Signature | None, at: int) -> float:
    if column.missing.all():
        raise BackscopeError(f"{column.name!r} has no values, but the network needs it")
    if like and like.scaling.name == "standard" and len(like.scaling.shift) == like.input_size:
        return like.scaling.shift[at]
    seen = column.values[train][~column.missing[train]]
    return float(seen.mean()) if len(seen) else 0.0
