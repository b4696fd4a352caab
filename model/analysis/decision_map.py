"""For a network with two inputs: its answer, and each hidden neuron's, over the whole plane."""

from typing import NamedTuple

import numpy as np

from backscope.model.analysis.probe import MOST_VALUES, pass_forward
from backscope.model.arrays import Array
from backscope.model.data.dataset import Dataset
from backscope.model.errors import BackscopeError
from backscope.model.network.model import Model

_MARGIN = 0.08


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
    with np.errstate(all="ignore"):
        return model.predict(extent.grid(cells).reshape(-1, 2)).reshape(cells, cells, -1)


def neuron_maps(model: Model, extent: Extent, cells: int = 32) -> list[Array]:
    """For layers 1 to L, each neuron's activation as [neuron][row][column]. Very wide networks get a coarser grid."""
    _require_two(model.signature.input_size)
    cells = max(2, min(cells, int((MOST_VALUES / sum(model.network.sizes)) ** 0.5)))
    return [a.T.reshape(-1, cells, cells) for a in pass_forward(model, extent.grid(cells).reshape(-1, 2)).a[1:]]


def _require_two(inputs: int) -> None:
    if inputs != 2:
        raise BackscopeError(f"a decision map needs two inputs, not {inputs}")
