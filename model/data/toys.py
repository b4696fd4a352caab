"""Toy data with two inputs, each within ±1 or so, so that a network's whole answer can be drawn as a map."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.random import RandomState

from backscope.model.arrays import Array
from backscope.model.data.dataset import Dataset, DataSource, Split
from backscope.model.network.model import Signature

_TRAIN, _TEST = 480, 240


def _xor(rng: RandomState, count: int) -> tuple[Array, Array]:
    points = rng.uniform(0.05, 1, (count, 2)) * rng.choice([-1, 1], (count, 2))
    return points, (points[:, 0] * points[:, 1] < 0).astype(np.uint8)


def _circles(rng: RandomState, count: int) -> tuple[Array, Array]:
    labels = _balanced(rng, count, 2)
    radius = np.where(labels, rng.uniform(0.68, 1, count), 0.5 * np.sqrt(rng.uniform(0, 1, count)))
    return _polar(radius, rng.uniform(0, 2 * np.pi, count)), labels


def _moons(rng: RandomState, count: int) -> tuple[Array, Array]:
    labels = _balanced(rng, count, 2)
    upper = _polar(np.full(count, 0.6), rng.uniform(0, np.pi, count)) - (0.3, 0.15)
    return np.where(labels[:, None], -upper, upper) + rng.normal(0, 0.07, (count, 2)), labels


def _spiral(rng: RandomState, count: int) -> tuple[Array, Array]:
    labels, radius = _balanced(rng, count, 3), rng.uniform(0.1, 1, count)
    return _polar(radius, 2 * np.pi * (radius + labels / 3)) + rng.normal(0, 0.025, (count, 2)), labels


def _waves(rng: RandomState, count: int) -> tuple[Array, Array]:
    points = rng.uniform(-1, 1, (count, 2))
    height = np.sin(np.pi * points[:, :1]) * np.cos(np.pi / 2 * points[:, 1:])
    return points, height + rng.normal(0, 0.05, (count, 1))


def _balanced(rng: RandomState, count: int, classes: int) -> Array:
    return rng.permutation(np.arange(count) % classes).astype(np.uint8)


def _polar(radius: Array, angle: Array) -> Array:
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1)


_RECIPES: dict[str, tuple[str, Callable[[RandomState, int], tuple[Array, Array]], tuple[str, ...]]] = {
    "xor": ("XOR", _xor, ("same sign", "opposite signs")),
    "circles": ("Circles", _circles, ("inner", "outer")),
    "moons": ("Moons", _moons, ("upper", "lower")),
    "spiral": ("Spiral", _spiral, ("arm A", "arm B", "arm C")),
    "waves": ("Waves", _waves, ("height",)),
}


@cache
def toy(name: str, seed: int = 0) -> Dataset:
    """The built-in set has seed 0. Any other draws fresh samples of the same shape, to choose settings on."""
    title, draw, outputs = _RECIPES[name]
    rng = RandomState(seed)  # its stream is frozen, so the samples are the same under every numpy

    def split(count: int) -> Split:
        points, targets = draw(rng, count)
        # Short numbers can be checked by hand, and do not depend on the last bit of a platform's sine.
        return Split(points.round(3), targets.round(3))

    signature = Signature((2,), "classify" if len(outputs) > 1 else "regress", outputs, input_names=("x₁", "x₂"))
    return Dataset(title, DataSource(name), split(_TRAIN), split(_TEST), signature)


TOYS: dict[str, Callable[[], Dataset]] = {name: partial(toy, name) for name in _RECIPES}
