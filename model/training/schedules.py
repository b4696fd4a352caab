"""Schedules: the share of the learning rate that is used, given the share of the horizon that has passed."""

import math
from collections.abc import Callable

_FLOOR = 0.02
"""Where a decay ends, so that training past the horizon still learns."""
_WARM_UP = 0.1


def _cosine(passed: float) -> float:
    return _FLOOR + (1 - _FLOOR) * (1 + math.cos(math.pi * min(passed, 1))) / 2


def _one_cycle(passed: float) -> float:
    if passed < _WARM_UP:
        return 0.1 + 0.9 * passed / _WARM_UP
    return _cosine((passed - _WARM_UP) / (1 - _WARM_UP))


SCHEDULES: dict[str, Callable[[float], float]] = {
    "constant": lambda passed: 1.0,
    "cosine": _cosine,
    "one-cycle": _one_cycle,
    "step": lambda passed: 1.0 if passed < 0.5 else 0.1 if passed < 0.75 else 0.01,
}
