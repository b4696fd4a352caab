"""The training loop. From a checkpoint, any later step can be replayed exactly."""

from dataclasses import dataclass, replace

import numpy as np

from backscope.model.arrays import Array, aligned, frozen
from backscope.model.data.dataset import Split
from backscope.model.network.network import Network
from backscope.model.network.optimizers import OPTIMIZERS, Updater, UpdateRule
from backscope.model.network.passes import backward, fill_gradient, forward
from backscope.model.network.trace import Trace
from backscope.model.training.batches import Batches
from backscope.model.training.plan import Plan

ENGINE = 1
"""Raise this whenever a change here or in the batches, passes or optimizers alters the bits that training gives."""
_FLUSH_EVERY = 64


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


def next_rule(plan: Plan, checkpoint: Checkpoint) -> UpdateRule:
    """The update that follows `checkpoint`."""
    settings = plan.settings
    moments = checkpoint.moments or tuple(
        np.zeros(checkpoint.parameters.shape, checkpoint.parameters.dtype)
        for _ in OPTIMIZERS[settings.optimizer].moments
    )
    rate = settings.rate_at(plan.epochs_at(checkpoint.step))
    return UpdateRule(rate, settings.optimizer, moments, checkpoint.updates + 1, settings.update_biases)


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
        rule = next_rule(plan, start)
        self._moments = tuple(aligned(moment) for moment in rule.moments)
        self._updater = Updater(
            replace(rule, moments=self._moments),
            self.network.parameters,
            self._gradient.parameters,
            self.network.weight_count,
        )
        self._updates = start.updates

    def advance(self, until: int) -> None:
        """Train until `until` steps are done."""
        plan, settings, network, gradient = self.plan, self.plan.settings, self.network, self._gradient
        objective, output_activation = settings.objective, plan.architecture.activations[-1]
        one_hot = self.batches.are_one_hot
        with np.errstate(all="ignore"):  # whoever drives the loop looks out for divergence
            for batch in self.batches.between(self.step, until):
                passed = forward(network, batch.inputs, batch.dropout, batch.live)
                delta = objective.output_delta(output_activation, passed.z[-1], passed.a[-1], batch.targets, one_hot)
                fill_gradient(gradient, network, passed, backward(network, passed, delta), objective)
                self._updates += 1
                self._updater.update(settings.rate_at(batch.epochs_done), self._updates)
                self.step += 1
                if self.step % _FLUSH_EVERY == 0:
                    self._flush_moments()

    def checkpoint(self) -> Checkpoint:
        moments = tuple(frozen(moment.copy()) for moment in self._moments)
        return Checkpoint(self.step, frozen(self.network.parameters.copy()), moments, self._updates)

    def _flush_moments(self) -> None:
        # A moment whose gradient stays 0 decays into subnormal numbers, which are slow on many processors.
        for moment in self._moments:
            moment *= np.abs(moment) > 1e-30
