"""The batch of any step. Its samples and its noise derive from the seed and the step, so it can be made again."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from backscope.model.arrays import Array
from backscope.model.data.dataset import Split
from backscope.model.errors import BackscopeError
from backscope.model.training.plan import Plan

_WORTH_SKIPPING = 96
"""From this width of the first layer, leaving out blank pixels saves more than it costs."""
_VALUES_AT_ONCE = 110_000
"""Small batches are fetched and scaled several at a time, as many as stay in the processor's cache."""
_ORDER, _NOISE = 1, 2  # separate random streams of one seed


class Batch(NamedTuple):
    samples: Array
    """Their numbers in the training split."""
    inputs: Array
    targets: Array
    dropout: list[Array]
    live: Array | None
    """The columns that `inputs` holds, if it does not hold all."""
    epochs_done: float


class Batches:
    def __init__(self, plan: Plan, train: Split) -> None:
        if train.targets is None:
            raise BackscopeError("training needs targets")
        self._plan, self._train, self._dtype = plan, train, plan.settings.dtype
        signature, scaling = plan.signature, plan.signature.scaling
        # A sample's y is the row of this table that its key names.
        self._keys = train.targets if signature.task == "classify" else np.arange(len(train))
        listed = np.arange(len(signature.output_names)) if signature.task == "classify" else train.targets
        self._table = signature.target_rows(listed, plan.architecture.sizes[-1], self._dtype)
        self.are_one_hot = signature.task == "classify" and plan.architecture.sizes[-1] > 1
        self._epoch, self._order = -1, np.arange(plan.train_count)
        blanks_stay_zero = signature.is_picture and scaling.shift == (0.0,) and len(scaling.factor) == 1
        self._skips_blanks = blanks_stay_zero and plan.architecture.sizes[1] >= _WORTH_SKIPPING
        is_plain = not (self._skips_blanks or plan.settings.dropout or plan.settings.distortion)
        self._at_once = max(1, _VALUES_AT_ONCE // (plan.batch_size * signature.input_size)) if is_plain else 1

    def after(self, step: int) -> Batch:
        """The batch that takes the weights from `step` to the next, with all its columns."""
        return self._make(step, 1, compact=False)[0]

    def between(self, start: int, end: int) -> Iterator[Batch]:
        """The batches that take the weights from `start` to `end`. They may leave out blank pixels."""
        while start < end:
            batches = self._make(start, min(end - start, self._at_once), compact=self._skips_blanks)
            start += len(batches)
            yield from batches

    def _make(self, step: int, count: int, *, compact: bool) -> list[Batch]:
        """`count` batches, or those that are left of the epoch."""
        plan, size, total = self._plan, self._plan.batch_size, self._plan.train_count
        epoch, offset = plan.place(step)
        if epoch != self._epoch:
            self._epoch, self._order = epoch, np.arange(total)
            if size < total or offset:  # the whole set needs no shuffling, which would be most of a toy's work
                np.random.default_rng([plan.settings.seed, _ORDER, epoch]).shuffle(self._order)
        samples = self._order[offset : offset + count * size]
        raw, dropout = self._with_noise(self._train.inputs.take(samples, axis=0), step)
        live = None
        if compact and raw.dtype == np.uint8:
            inked = np.maximum.reduce(raw).nonzero()[0]
            if len(inked) < 0.85 * raw.shape[1]:
                raw, live = raw.T.take(inked, axis=0).T, inked
        inputs = plan.signature.scaling.apply(raw, self._dtype)
        targets = self._table.take(self._keys.take(samples), axis=0)
        return [
            Batch(samples[rows], inputs[rows], targets[rows], dropout, live, epoch + (offset + at) / total)
            for at in range(0, len(samples), size)
            for rows in [slice(at, at + size)]
        ]

    def _with_noise(self, raw: Array, step: int) -> tuple[Array, list[Array]]:
        """The inputs, distorted if the plan says so, and a dropout mask for each hidden layer if it has dropout."""
        plan, settings = self._plan, self._plan.settings
        if not (settings.dropout or settings.distortion):
            return raw, []
        rng = np.random.default_rng([settings.seed, _NOISE, step])
        if settings.distortion and plan.signature.is_picture:
            from backscope.model.handwriting.distortion import distort

            raw = distort(raw.reshape(-1, *plan.signature.input_shape), rng, settings.distortion).reshape(raw.shape)
        if not settings.dropout:
            return raw, []
        kept = self._dtype.type(1 / (1 - settings.dropout))
        shapes = [(len(raw), size) for size in plan.architecture.sizes[1:-1]]
        return raw, [(rng.random(shape, np.float32) >= settings.dropout) * kept for shape in shapes]
