"""One model with its data, and the passes that the lab's views share. Each is made when first asked for."""

from dataclasses import dataclass
from functools import cached_property

from backscope.model.analysis.probe import Probe, probe
from backscope.model.data.dataset import Dataset
from backscope.model.network.model import Model
from backscope.model.training.metrics import Score, score
from backscope.model.training.plan import Plan

_MAPPED = 600
"""Test samples on the map. The cost of t-SNE grows with the square of this."""
_MOST_WORK = 8_000_000_000
"""Multiplications for one score. A network too large for that is scored on the first test samples only."""


@dataclass(frozen=True, eq=False)
class Moment:
    model: Model
    plan: Plan
    data: Dataset | None
    first: Model | None = None
    """The same network at the start of its run, once it has moved on from there."""

    @property
    def has_test_targets(self) -> bool:
        return self.data is not None and self.data.test.targets is not None

    @cached_property
    def train(self) -> Probe:
        assert self.data
        return probe(self.model, self.data.train.head(self.plan.train_count))

    @cached_property
    def test(self) -> Probe:
        assert self.data
        return probe(self.model, self.data.test, _MAPPED)

    @cached_property
    def score(self) -> Score:
        assert self.data
        most = max(500, _MOST_WORK // self.model.network.architecture.weight_count)
        return score(self.model, self.data.test.head(most), self.plan.settings.loss)
