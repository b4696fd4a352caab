"""Large array work in two halves, the second on another core if one is free.

The halves are the same whoever runs them, so the bits are too. BLAS's own threads give no such promise, and they
spin while they wait, which makes them crawl beside another busy process.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np

from backscope.model.arrays import Array

_LARGE_PRODUCT = 12_000_000
"""Multiplications. Below this, waking a thread costs more than it saves."""
_second_core = ThreadPoolExecutor(1, "second half")


def in_halves(work: Callable[[slice], object], length: int, edge: int = 16) -> None:
    """Call `work` on both halves of `range(length)`. They meet at a multiple of `edge`: a cache line of float32."""
    middle = length // (2 * edge) * edge or length // 2
    second = _second_core.submit(copy_context().run, work, slice(middle, length))  # the context holds numpy's errstate
    work(slice(0, middle))
    if second.cancel():
        work(slice(middle, length))
    else:
        second.result()


def product(left: Array, right: Array, out: Array | None = None) -> Array:
    """The matrix product."""
    if len(left) * right.size < _LARGE_PRODUCT:
        return left.dot(right, out)
    rows, columns = len(left), right.shape[1]
    result = np.empty((rows, columns), np.result_type(left, right)) if out is None else out
    if rows > columns:
        in_halves(lambda half: np.matmul(left[half], right, out=result[half]), rows)
    else:
        in_halves(lambda half: np.matmul(left, right[:, half], out=result[:, half]), columns)
    return result
