"""The array type, and the callback that long work takes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

Report = Callable[[float], None]
"""Called by long work with the share done, from 0 to 1. It cancels the work by raising."""


def unreported(_share: float) -> None:
    """The `Report` of a caller that does not watch."""


def frozen(values: Array) -> Array:
    """A read-only view, so that a record cannot be changed through it."""
    view = np.asarray(values).view()
    view.flags.writeable = False
    return view
