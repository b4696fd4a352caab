"""A data set: raw samples in a training and a test split, and what they mean."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.network.model import Scaling, Signature, Task

INPUT_SCALES = ("unit", "raw", "symmetric", "standard")


class DataSource(msgspec.Struct, frozen=True):
    """Where a data set comes from, so that a saved run can find it again."""

    name: str
    """A built-in set's name or an absolute path. It is empty for samples that a run carries with it."""
    target: str | None = None
    """The column to predict, for a table."""
    task: Task | None = None
    """Whether the targets are classes or quantities, if that is not left to their look."""


class Split:
    """Raw inputs, a row for each sample (pixels stay uint8), with class numbers or a row of values for each.

    `inputs` may be a function, for samples that are slow to read and often not needed.
    """

    def __init__(self, inputs: Array | Callable[[], Array], targets: Array | None) -> None:
        self._inputs = inputs
        self.targets = targets
        """None only for a forward-only problem."""

    @cached_property
    def inputs(self) -> Array:
        return self._inputs() if callable(self._inputs) else self._inputs

    def __len__(self) -> int:
        return len(self.inputs if self.targets is None else self.targets)

    def head(self, count: int) -> "Split":
        """The first `count` samples."""
        return Split(lambda: self.inputs[:count], None if self.targets is None else self.targets[:count])


@dataclass(frozen=True, eq=False)
class Dataset:
    """The order of `train` must be mixed, since its first samples stand for all of it when a run uses only some.

    A handful of samples that are all trained on, as in a worked problem, has `test` the same object as `train`.
    """

    title: str
    source: DataSource
    train: Split
    test: Split
    signature: Signature
    """With the scaling that suits this data."""
    notes: tuple[str, ...] = ()
    """What was done to the file to read it, in sentences for the user."""
    version: str = ""
    """Stands in for the fingerprint of data that never changes, so that it need not be read for that."""
    held_out: bool = False
    """Whether the file had no test split, so that `test` was taken out of its samples."""

    @cached_property
    def fingerprint(self) -> str:
        if self.version:
            return self.version
        check = 0
        for part in (self.train.inputs, self.train.targets):
            check = check if part is None else zlib.crc32(np.ascontiguousarray(part).data, check)
        return f"{len(self.train)}-{check:08x}"

    @property
    def is_carried(self) -> bool:
        """Whether the samples have no home of their own, and are saved inside the run."""
        return not self.source.name

    def scaled_as(self, name: str | None) -> Signature:
        """The signature under the input scale called `name`; None keeps the data's own."""
        if name is None or name == self.signature.scaling.name:
            return self.signature
        return msgspec.structs.replace(self.signature, scaling=scaling_named(name, self.signature, self.train))


def scaling_named(name: str, signature: Signature, train: Split) -> Scaling:
    """One of `INPUT_SCALES`, with any statistics taken from the training split alone.

    Pictures share one shift and factor among all pixels, as is usual; the columns of a table each have their own.
    """
    if name not in INPUT_SCALES:
        raise BackscopeError(f"unknown input scale {name!r}; choose from {', '.join(INPUT_SCALES)}")
    if name == "raw":
        return Scaling()
    if name == "standard":
        shift, spread = _mean_and_deviation(train.inputs, pooled=signature.is_picture)
    else:
        if signature.is_picture:
            shift, spread = np.zeros(1), np.array([signature.full_ink])
        else:
            shift = train.inputs.min(axis=0).astype(float)
            spread = train.inputs.max(axis=0) - shift
        if name == "symmetric":
            shift, spread = shift + spread / 2, spread / 2
    return Scaling(name, tuple(shift.tolist()), tuple((1 / np.where(spread > 0, spread, 1)).tolist()))


def _mean_and_deviation(rows: Array, *, pooled: bool) -> tuple[Array, Array]:
    mean = rows.mean(axis=0, dtype=float)
    if pooled:
        mean = mean.mean(keepdims=True)
    # In parts, since all of MNIST in float64 would take 376 MB.
    squares = sum(((rows[at : at + 1000] - mean) ** 2).sum(axis=0) for at in range(0, len(rows), 1000))
    variance = np.asarray(squares) / len(rows)
    # A constant column's deviation is rounding noise, which must not become a huge factor.
    deviation = np.sqrt(variance.mean(keepdims=True) if pooled else variance)
    return mean, np.where(deviation > 1e-12 * np.abs(mean), deviation, 0)
