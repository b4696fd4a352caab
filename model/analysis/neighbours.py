"""t-SNE (van der Maaten and Hinton, 2008), exact, for about a thousand points."""

import numpy as np

from backscope.model.arrays import Array

_PERPLEXITY = 20
_COLD, _WARM = ((12, 70), (1, 130)), ((4, 25), (1, 35))
"""The stages, as (exaggeration of the attraction, rounds)."""


def neighbour_layout(rows: Array, start: Array, *, warm: bool) -> Array:
    """Points in a plane that have the same near neighbours as `rows`. `warm` says that `start` is such a layout."""
    count = len(rows)
    attraction, points = _affinities(rows), start.astype(np.float32)
    ones = np.ones((count, 1), np.float32)
    kernel, force = np.empty((2, count, count), np.float32)
    for exaggeration, rounds in _WARM if warm else _COLD:
        velocity, rate = np.zeros_like(points), count / exaggeration
        for _ in range(rounds):
            squares = (points**2).sum(axis=1, keepdims=True)
            # 1 + |yᵢ − yⱼ|² as one product, which is several times quicker than broadcasting.
            np.matmul(np.hstack([points, squares + 1, ones]), np.hstack([-2 * points, ones, squares]).T, out=kernel)
            np.reciprocal(kernel, out=kernel)
            np.fill_diagonal(kernel, 0)
            np.multiply(kernel, -1 / (exaggeration * kernel.sum()), out=force)
            force += attraction
            force *= kernel
            sums = force @ np.hstack([points, ones])
            velocity = 0.8 * velocity - rate * exaggeration * (sums[:, 2:] * points - sums[:, :2])
            points += velocity
    return (points - points.mean(axis=0)).astype(float)


def _affinities(rows: Array) -> Array:
    """pᵢⱼ: a Gaussian round each row, as wide as gives it `_PERPLEXITY` effective neighbours."""
    count = len(rows)
    kept = min(3 * _PERPLEXITY, count - 1)
    squares = (rows**2).sum(axis=1)
    distances = squares[:, None] + squares - 2 * rows @ rows.T
    np.fill_diagonal(distances, np.inf)
    nearest = np.argpartition(distances, kept - 1, axis=1)[:, :kept]
    near = np.take_along_axis(distances, nearest, axis=1)
    near -= near.min(axis=1, keepdims=True)
    near /= near.mean(axis=1, keepdims=True) + 1e-300
    log_sharpness = np.zeros((count, 1))
    for halving in range(12):
        scaled = near * np.exp(log_sharpness)
        shares = np.exp(-scaled)
        total = shares.sum(axis=1, keepdims=True)
        shares /= total
        entropy = np.log(total) + (shares * scaled).sum(axis=1, keepdims=True)
        log_sharpness += np.sign(entropy - np.log(max(1, kept / 3))) * 8 / 2**halving
    affinities = np.zeros((count, count), np.float32)
    np.put_along_axis(affinities, nearest, shares / (2 * count), axis=1)
    return affinities + affinities.T
