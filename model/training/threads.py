"""BLAS threads. The count changes the bits of a result, and two threads crawl beside another busy process."""

from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from backscope.model.training.learner import ENGINE


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def blas_threads(count: int = 1) -> ThreadpoolController:
    """Use `count` threads: for good, or for the length of a `with` block."""
    return _blas().limit(limits=count)


def engine_fingerprint(threads: int = 1) -> str:
    """What must be the same for a replay to give the same bits."""
    kernels = ", ".join(f"{pool['internal_api']} {pool.get('architecture')}" for pool in _blas().info()[:1])
    return f"engine {ENGINE}, numpy {np.__version__}, {kernels or 'system BLAS'}, threads {threads}"
