"""The weights that a run starts from. Biases start at 0."""

from collections.abc import Callable
from typing import Any

import numpy as np

from backscope.model.arrays import Array
from backscope.model.network.network import Architecture, Network

INITIALISERS: dict[str, Callable[[np.random.Generator, tuple[int, int], float], Array]] = {
    "he": lambda rng, shape, _: rng.normal(0, (2 / shape[0]) ** 0.5, shape),
    "glorot": lambda rng, shape, _: rng.uniform(-1, 1, shape) * (6 / sum(shape)) ** 0.5,
    "uniform": lambda rng, shape, reach: rng.uniform(-reach, reach, shape),
    "zeros": lambda rng, shape, _: np.zeros(shape),
}


def random_network(architecture: Architecture, initialiser: str, reach: float, seed: int, dtype: Any) -> Network:
    rng = np.random.default_rng(seed)
    network = Network(architecture, np.zeros(architecture.parameter_count, dtype))
    for layer in network.layers:
        before, size = layer.weights.shape
        layer.weights[:] = INITIALISERS[initialiser](rng, (before, size), reach)
    return network
