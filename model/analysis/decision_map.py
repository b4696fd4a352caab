"""For a network with two inputs: its answer, and each hidden neuron's, over the whole plane."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from backscope.model.analysis.probe import MOST_VALUES, pass_forward
from backscope.model.arrays import Array
from backscope.model.data.dataset import Dataset
from backscope.model.errors import BackscopeError
from backscope.model.network.model import Model, Signature

_MARGIN = 0.08
_LEAST_SAMPLES = 3
"""Fewer are a sum to work by hand, and span no plane."""
_MOST_WORK = 60_000_000
"""Multiplications for the neurons' maps. A network too large for that gets a coarser grid."""


class Extent(NamedTuple):
    """A rectangle of raw inputs: the first runs across, and the second up."""

    left: float
    right: float
    bottom: float
    top: float

    def grid(self, cells: int) -> Array:
        """The centres of cells × cells equal cells, as [row][column] → (x, y). Row 0 is at the bottom."""
        shares = (np.arange(cells) + 0.5) / cells
        xs, ys = self.left + shares * (self.right - self.left), self.bottom + shares * (self.top - self.bottom)
        return np.stack(np.meshgrid(xs, ys), axis=-1)

    def shares(self, raw: Array) -> Array:
        """How far across and up each row of inputs lies, from 0 to 1."""
        return (raw.astype(float) - (self.left, self.bottom)) / (self.right - self.left, self.top - self.bottom)

    def point(self, across: float, up: float) -> Array:
        """The inputs at a place, held inside the rectangle and rounded to numbers that can be checked by hand."""

        def at(share: float, low: float, high: float) -> float:
            return round(low + min(max(share, 0), 1) * (high - low), -math.floor(math.log10((high - low) / 200))) + 0.0

        return np.array([at(across, self.left, self.right), at(up, self.bottom, self.top)])


def plane_of(signature: Signature, data: Dataset | None) -> Extent | None:
    """The plane that is worth mapping, if there is one. Without data, it is where the scaled inputs are within ±2."""
    if signature.input_shape != (2,):
        return None
    if data is None:
        (left, bottom), (right, top) = np.sort(signature.scaling.undo(np.array([[-2.0, -2], [2, 2]])), axis=0).tolist()
        return Extent(left, right, bottom, top)
    return extent_of(data) if len(data.train) >= _LEAST_SAMPLES else None


def span_of(values: Array) -> tuple[float, float]:
    """The least and the greatest finite value, kept apart."""
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    room = 0 if high > low else max(1, abs(low))
    return low - room, high + room


@lru_cache(4)
def extent_of(data: Dataset) -> Extent:
    """The range of all the samples, with a margin."""
    _require_two(data.signature.input_size)
    points = np.concatenate([data.train.inputs, data.test.inputs]).astype(float)
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.where(high > low, _MARGIN * (high - low), np.maximum(1, np.abs(low)))
    (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
    return Extent(left, right, bottom, top)


def decision_map(model: Model, extent: Extent, cells: int = 128) -> Array:
    """[row][column][output]: class probabilities, or predicted values in their own units. Row 0 is at the bottom."""
    _require_two(model.signature.input_size)
    cells = min(cells, max(24, math.isqrt(20 * _MOST_WORK // model.network.architecture.weight_count)))
    with np.errstate(all="ignore"):
        return model.predict(extent.grid(cells).reshape(-1, 2)).reshape(cells, cells, -1)


def neuron_maps(model: Model, extent: Extent, cells: int = 32) -> list[Array]:
    """For layers 1 to L, each neuron's activation as [neuron][row][column]. Very wide networks get a coarser grid."""
    _require_two(model.signature.input_size)
    cells = min(cells, max(8, math.isqrt(_MOST_WORK // model.network.architecture.weight_count)))
    cells = max(2, min(cells, int((MOST_VALUES / sum(model.network.sizes)) ** 0.5)))
    return [a.T.reshape(-1, cells, cells) for a in pass_forward(model, extent.grid(cells).reshape(-1, 2)).a[1:]]


def _require_two(inputs: int) -> None:
    if inputs != 2:
        raise BackscopeError(f"a decision map needs two inputs, not {inputs}")
