"""The edges between two layers, reduced to what a picture can hold, whatever their number.

Every edge adds to a haze, by the square of its value. The strongest are also kept one by one, to be drawn as lines.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from backscope.gui.graph.layout import Column
from backscope.model.arrays import Array
from backscope.model.network.trace import EdgeQuantity, Trace

SEPARATE = 400
"""Up to this many edges are drawn apart, each as wide as it is strong."""
_ALL_AS_LINES = 700
"""Up to this many edges that carry something are all drawn as hairlines, and need no haze."""
KEPT = 4000
HAZE_ROWS, HAZE_COLUMNS = 88, 28
_EDGES_AT_ONCE = 100_000  # so that the passes over them stay in the processor's cache


@dataclass(frozen=True, eq=False)
class EdgeField:
    sources: Array
    targets: Array
    values: Array
    """Strongest first."""
    is_apart: bool = False
    haze: Array | None = None
    """[0] is the sum of squares that crosses each cell, and [1] the same with signs. Rows span both layers."""

    @property
    def reach(self) -> float:
        return float(abs(self.values[0])) if len(self.values) else 0.0


def are_apart(before: Column, after: Column) -> bool:
    """Whether the edges between two layers are few enough to be drawn apart."""
    return before.count * after.count <= SEPARATE


@np.errstate(all="ignore")
def edge_field(
    trace: Trace, quantity: EdgeQuantity, layer: int, sample: int, before: Column, after: Column
) -> EdgeField:
    if are_apart(before, after):
        values = trace.edges(quantity, layer, sample).ravel()
        return replace(_field(np.arange(values.size), values, after.count), is_apart=True)
    live = trace.live_sources(quantity, layer, sample)
    if len(live) * after.count <= _ALL_AS_LINES:
        places = live[:, None] * after.count + np.arange(after.count)
        return _field(places.ravel(), trace.edges(quantity, layer, sample, live).ravel(), after.count)

    top, height = min(before.top, after.top), max(before.height, after.height)
    source_rows = _spread((before.ys(live) - top) / height)
    bundles = np.zeros((2, HAZE_ROWS, after.count))
    places, values, weakest = np.empty(0, int), np.empty(0), 0.0
    step = max(1, _EDGES_AT_ONCE // after.count)
    for start in range(0, len(live), step):
        sources, shares = live[start : start + step], source_rows[:, start : start + step]
        part = trace.edges(quantity, layer, sample, sources)
        sizes = np.abs(part)
        strong = np.flatnonzero(sizes > weakest)
        if len(strong) > KEPT:
            strong = strong[_largest(sizes.ravel()[strong])]
        places = np.concatenate([places, sources[strong // after.count] * after.count + strong % after.count])
        values = np.concatenate([values, part.ravel()[strong]])
        if len(values) > KEPT:
            keep = _largest(np.abs(values))
            places, values, weakest = places[keep], values[keep], float(np.abs(values[keep]).min())
        touched = np.flatnonzero(shares.any(axis=1))
        rows = slice(touched[0], touched[-1] + 1)
        bundles[1, rows] += shares[rows] @ (part * sizes)
        bundles[0, rows] += shares[rows] @ np.square(sizes, out=sizes)
    pairs = bundles @ _spread((after.ys(np.arange(after.count)) - top) / height).T
    haze = _cross(np.nan_to_num(pairs / (pairs[0].max() or 1), posinf=0, neginf=0))
    field, first = _field(places, values, after.count), np.arange(len(values))
    if before.picture:  # the pixels of a row leave from almost one point, so one line, the strongest, stands for them
        first = np.sort(
            np.unique(field.sources // before.picture[1] * after.count + field.targets, return_index=True)[1]
        )
    return EdgeField(field.sources[first], field.targets[first], field.values[first], haze=haze)


def _field(places: Array, values: Array, width: int) -> EdgeField:
    values = np.where(np.isfinite(values), values, 0)
    order = np.argsort(-np.abs(values))
    sources, targets = np.divmod(places[order], width)
    return EdgeField(sources, targets, values[order])


def _largest(sizes: Array) -> Array:
    return np.argpartition(sizes, -KEPT)[-KEPT:]


def _spread(heights: Array) -> Array:
    """[row, neuron]: each neuron, at a height from 0 to 1, shared between its two nearest rows of the haze."""
    rows = np.clip(heights * HAZE_ROWS - 0.5, 0, HAZE_ROWS - 1.000001)
    above, neurons = rows.astype(int), np.arange(len(rows))
    shares = np.zeros((HAZE_ROWS, len(rows)))
    shares[above, neurons], shares[above + 1, neurons] = 1 - (rows - above), rows - above
    return shares


def _cross(pairs: Array) -> Array:
    """From the strength of the line between each [left row, right row] to the strength in each [row, column].

    Lines of one slope are the same picture shifted down a little in each column, and a shift is a product in the
    Fourier domain. So the whole sum is one small matrix product.
    """
    left, right = np.indices((HAZE_ROWS, HAZE_ROWS), sparse=True)
    by_slope = np.zeros((2, 2 * HAZE_ROWS - 1, HAZE_ROWS), np.float32)
    by_slope[:, right - left + HAZE_ROWS - 1, left] = pairs
    spectra = np.ascontiguousarray(np.fft.rfft(by_slope, _PADDED).T)  # [frequency, slope, kind]
    return np.fft.irfft((_shifts() @ spectra).T, _PADDED)[..., :HAZE_ROWS].transpose(0, 2, 1)


_PADDED = HAZE_ROWS + 8  # keeps the blur from wrapping round


@cache
def _shifts() -> Array:
    """[frequency, column, slope]"""
    frequency = np.fft.rfftfreq(_PADDED).astype(np.float32)[:, None, None]
    across = ((np.arange(HAZE_COLUMNS, dtype=np.float32) + 0.5) / HAZE_COLUMNS)[:, None]
    drop = np.arange(1 - HAZE_ROWS, HAZE_ROWS, dtype=np.float32)
    # The sinc spreads a steep line over all the rows that it passes within a column, so it does not come out dotted.
    gain = np.sinc(frequency * drop / HAZE_COLUMNS) * np.exp(-10 * frequency**2)
    angle = np.float32(-2 * np.pi) * frequency * across * drop
    shifts = np.empty(angle.shape, np.complex64)
    shifts.real, shifts.imag = gain * np.cos(angle), gain * np.sin(angle)
    return shifts
