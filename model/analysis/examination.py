"""The facts about one moment of a run that the hints are drawn from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from backscope.model.analysis.layers import Health, neuron_health
from backscope.model.analysis.probe import Probe, probe
from backscope.model.arrays import Array
from backscope.model.data.dataset import Dataset, Split
from backscope.model.network.losses import LOSSES
from backscope.model.network.model import Model
from backscope.model.training.metrics import GRADIENT_SAMPLES, Metric, gradient_sizes
from backscope.model.training.plan import Plan
from backscope.model.training.run import Branch


def comparable_metrics(branch: Branch, step: int) -> list[Metric]:
    """The branch's figures up to `step`, since it last changed its loss."""
    loss = branch.segment_at(step).plan.settings.loss
    metrics: list[Metric] = []
    for segment, last in branch.stretches:
        if segment.start <= step:
            own = [metric for metric in segment.metrics if metric.step <= min(step, last + 1)]
            metrics = metrics + own if segment.plan.settings.loss == loss else []
    return metrics


@dataclass(frozen=True, eq=False)
class Examination:
    plan: Plan
    model: Model
    data: Dataset
    step: int
    metrics: list[Metric]

    @property
    def train(self) -> Split:
        return self.data.train.head(self.plan.train_count)

    @cached_property
    def seen(self) -> Probe:
        return probe(self.model, self.train)

    @cached_property
    def health(self) -> list[Health]:
        return neuron_health(self.seen)

    @cached_property
    def gradient_sizes(self) -> tuple[float, ...]:
        """As on the chart."""
        return gradient_sizes(self.plan, self.model.network, self.train.head(GRADIENT_SAMPLES))

    @cached_property
    def wanted(self) -> Array:
        assert self.seen.targets is not None
        return self.model.signature.target_rows(self.seen.targets, self.model.network.sizes[-1])

    @cached_property
    def loss(self) -> float:
        """As on the chart, where this step is on it."""
        if self.metrics and self.metrics[-1].step == self.step:
            return self.metrics[-1].train_loss
        z, a = self.seen.passed.z[-1].astype(float), self.seen.passed.a[-1].astype(float)
        return float(LOSSES[self.plan.settings.loss].value(z, a, self.wanted).mean())

    @cached_property
    def guessing_loss(self) -> float:
        """The loss of always giving the mean target, whatever the input."""
        a = np.broadcast_to(self.wanted.mean(axis=0), self.wanted.shape)
        share = a.clip(1e-9, 1 - 1e-9)
        z = np.log(share / (1 - share) if LOSSES[self.plan.settings.loss].needs == "sigmoid" else share)
        return float(LOSSES[self.plan.settings.loss].value(z, a, self.wanted).mean())

    @cached_property
    def accuracy(self) -> float:
        return float((self.model.read_output(self.seen.passed.a[-1]).argmax(axis=1) == self.seen.targets).mean())

    @cached_property
    def skill(self) -> float:
        """How much of the training samples is learned: 0 for guessing, 1 for no error at all."""
        assert self.seen.targets is not None
        if self.model.signature.task == "regress":
            error, guessing = (
                float(((self.seen.passed.a[-1] - self.wanted) ** 2).mean()),
                self.wanted.var(axis=0).mean(),
            )
        else:
            error, guessing = 1 - self.accuracy, 1 - np.bincount(self.seen.targets).max() / len(self.seen.targets)
        return 1 - error / float(guessing) if guessing else 1.0
