"""A fresh problem with round numbers, from a seed."""

import random
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_SEEDED_NUMBERS, require_at_most
from backscope.model.network.losses import LOSSES
from backscope.model.network.network import Architecture
from backscope.model.problems.problem import Problem

_TRIES = 50
_TENTHS = [tenths / 10 for tenths in range(-9, 10) if tenths]
_INPUTS = [-2.0, -1.5, -1.0, -0.5, 0.5, 1.0, 1.5, 2.0]


def seeded_problem(
    seed: int | str,
    sizes: Sequence[int] = (2, 2, 2),
    activation: str = "sigmoid",
    output_activation: str | None = None,
    loss: str | None = "half-squared-error",
    *,
    samples: int = 1,
    biases: bool = True,
    softmax_derivative: str = "exact",
) -> Problem:
    """The same seed, a number or a name, gives the same problem everywhere. With no `loss` it is forward only."""
    last = output_activation or (LOSSES[loss].needs if loss in LOSSES else None) or "sigmoid"
    activations = (activation,) * (len(sizes) - 2) + (last,)
    shape = Architecture(tuple(sizes), activations, (biases,) * len(activations))
    if samples < 1:
        raise BackscopeError("a problem needs at least one sample")
    if last == "softmax" and sizes[-1] == 1:
        raise BackscopeError("a softmax over one output is always 1; give it two outputs or more")
    require_at_most(shape.parameter_count + samples * sum(sizes), MAX_SEEDED_NUMBERS, "numbers")
    # Python promises that random() gives the same stream in every version. It promises that of nothing else.
    stream = random.Random(str(seed))

    def draw(choices: Sequence[float], count: int) -> list[float]:
        return [choices[int(stream.random() * len(choices))] for _ in range(count)]

    def target() -> list[float]:
        if last == "softmax":
            return np.eye(1, sizes[-1], int(draw(range(sizes[-1]), 1)[0]))[0].tolist()
        return draw([0.0, 1.0], sizes[-1])

    for _ in range(_TRIES):
        problem = Problem.build(
            [draw(_INPUTS, sizes[0]) for _ in range(samples)],
            [[draw(_TENTHS, after) for _ in range(before)] for before, after in pairwise(sizes)],
            activations,
            [draw(_TENTHS[4:-4], size) for size in sizes[1:]] if biases else None,
            [target() for _ in range(samples)] if loss else None,
            loss,
            draw([0.1, 0.2, 0.5], 1)[0] if loss else None,
            layout="from-to",
            softmax_derivative=softmax_derivative,
            title=f"Problem {seed}",
        )
        if _is_instructive(problem):
            break
    return problem


def _is_instructive(problem: Problem) -> bool:
    """Whether no sum sits on a kink, and the signal and the error reach every layer."""
    trace = problem.trace
    alive = trace.a + (trace.delta[1:] if trace.has_backward else ())
    return all(abs(z).min() > 1e-6 for z in trace.z) and all(abs(values).max() > 1e-6 for values in alive)
