"""A fully connected network: its architecture, and its parameters in one flat array."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import msgspec
import numpy as np

from backscope.model.arrays import Array, frozen
from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_LAYERS, MAX_PARAMETERS, MAX_WIDTH, require_at_most
from backscope.model.network.activations import ACTIVATIONS, Activation
from backscope.model.text import dimensions


class Architecture(msgspec.Struct, frozen=True):
    """The shape of a network. Layers count from 1, and the input is layer 0. In code, neurons count from 0."""

    sizes: tuple[int, ...]
    """The input's width, then each layer's."""
    activations: tuple[str, ...]
    biases: tuple[bool, ...]
    switched_off: tuple[tuple[int, int], ...] = ()
    """The (layer, neuron) of each hidden neuron whose activation is held at 0."""

    def __post_init__(self) -> None:
        require_at_most(self.depth, MAX_LAYERS, "layers")
        if self.depth < 1 or min(self.sizes) < 1:
            raise BackscopeError("a network needs an input and at least one layer, each at least 1 wide")
        require_at_most(max(self.sizes), MAX_WIDTH, "neurons in a layer")
        if not len(self.activations) == len(self.biases) == self.depth:
            raise BackscopeError(
                f"{self.depth} layers need {self.depth} activations and bias settings, "
                f"not {len(self.activations)} and {len(self.biases)}"
            )
        require_at_most(self.parameter_count, MAX_PARAMETERS, "weights and biases")
        for name in self.activations:
            if name not in ACTIVATIONS:
                raise BackscopeError(f"unknown activation {name!r}; choose from {', '.join(ACTIVATIONS)}")
        if "softmax" in self.activations[:-1]:
            raise BackscopeError("softmax can only be the output's activation")
        for layer, neuron in self.switched_off:
            if not (0 < layer < self.depth and 0 <= neuron < self.sizes[layer]):
                raise BackscopeError(f"neuron {neuron + 1} of layer {layer} is not a hidden neuron")

    @property
    def depth(self) -> int:
        """L, the number of the output layer."""
        return len(self.sizes) - 1

    @property
    def weight_count(self) -> int:
        return sum(before * after for before, after in pairwise(self.sizes))

    @property
    def parameter_count(self) -> int:
        return self.weight_count + sum(size for size, used in zip(self.sizes[1:], self.biases, strict=True) if used)


@dataclass(frozen=True)
class Layer:
    weights: Array
    """W, with a row for each neuron of the layer before: [from][to]."""
    biases: Array | None
    activation: Activation
    switched_on: Array | None
    """1 or 0 for each neuron, or None when all are on."""


class Network:
    """An architecture with its parameters: every layer's weights, then every layer's biases.

    The layers are views of that one array, so an optimizer updates them all at once. A gradient has the same layout,
    and `like` lays any such array out. Only the training loop changes parameters in place, on a copy of its own.
    """

    def __init__(self, architecture: Architecture, parameters: Array) -> None:
        if parameters.shape != (architecture.parameter_count,):
            raise BackscopeError(f"the network has {architecture.parameter_count} parameters, not {parameters.size}")
        self.architecture = architecture
        self.parameters = parameters
        self.weight_count = architecture.weight_count
        layers = []
        weight_at, bias_at = 0, self.weight_count
        for index, (before, size) in enumerate(pairwise(architecture.sizes)):
            weights = parameters[weight_at : weight_at + before * size].reshape(before, size)
            biases = parameters[bias_at : bias_at + size] if architecture.biases[index] else None
            weight_at += before * size
            bias_at += 0 if biases is None else size
            on = None
            if off := [neuron for layer, neuron in architecture.switched_off if layer == index + 1]:
                on = np.ones(size, parameters.dtype)
                on[off] = 0
            layers.append(Layer(weights, biases, ACTIVATIONS[architecture.activations[index]], on))
        self.layers = tuple(layers)

    @classmethod
    def from_layers(
        cls, weights: Sequence[Any], biases: Sequence[Any | None] | None, activations: Sequence[str], dtype: Any = float
    ) -> Self:
        """Build a network from a [from][to] matrix, and optionally a list of biases, for each layer."""
        matrices = [finite_array(w, f"layer {n}'s weights", dtype) for n, w in enumerate(weights, 1)]
        if biases is not None and len(biases) != len(matrices):
            raise BackscopeError(f"{len(matrices)} layers have weights, but {len(biases)} have biases")
        vectors = [
            None if b is None else finite_array(b, f"layer {n}'s biases", dtype)
            for n, b in enumerate([None] * len(matrices) if biases is None else biases, 1)
        ]
        sizes: list[int] = []
        for number, (matrix, vector) in enumerate(zip(matrices, vectors, strict=True), 1):
            if matrix.ndim != 2:
                raise BackscopeError(f"layer {number}'s weights must be a matrix, not of shape {matrix.shape}")
            rows, columns = matrix.shape
            sizes = sizes or [rows]
            if rows != sizes[-1]:
                raise BackscopeError(
                    f"layer {number}'s weights are {rows}×{columns}, but layer {number - 1} has {sizes[-1]} neurons, "
                    f"so they must be {sizes[-1]}×{columns} ([from][to])"
                )
            if vector is not None and not (vector.size == columns == max(vector.shape, default=1)):
                shape = dimensions(vector.shape)
                raise BackscopeError(
                    f"layer {number}'s weights are {rows}×{columns}, so it needs {columns} biases, not {shape or 1}"
                )
            sizes.append(columns)
        architecture = Architecture(tuple(sizes), tuple(activations), tuple(b is not None for b in vectors))
        return cls(architecture, np.concatenate([part.ravel() for part in matrices + vectors if part is not None]))

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.architecture.sizes

    @property
    def depth(self) -> int:
        return self.architecture.depth

    @property
    def all_weights(self) -> Array:
        return self.parameters[: self.weight_count]

    def layer(self, number: int) -> Layer:
        """Layer `number`, counted from 1 as the course does."""
        if number < 1:
            raise IndexError("the input has no weights")
        return self.layers[number - 1]

    def like(self, values: Array) -> "Network":
        """The same architecture over other values: new parameters, a gradient, an optimizer's moment."""
        return Network(self.architecture, values)

    @cached_property
    def exact(self) -> "Network":
        """A read-only float64 copy, made once, for traces."""
        return self.like(frozen(self.parameters.astype(np.float64)))

    def index_of(self, layer: int, source: int | None, target: int) -> int:
        """Where the weight from `source` to `target` (the bias, if `source` is None) is in the flat parameters."""
        before, size = self.sizes[layer - 1 : layer + 1]
        if source is not None:
            start = sum(earlier.weights.size for earlier in self.layers[: layer - 1])
            return start + int(np.ravel_multi_index((source, target), (before, size)))
        if self.layer(layer).biases is None:
            raise BackscopeError(f"layer {layer} has no biases")
        earlier_biases = sum(earlier.biases.size for earlier in self.layers[: layer - 1] if earlier.biases is not None)
        return self.weight_count + earlier_biases + range(size)[target]

    def with_parameter(self, index: int, value: float) -> "Network":
        parameters = self.parameters.copy()
        parameters[index] = finite_array(value, "a weight or bias", parameters.dtype)
        return self.like(frozen(parameters))

    def with_neuron(self, layer: int, neuron: int, *, on: bool) -> "Network":
        """The network with one hidden neuron switched on or off."""
        others = set(self.architecture.switched_off) - {(layer, neuron)}
        off = tuple(sorted(others if on else others | {(layer, neuron)}))
        return Network(msgspec.structs.replace(self.architecture, switched_off=off), self.parameters)


def finite_array(values: Any, what: str, dtype: Any = float) -> Array:
    """`values` as an array of finite numbers, or an error about `what`."""
    try:
        with np.errstate(over="ignore"):
            array = np.asarray(values, dtype=dtype)
    except (TypeError, ValueError, OverflowError) as error:
        raise BackscopeError(f"{what} must be numbers, in rows of equal length") from error
    if not np.isfinite(array).all():
        raise BackscopeError(f"{what} must be finite")
    return array
