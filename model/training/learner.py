"""The training loop. Batches and masks derive from the seed and the step, so any step can be replayed exactly."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from backscope.model.arrays import Array, aligned, frozen
from backscope.model.data.dataset import Split
from backscope.model.errors import BackscopeError
from backscope.model.network.network import Network
from backscope.model.network.optimizers import OPTIMIZERS, UpdateRule
from backscope.model.network.passes import backward, fill_gradient, forward
from backscope.model.network.trace import Trace
from backscope.model.training.plan import Plan

ENGINE = 1
"""Raise this whenever a change here, in the passes or in the optimizers alters the bits that training gives."""
_FLUSH_EVERY = 64
_WORTH_SKIPPING = 96
"""From this width of the first layer, leaving out blank pixels saves more than it costs."""
_ORDER, _NOISE = 1, 2  # separate random streams of one seed


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """The weights and the optimizer's state after `step` steps."""

    step: int
    parameters: Array
    moments: tuple[Array, ...] = ()
    """Empty for an optimizer that keeps none or has not begun."""
    updates: int = 0
    """How many updates the moments have seen."""

    @property
    def nbytes(self) -> int:
        return self.parameters.nbytes * (1 + len(self.moments))


class Batch(NamedTuple):
    samples: Array
    """Their numbers in the training split."""
    inputs: Array
    targets: Array
    dropout: list[Array]
    live: Array | None
    """The columns that `inputs` holds, if it does not hold all."""
    epochs_done: float


def next_rule(plan: Plan, checkpoint: Checkpoint) -> UpdateRule:
    """The update that follows `checkpoint`."""
    settings = plan.settings
    moments = checkpoint.moments or tuple(
        np.zeros(checkpoint.parameters.shape, checkpoint.parameters.dtype)
        for _ in OPTIMIZERS[settings.optimizer].moments
    )
    rate = settings.rate_at(plan.epochs_at(checkpoint.step))
    return UpdateRule(rate, settings.optimizer, moments, checkpoint.updates + 1, settings.update_biases)


class Batches:
    """The batch of any step of a plan."""

    def __init__(self, plan: Plan, train: Split) -> None:
        if train.targets is None:
            raise BackscopeError("training needs targets")
        self._plan, self._train, self._dtype, self._size = plan, train, plan.settings.dtype, plan.batch_size
        signature, scaling = plan.signature, plan.signature.scaling
        # A sample's y is the row of this table that its key names.
        self._keys = train.targets if signature.task == "classify" else np.arange(len(train))
        listed = np.arange(len(signature.output_names)) if signature.task == "classify" else train.targets
        self._table = signature.target_rows(listed, plan.architecture.sizes[-1], self._dtype)
        self._epoch, self._order = -1, np.arange(plan.train_count)
        blanks_stay_zero = signature.is_picture and scaling.shift == (0.0,) and len(scaling.factor) == 1
        self._skips_blanks = blanks_stay_zero and plan.architecture.sizes[1] >= _WORTH_SKIPPING

    def after(self, step: int, *, compact: bool = False) -> Batch:
        """The batch that takes the weights from `step` to the next. A `compact` one may leave out blank pixels."""
        plan, settings = self._plan, self._plan.settings
        epoch, offset = plan.place(step)
        if epoch != self._epoch:
            # A batch that is the whole set needs no shuffling, which would be most of a toy's work.
            is_whole = self._size == plan.train_count and not offset
            self._epoch, self._order = epoch, np.arange(plan.train_count)
            if not is_whole:
                np.random.default_rng([settings.seed, _ORDER, epoch]).shuffle(self._order)
        samples = self._order[offset : offset + self._size]
        raw = self._train.inputs.take(samples, axis=0)
        dropout, live = [], None
        if settings.dropout or settings.distortion:
            rng = np.random.default_rng([settings.seed, _NOISE, step])
            if settings.distortion and plan.signature.is_picture:
                from backscope.model.handwriting.distortion import distort

                raw = distort(raw.reshape(-1, *plan.signature.input_shape), rng, settings.distortion).reshape(raw.shape)
            if settings.dropout:
                kept = self._dtype.type(1 / (1 - settings.dropout))
                shapes = [(len(samples), size) for size in plan.architecture.sizes[1:-1]]
                dropout = [(rng.random(shape, np.float32) >= settings.dropout) * kept for shape in shapes]
        if compact and self._skips_blanks and raw.dtype == np.uint8:
            inked = np.maximum.reduce(raw).nonzero()[0]
            if len(inked) < 0.85 * raw.shape[1]:
                raw, live = raw.T.take(inked, axis=0).T, inked
        inputs = plan.signature.scaling.apply(raw, self._dtype)
        targets = self._table.take(self._keys.take(samples), axis=0)
        return Batch(samples, inputs, targets, dropout, live, epoch + offset / plan.train_count)


def trace_next_batch(plan: Plan, train: Split, checkpoint: Checkpoint) -> tuple[Trace, Array]:
    """The trace of the step that follows `checkpoint`, and the numbers of its samples."""
    batch = Batches(plan, train).after(checkpoint.step)
    network, rule = Network(plan.architecture, checkpoint.parameters), next_rule(plan, checkpoint)
    return Trace(network, batch.inputs, batch.targets, plan.settings.objective, rule, batch.dropout), batch.samples


class Learner:
    """Trains a copy of a checkpoint, step by step."""

    def __init__(self, plan: Plan, train: Split, start: Checkpoint) -> None:
        self.plan = plan
        self.batches = Batches(plan, train)
        self.step = start.step
        self.network = Network(plan.architecture, aligned(start.parameters))
        self._gradient = self.network.like(aligned(start.parameters))
        self._moments = tuple(aligned(moment) for moment in next_rule(plan, start).moments)
        self._updates = start.updates

    def advance(self, until: int) -> None:
        """Train until `until` steps are done."""
        plan, settings, network, gradient = self.plan, self.plan.settings, self.network, self._gradient
        objective, output_activation = settings.objective, plan.architecture.activations[-1]
        with np.errstate(all="ignore"):  # whoever drives the loop looks out for divergence
            for step in range(self.step, until):
                batch = self.batches.after(step, compact=True)
                passed = forward(network, batch.inputs, batch.dropout, batch.live)
                delta = objective.output_delta(output_activation, passed.z[-1], passed.a[-1], batch.targets)
                fill_gradient(gradient, network, passed, backward(network, passed, delta), objective)
                self._updates += 1
                rate = settings.rate_at(batch.epochs_done)
                rule = UpdateRule(rate, settings.optimizer, self._moments, self._updates, settings.update_biases)
                rule.apply(network.parameters, gradient.parameters, network.weight_count)
                self.step = step + 1
                if self.step % _FLUSH_EVERY == 0:
                    self._flush_moments()

    def checkpoint(self) -> Checkpoint:
        moments = tuple(frozen(moment.copy()) for moment in self._moments)
        return Checkpoint(self.step, frozen(self.network.parameters.copy()), moments, self._updates)

    def _flush_moments(self) -> None:
        # A moment whose gradient stays 0 decays into subnormal numbers, which are slow on many processors.
        for moment in self._moments:
            moment *= np.abs(moment) > 1e-30
