"""Random affine and elastic distortion: the same digit as another hand might have written it."""

from functools import lru_cache

import numpy as np

from backscope.model.arrays import Array

# Standard deviations at strength 1. Lengths are shares of the image's side.
_TURN, _SLANT, _ZOOM, _STRETCH, _SHIFT, _BEND = 0.11, 0.10, 0.05, 0.07, 0.02, 0.024
_KNOTS = 5  # the elastic field is a grid of this many bumps each way
_CHUNK = 64  # images at a time, so that the work stays in the processor's cache


def distort(images: Array, rng: np.random.Generator, strength: float, *, keep_frame: bool = False) -> Array:
    """Each of (n, h, w) images, ink on 0, distorted in its own way. Strength 0 changes nothing and 1 is usual.

    With `keep_frame`, each keeps about the size and the centre of mass that it had, as a prepared drawing would.
    """
    count, height, width = images.shape
    if strength == 0 or count == 0:
        return images.copy()
    grid, basis = _fields(height, width)
    turn, slant, zoom, stretch, right, down = rng.standard_normal((6, count), np.float32)
    affine = [
        [_ZOOM * zoom + _STRETCH * stretch, _SLANT * slant - _TURN * turn, _SHIFT * right],
        [_TURN * turn, _ZOOM * zoom, _SHIFT * down],
    ]
    bends = _BEND * rng.standard_normal((2, count, _KNOTS**2), np.float32)
    amounts = np.concatenate([np.transpose(affine, (0, 2, 1)), bends], axis=2)
    amounts *= strength * np.array([width, height], np.float32)[:, None, None]
    result = np.empty(images.shape, images.dtype)
    for start in range(0, count, _CHUNK):
        part = slice(start, start + _CHUNK)
        x, y = amounts[:, part] @ basis + grid
        values = _sample(images[part], x, y)
        if keep_frame:
            (centre, size), (moved, grown) = _frame(images[part]), _frame(values.reshape(-1, height, width))
            x, y = np.array([x, y]) + moved - centre + (grown / size - 1) * (grid - centre)
            values = _sample(images[part], x, y)
        result[part] = (values if images.dtype.kind == "f" else np.rint(values)).reshape(-1, height, width)
    return result


def _frame(images: Array) -> tuple[Array, Array]:
    """Each image's centre of mass, as (2, n, 1), and the longer side of its ink, as (n, 1)."""
    centres, sides = [], []
    for profile in (images.sum(axis=1, dtype=np.float32), images.sum(axis=2, dtype=np.float32)):
        profile += 1e-6
        centres.append(profile @ np.arange(profile.shape[1], dtype=np.float32) / profile.sum(axis=1))
        inked = profile > 0.04 * profile.max(axis=1, keepdims=True)
        sides.append(profile.shape[1] - inked.argmax(axis=1) - inked[:, ::-1].argmax(axis=1))
    return np.array(centres)[..., None], np.maximum(*sides).astype(np.float32)[:, None]


@lru_cache(maxsize=4)
def _fields(height: int, width: int) -> tuple[Array, Array]:
    """Each pixel's (x, y), and the fields whose weighted sum moves it: x, y, 1 and the bumps."""
    y, x = np.indices((height, width)).reshape(2, -1)
    u, v = (x + 0.5) / width - 0.5, (y + 0.5) / height - 0.5
    knots = np.linspace(-0.4, 0.4, _KNOTS)[:, None]
    across, down = (np.exp(-0.5 * ((t - knots) / 0.14) ** 2) for t in (u, v))
    bumps = (across[:, None] * down[None]).reshape(_KNOTS**2, -1)
    bumps /= np.sqrt((bumps**2).sum(axis=0))
    return np.array([x, y], np.float32)[:, None], np.vstack([u, v, np.ones_like(u), bumps]).astype(np.float32)


def _sample(images: Array, x: Array, y: Array) -> Array:
    """Bilinear interpolation, 0 outside. Written out because scipy's `map_coordinates` is several times slower."""
    count, height, width = images.shape
    stride = width + 3
    padded = np.zeros((count, height + 3, stride), np.float32)
    padded[:, 1:-2, 1:-2] = images
    x, y = np.clip(x + 1, 0, width + 1), np.clip(y + 1, 0, height + 1)
    left, top = np.floor(x), np.floor(y)
    x -= left
    y -= top
    corner = top.astype(np.intp) * stride + left.astype(np.intp) + np.arange(count)[:, None] * padded[0].size
    a, b, c, d = (padded.ravel()[offset:].take(corner, mode="clip") for offset in (0, 1, stride, stride + 1))
    a += (b - a) * x
    c += (d - c) * x
    return a + (c - a) * y
