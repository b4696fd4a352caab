"""A flat map of samples as one layer sees them. It is a linear projection, so a new input has its place at once."""

from dataclasses import dataclass

import numpy as np

from backscope.model.analysis.probe import Probe, pass_forward
from backscope.model.arrays import Array
from backscope.model.network.model import Model

_SEARCHED, _ROUNDS = 12, 6
_RIDGE = 0.05


@dataclass(frozen=True, eq=False)
class SampleMap:
    model: Model
    layer: int
    samples: Array
    """Their numbers in the split."""
    targets: Array | None
    points: Array
    """A row (x, y) for each sample. Their root mean square distance from the origin is 1, unless all coincide."""
    shown: float
    """The share of the layer's variance that lies in the map's plane."""
    centre: Array
    axes: Array
    """point = (a − centre) @ axes"""

    def place(self, raw: Array) -> Array:
        """The points of other inputs, such as the user's drawing."""
        return (_finite(pass_forward(self.model, raw).a[self.layer]) - self.centre) @ self.axes

    def nearest(self, x: float, y: float) -> int:
        """The number in the split of the sample nearest to a click."""
        return int(self.samples[((self.points - (x, y)) ** 2).sum(axis=1).argmin()])


def sample_map(seen: Probe, layer: int, previous: SampleMap | None = None, teacher: Probe | None = None) -> SampleMap:
    """The map of a probe's samples at `layer`, where 0 is the input.

    Its plane is that of the two principal components, turned and mirrored to lie as `previous` does, or else with the
    classes in order round the origin. With `teacher`, the same model's probe of training samples, it is instead the
    plane that best sends those to their classes' places on a circle: that keeps many classes apart, and never turns.
    """
    values = _finite(seen.passed.a[layer])
    centre = values.mean(axis=0)
    size = float(np.abs(values - centre).max()) or 1.0
    unit = (values - centre) / size
    if teacher:
        lessons = _finite(teacher.passed.a[layer])
        axes = _ridge((lessons - lessons.mean(axis=0)) / size, _anchors(teacher))
    else:
        axes = _principal_axes(unit)
        comparable = previous is not None and np.array_equal(previous.samples, seen.samples) and previous.points.any()
        u, _, vt = np.linalg.svd((unit @ axes).T @ (previous.points if previous and comparable else _anchors(seen)))
        axes = axes @ u @ vt  # the orthogonal Procrustes solution
    plane, strengths, _ = np.linalg.svd(axes, full_matrices=False)
    total = float((unit**2).sum())
    shown = float(((unit @ plane[:, strengths > 1e-9 * strengths[0]]) ** 2).sum()) / total if total else 0.0
    axes = axes / (float(np.sqrt(((unit @ axes) ** 2).sum(axis=1).mean())) or 1.0)
    return SampleMap(seen.model, layer, seen.samples, seen.targets, unit @ axes, min(shown, 1), centre, axes / size)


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


def _ridge(rows: Array, wanted: Array) -> Array:
    is_tall = rows.shape[1] <= len(rows)
    gram = rows.T @ rows if is_tall else rows @ rows.T
    gram[np.diag_indices_from(gram)] += _RIDGE * np.trace(gram) / len(gram) + 1e-30
    return np.linalg.solve(gram, rows.T @ wanted) if is_tall else rows.T @ np.linalg.solve(gram, wanted)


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
