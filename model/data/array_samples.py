"""Samples from arrays, as IDX and .npz files hold them."""

import math
from collections.abc import Sequence

import numpy as np

from backscope.model.arrays import Array
from backscope.model.data.column import Column, numbered_columns
from backscope.model.data.pictures import as_pictures, picture_shape
from backscope.model.data.samples import Samples
from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_CELLS, MAX_COLUMNS, MAX_MAGNITUDE, MAX_SAMPLES, require_at_most
from backscope.model.network.model import Signature
from backscope.model.text import tidy

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def array_samples(parts: Sequence[tuple[Array, Array]], like: Signature | None, notes: list[str]) -> Samples:
    """`parts` holds (inputs, targets) for training, and then perhaps for testing."""
    for x, y in parts:
        if not (x.ndim and y.ndim and x.size and y.size) or len(x) != len(y):
            raise BackscopeError(f"its inputs of shape {x.shape} and targets of shape {y.shape} do not pair up")
        if x.dtype.kind not in "biuf":
            raise BackscopeError("its inputs are text, not numbers")
    if len({(x.shape[1:], y.shape[1:], y.dtype.kind in "US") for x, y in parts}) > 1:
        raise BackscopeError("its training and test samples differ in shape or kind")
    require_at_most(sum(len(x) for x, _ in parts), MAX_SAMPLES, "samples")
    require_at_most(sum(x.size for x, _ in parts), MAX_CELLS, "input values")
    x, y = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    if x.dtype.kind == "f" and max(float(np.fmax.reduce(x, None)), -float(np.fmin.reduce(x, None))) > MAX_MAGNITUDE:
        raise BackscopeError(f"its inputs hold a number that is infinite or larger than {MAX_MAGNITUDE:g}")
    x = _grey(x, notes)
    require_at_most(math.prod(x.shape[1:]), MAX_COLUMNS, "inputs for a sample")
    rows = x.reshape(len(x), -1)
    shape = x.shape[1:] if x.ndim == 3 else picture_shape(rows.shape[1], like)
    certain = x.ndim == 3 or bool(like and like.is_picture)
    pictures = as_pictures(rows, shape, notes, certain=certain) if shape else None
    inputs = pictures or numbered_columns(rows.astype(float))
    return Samples(inputs, _targets(y, notes), notes, len(parts[0][0]) if len(parts) > 1 else None)


def _grey(x: Array, notes: list[str]) -> Array:
    if x.ndim != 4:
        return x
    if x.shape[3] not in (1, 3) and x.shape[1] in (1, 3):
        x = np.moveaxis(x, 1, 3)
    if x.shape[3] != 3:
        return x[..., 0] if x.shape[3] == 1 else x
    notes.append("Colour pictures were turned grey.")
    grey = np.concatenate([x[at : at + 1000] @ _LUMA for at in range(0, len(x), 1000)])
    return np.clip(grey, x.min(), x.max())  # rounding must not take white past 255


def _targets(y: Array, notes: list[str]) -> list[Column]:
    y = y.reshape(len(y), -1)
    if y.dtype.kind in "US":
        words = [tidy(word if isinstance(word, str) else word.decode(errors="replace")) for word in y[:, 0].tolist()]
        if y.shape[1] > 1 or not all(words):
            raise BackscopeError("each sample needs one label, and none may be empty")
        return [Column("y", np.array(words, object), named=False)]
    require_at_most(y.shape[1], MAX_COLUMNS, "target values for a sample")
    with np.errstate(all="ignore"):
        y = y.astype(float)
    if len(bad := np.flatnonzero(~(np.abs(y) <= MAX_MAGNITUDE).all(axis=1))):
        raise BackscopeError(f"the target of sample {bad[0] + 1:,} is missing, infinite or too large")
    if y.shape[1] > 1 and np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all():
        notes.append("The one-hot targets were read as classes, numbered from 0.")
        return [Column("label", y.argmax(axis=1).astype(float), named=False)]
    return [Column("y" if y.shape[1] == 1 else f"y{at + 1}", values, named=False) for at, values in enumerate(y.T)]
