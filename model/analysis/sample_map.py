"""A flat map of samples as one layer sees them, in which a new input has its place at once."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from backscope.model.analysis.neighbours import neighbour_layout
from backscope.model.analysis.probe import Probe, pass_forward
from backscope.model.arrays import Array
from backscope.model.network.model import Model

Method = Literal["t-SNE", "PCA"]
_SEARCHED, _ROUNDS = 12, 6
_PLACED_AMONG = 5
_FEWEST_FOR_NEIGHBOURS = 20


@dataclass(frozen=True, eq=False)
class SampleMap:
    model: Model
    layer: int
    samples: Array
    """Their numbers in the split."""
    targets: Array | None
    values: Array
    """Their activations at the layer."""
    points: Array
    """A row (x, y) for each. Their root mean square distance from the origin is 1, unless all coincide."""
    spread: float
    """That distance as the method left it."""
    axes: Array | None = None
    """For PCA: point = (a − mean a) @ axes."""
    shown: float | None = None
    """For PCA, the share of the layer's variance that lies in the map's plane."""

    @property
    def method(self) -> Method:
        return "t-SNE" if self.axes is None else "PCA"

    def place(self, raw: Array) -> Array:
        """The point of one other input, such as the user's drawing. Under t-SNE it is amid its nearest samples."""
        a = _finite(pass_forward(self.model, raw).a[self.layer][0])
        if self.axes is not None:
            return (a - self.values.mean(axis=0)) @ self.axes
        distances = ((self.values - a) ** 2).sum(axis=1)
        nearest = distances.argsort()[:_PLACED_AMONG]
        weights = ((distances[nearest[0]] + 1e-300) / (distances[nearest] + 1e-300)) ** 2
        return np.average(self.points[nearest], axis=0, weights=weights)

    def nearest(self, x: float, y: float) -> int:
        """The number in the split of the sample nearest to a click."""
        return int(self.samples[((self.points - (x, y)) ** 2).sum(axis=1).argmin()])


def sample_map(seen: Probe, layer: int, previous: SampleMap | None = None, method: Method = "t-SNE") -> SampleMap:
    """The map of a probe's samples at `layer`, where 0 is the input. Targets only decide which way up it lies.

    t-SNE shows which samples are near each other, though not how far apart groups are; PCA is a true projection, and
    is also used when the samples are too few or all alike. Give the map on the screen as `previous`: the new one
    then lies the same way, and t-SNE starts from it, which is quicker too.
    """
    values = _finite(seen.passed.a[layer])
    unit = values - values.mean(axis=0)
    size = float(np.abs(unit).max()) or 1.0
    unit /= size
    if previous and not (np.array_equal(previous.samples, seen.samples) and previous.points.any()):
        previous = None
    guide = previous.points if previous else _anchors(seen)
    facts = (seen.model, layer, seen.samples, seen.targets, values)
    if method == "PCA" or len(unit) < _FEWEST_FOR_NEIGHBOURS or not np.ptp(unit, axis=0).any():
        axes = _principal_axes(unit)
        points, turn, spread = _aligned(unit @ axes, guide)
        shown = float(((unit @ axes) ** 2).sum() / ((unit**2).sum() or 1))
        return SampleMap(*facts, points, spread, axes @ turn / (spread * size), min(shown, 1))
    if previous and previous.method == method and previous.layer == layer:
        layout = neighbour_layout(unit, previous.points * previous.spread, warm=True)
    else:
        start = previous.points if previous else _aligned(unit @ _principal_axes(unit), guide)[0]
        layout = neighbour_layout(unit, start * 0.01, warm=False)
    points, _, spread = _aligned(layout, guide)
    return SampleMap(*facts, points, spread)


def _aligned(points: Array, guide: Array) -> tuple[Array, Array, float]:
    """The points turned and mirrored to lie most like `guide` and scaled to size 1, with that turn and their size."""
    u, _, vt = np.linalg.svd(points.T @ guide)  # the orthogonal Procrustes problem
    spread = float(np.sqrt((points**2).sum(axis=1).mean())) or 1.0
    return points @ u @ vt / spread, u @ vt, spread


def _finite(values: Array) -> Array:
    return np.nan_to_num(values.astype(float), nan=0).clip(-1e100, 1e100)


def _principal_axes(rows: Array) -> Array:
    """By subspace iteration, which for two axes is far quicker than a full decomposition."""
    width = rows.shape[1]
    if width == 1:
        return np.array([[1.0, 0.0]])
    basis = np.random.default_rng(0).normal(size=(width, min(width, _SEARCHED)))
    for _ in range(_ROUNDS):
        basis = np.linalg.qr(rows.T @ (rows @ basis)).Q
    reduced = rows @ basis
    return basis @ np.linalg.eigh(reduced.T @ reduced).eigenvectors[:, [-1, -2]]


def _anchors(seen: Probe) -> Array:
    """A place for each sample that depends on its target alone: classes round a circle, quantities along an arc."""
    signature, targets = seen.model.signature, seen.targets
    if targets is None:
        turns = np.linspace(0, 0.5, len(seen.samples))
    elif signature.task == "classify":
        classes = len(signature.output_names)
        turns = targets / classes
    else:
        turns = 0.5 - 0.5 * targets[:, 0].argsort().argsort() / len(targets)
    places = np.stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)], axis=1)
    return places - places.mean(axis=0)
