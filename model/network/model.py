"""A network together with what its inputs and outputs mean."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import msgspec
import numpy as np

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.network.activations import softmax
from backscope.model.network.network import Network
from backscope.model.network.passes import forward

Task = Literal["classify", "regress"]
_ROWS_AT_ONCE = 1000


class Scaling(msgspec.Struct, frozen=True, dict=True):
    """scaled = (raw − shift) · factor. Each holds one number for all columns, or one for each."""

    name: str = "raw"
    shift: tuple[float, ...] = (0.0,)
    factor: tuple[float, ...] = (1.0,)

    @cached_property
    def _arrays(self) -> dict[Any, tuple[Array | None, Array]]:
        return {}

    def apply(self, raw: Array, dtype: Any = np.float64) -> Array:
        if dtype not in self._arrays:
            shift, factor = (np.array(values, dtype).squeeze() for values in (self.shift, self.factor))
            self._arrays[dtype] = shift if shift.any() else None, factor
        (offset, factor), scaled = self._arrays[dtype], raw.astype(dtype)
        if offset is not None:
            scaled -= offset
        scaled *= factor
        return scaled

    def undo(self, scaled: Array) -> Array:
        return scaled / np.array(self.factor) + np.array(self.shift)


class Signature(msgspec.Struct, frozen=True):
    """How raw data becomes a network's inputs, and what its outputs are."""

    input_shape: tuple[int, ...]
    """(height, width) for pictures, or (columns,)."""
    task: Task
    output_names: tuple[str, ...]
    """The class names, or the names of what is predicted. Two classes may share a single output."""
    scaling: Scaling = Scaling()
    target_scaling: Scaling = Scaling()
    input_names: tuple[str, ...] = ()
    """A name for each column, if they have names."""
    full_ink: float = 255.0
    """For pictures, the raw value of a pixel that is all ink."""

    def __post_init__(self) -> None:
        if len(self.input_shape) not in (1, 2) or min(self.input_shape) < 1 or not self.output_names:
            raise BackscopeError("the inputs must be a row or a picture, and the outputs need names")
        if len(self.input_names) not in (0, self.input_size) or not self.full_ink > 0:
            raise BackscopeError("the names or the range of the inputs do not fit them")
        for scaling, size in ((self.scaling, self.input_size), (self.target_scaling, len(self.output_names))):
            if not {len(scaling.shift), len(scaling.factor)} <= {1, size} or not all(scaling.factor):
                raise BackscopeError("the scaling does not fit the data's columns")

    @property
    def input_size(self) -> int:
        return math.prod(self.input_shape)

    @property
    def is_picture(self) -> bool:
        return len(self.input_shape) == 2

    @property
    def reads_digits(self) -> bool:
        """Whether it classifies square pictures as 0 to 9, so that the pad can feed it."""
        square = self.is_picture and self.input_shape[0] == self.input_shape[1]
        return square and self.task == "classify" and self.output_names == tuple("0123456789")

    def raw_pixels(self, picture: Array) -> Array:
        """One row of raw inputs from a picture with values from 0 to 255."""
        return picture.reshape(-1) * (self.full_ink / 255)

    def target_rows(self, targets: Array, outputs: int, dtype: Any = np.float64) -> Array:
        """y, a row for each sample, from class numbers or from raw values."""
        if self.task == "regress":
            return self.target_scaling.apply(targets, dtype)
        if outputs == 1:
            return targets[:, None].astype(dtype)
        return (targets[:, None] == np.arange(outputs)).astype(dtype)


@dataclass(frozen=True)
class Model:
    network: Network
    signature: Signature

    def __post_init__(self) -> None:
        inputs, outputs = self.network.sizes[0], self.network.sizes[-1]
        names = len(self.signature.output_names)
        if inputs != self.signature.input_size:
            raise BackscopeError(f"the network has {inputs} inputs, but the data has {self.signature.input_size}")
        if outputs != names and (self.signature.task, outputs, names) != ("classify", 1, 2):
            raise BackscopeError(f"the network has {outputs} outputs, but the data needs {names}")

    def last_layer(self, raw: Array) -> tuple[Array, Array]:
        """z and a of the output layer for raw inputs, in the network's own precision and in bounded memory."""
        rows = self.rows(raw)
        z, a = np.empty((2, len(rows), self.network.sizes[-1]), self.network.parameters.dtype)
        with np.errstate(all="ignore"):
            for start in range(0, len(rows), _ROWS_AT_ONCE):
                part = slice(start, start + _ROWS_AT_ONCE)
                passed = forward(self.network, self.signature.scaling.apply(rows[part], z.dtype))
                z[part], a[part] = passed.z[-1], passed.a[-1]
        return z, a

    def rows(self, raw: Array) -> Array:
        """One sample or many, flat or as pictures, as a row for each."""
        raw = np.asarray(raw)
        shape, size = self.signature.input_shape, self.signature.input_size
        if raw.shape[-1:] != (size,) and raw.shape[-len(shape) :] != shape:
            raise BackscopeError(f"the network takes rows of {size} inputs, not data of shape {raw.shape}")
        return raw.reshape(-1, size)

    def predict(self, raw: Array) -> Array:
        """For each sample of raw inputs, the class probabilities, or the predicted values in their own units."""
        return self.read_output(self.last_layer(raw)[1])

    def read_output(self, output: Array) -> Array:
        """What the output layer's activations say, as `predict` gives it."""
        if self.signature.task == "regress":
            return self.signature.target_scaling.undo(output)
        if output.shape[1] == 1:
            return np.concatenate([1 - output, output], axis=1)
        # A classifier that ends in bare sums gives logits, whose probabilities are their softmax.
        return softmax(output) if self.network.architecture.activations[-1] == "linear" else output
