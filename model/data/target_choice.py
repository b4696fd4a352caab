"""Which column of a table is predicted, and the samples that the table then gives."""

import re

import numpy as np

from backscope.model.data.cells import key, name_key
from backscope.model.data.column import Column
from backscope.model.data.encoding import feeds
from backscope.model.data.pictures import Pictures, as_pictures, picture_shape
from backscope.model.data.samples import Samples
from backscope.model.data.table import Table
from backscope.model.data.targets import CLASS_NAMES, looks_like_classes
from backscope.model.errors import BackscopeError
from backscope.model.network.model import Signature
from backscope.model.text import counted, listed

_TARGET_NAMES = ("target", *CLASS_NAMES, "outcome", "output", "survived", "diagnosis", "response", "result")


def default_target(table: Table, like: Signature | None = None) -> Column:
    """The column that a model predicts, or one with a telling name, or one of classes at either end, or the last."""
    columns = [column for column in table.columns if not column.missing.all()] or table.columns
    if like and like.input_names and table.has_header:
        columns = [column for column in columns if not feeds(column, like)]
        if not columns:
            raise BackscopeError("it has only the network's inputs, and no column of targets")
    by_name = {name_key(column.name): column for column in columns}
    wanted = [name_key(name) for name in like.output_names] if like and like.task == "regress" else []
    if like and like.task == "classify" and len(columns) < 64:
        classes = set(map(key, like.output_names))
        fitting = [c for c in columns if c.distinct <= len(classes) and classes >= set(map(key, c.categories()[0]))]
        if len(fitting) == 1:
            return fitting[0]
    # In a table of x, y and a class, y is an input.
    wanted += [*_TARGET_NAMES, *(() if "x" in by_name and len(columns) > 2 else ("y",))]
    if named := [by_name[name] for name in wanted if name in by_name]:
        return named[0]
    while len(columns) > 1 and _is_unfit(columns[-1]):
        columns = columns[:-1]
    first, last = columns[len(columns) > 2 and columns[0].is_identifier], columns[-1]
    if picture_shape(len(columns) - 1 - (first is not columns[0]), like):
        return max(last, first, key=_label_likeness)
    # A first column of classes is the target only where it is the only such column, as in UCI's wine and letters.
    if not looks_like_classes(last) and looks_like_classes(first) and not first.named:
        return first if first.is_text or sum(map(looks_like_classes, columns)) == 1 else last
    return last


def _is_unfit(column: Column) -> bool:
    is_prose = column.is_text and column.distinct > max(10, len(column.values) / 2)
    is_remark = column.is_text and column.distinct < 2 and bool(column.missing.any())
    return column.is_identifier or is_prose or is_remark


def _label_likeness(column: Column) -> tuple[bool, bool, float]:
    """A corner pixel is nearly always the same, or else takes far more values than there are classes."""
    places = column.categories()[1]
    variety = 1 - np.bincount(places + 1).max() / len(places)
    return column.is_text, column.distinct > 1 and column.is_whole and np.nanmax(column.values) < 100, variety


def find_column(table: Table, name: str) -> Column:
    """By its name in any letter case, or by its number from 1."""
    for spelling in (str, name_key):
        for column in table.columns:
            if spelling(column.name) == spelling(name):
                return column
    if re.fullmatch("[0-9]{1,6}", name) and 1 <= int(name) <= len(table.columns):
        return table.columns[int(name) - 1]
    names = listed([column.name for column in table.columns], 12)
    raise BackscopeError(f"it has no column {name!r}; choose from {names}, or a number from 1 to {len(table.columns)}")


def table_samples(table: Table, target_name: str | None, like: Signature | None) -> Samples:
    if target_name is None and len(table.columns) == 784 and _pictures(table.columns, None, []):
        raise BackscopeError("it has 784 columns of pixels, but no column of labels")
    target = default_target(table, like) if target_name is None else find_column(table, target_name)
    inputs, notes = [column for column in table.columns if column is not target], [*table.notes]
    if not table.has_header:
        notes.append("There is no header, so the columns are numbered from 1.")
    notes.append(
        f"The target is {target.name!r}" + (" by default; you can choose another." if not target_name else ".")
    )
    if target.missing.all():
        raise BackscopeError(f"the target {target.name!r} has no values; choose another column")
    if target.missing.any():
        lines = [str(line) for line in table.lines[target.missing]]
        notes.append(f"Left out {counted(len(lines), 'row')} without a target, on line {listed(lines)}.")
        kept = ~target.missing
        inputs, target = [column.taking(kept) for column in inputs], target.taking(kept)
    return Samples(_pictures(inputs, like, notes) or inputs, [target], notes, target_name=target.name)


def _pictures(columns: list[Column], like: Signature | None, notes: list[str]) -> Pictures | None:
    pixels = columns
    if not picture_shape(len(columns), like):  # there may be an index or a remark beside the pixels
        pixels = [c for c in columns if not (c.is_text or c.is_identifier or c.missing.all())]
    shape = picture_shape(len(pixels), like)
    if not shape or len(columns) - len(pixels) > 3 or any(column.is_text for column in pixels):
        return None
    if all(re.fullmatch(r"(?i)pixel_?[0-9]{1,6}", column.name) for column in pixels):
        pixels = sorted(pixels, key=lambda column: int(re.sub(r"\D", "", column.name)))
    rows = np.stack([column.values for column in pixels]).T
    gaps = int(np.isnan(rows).sum()) if rows.dtype.kind == "f" else 0
    rows = np.nan_to_num(rows, copy=False) if gaps else rows
    if pictures := as_pictures(rows, shape, notes, certain=bool(like and like.is_picture)):
        if gaps:
            notes.append(f"Took {counted(gaps, 'missing pixel')} as blank.")
        if len(pixels) < len(columns):
            notes.append(f"Left out, as they are not pixels: {listed([c.name for c in columns if c not in pixels])}.")
    return pictures
