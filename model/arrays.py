"""The array type with a few quick operations on it, and the callback that long work takes."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

Report = Callable[[float], None]
"""Called by long work with the share done, from 0 to 1. It cancels the work by raising."""


def unreported(_share: float) -> None:
    """The `Report` of a caller that does not watch."""


def part_of(report: Report, start: float, end: float) -> Report:
    """The report of one stage of the work, which fills the share from `start` to `end`."""
    return lambda share: report(start + share * (end - start))


def frozen(values: Array) -> Array:
    """A read-only view, so that a record cannot be changed through it."""
    view = np.asarray(values).view()
    view.flags.writeable = False
    return view


@lru_cache(256)
def constant(value: float, dtype: Any, *shape: int) -> Array:
    """An array full of `value`, made once. On a small batch, numpy's overhead for each call is most of the time.

    A ready array is taken quicker than a Python number, and a product with ones is quicker than `sum`.
    """
    return frozen(np.full(shape, value, dtype))


def row_sums(rows: Array) -> Array:
    """Each row's sum, as a column."""
    return rows.dot(constant(1, rows.dtype, rows.shape[-1], 1))


def aligned(values: Array) -> Array:
    """A copy of a flat array that starts on a cache line. Passes over it in place are a quarter quicker."""
    room = np.empty(values.size + 16, values.dtype)
    start = -room.ctypes.data % 64 // room.itemsize
    copy = room[start : start + values.size]
    copy[:] = values
    return copy
