"""A place in a run: what a command works on, and what an export shows."""

from dataclasses import dataclass, field
from functools import cached_property

from backscope.model.data.dataset import Dataset
from backscope.model.exchange.record import Record
from backscope.model.files.manifest import View
from backscope.model.network.model import Model
from backscope.model.training.run import Branch, Run, model_at
from backscope.model.training.settings import Settings


@dataclass(frozen=True, eq=False)
class Subject:
    """A run, at the branch and the step that `view` names."""

    run: Run
    view: View = field(default_factory=View)

    @property
    def branch(self) -> Branch:
        return self.view.branch_of(self.run)

    @property
    def step(self) -> int:
        return self.branch.end if self.view.step is None else self.view.step

    @property
    def settings(self) -> Settings:
        return self.branch.segment_at(self.step).plan.settings

    @cached_property
    def model(self) -> Model:
        return model_at(self.branch.segment_at(self.step).plan, self.run.checkpoint_at(self.branch, self.step))

    @property
    def record(self) -> Record:
        return Record.of(self.model, self.settings.loss, next(reversed(self._fingerprints), ""))

    def learnt_from(self, data: Dataset) -> bool:
        """Whether this branch was trained on the very same samples, wherever their file is now."""
        return any(fingerprint.endswith(f" {data.fingerprint}") for fingerprint in self._fingerprints)

    @property
    def _fingerprints(self) -> list[str]:
        return [segment.fingerprint for segment, _ in self.branch.stretches if segment.fingerprint]
