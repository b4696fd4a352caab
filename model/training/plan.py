"""A plan: everything but the weights that decides a stretch of training. A step is the update from one batch."""

import math
from functools import cached_property

import msgspec

from backscope.model.errors import BackscopeError
from backscope.model.network.model import Signature
from backscope.model.network.network import Architecture
from backscope.model.training.settings import Settings


class Plan(msgspec.Struct, frozen=True, dict=True):
    """It maps steps to samples. An epoch's last batch may be short, and a plan may begin in mid-epoch."""

    architecture: Architecture
    signature: Signature
    settings: Settings
    train_count: int
    """The samples in an epoch."""
    start: int = 0
    """The steps made before this plan."""
    seen: int = 0
    """The samples seen before this plan, counting every epoch."""

    def __post_init__(self) -> None:
        if self.train_count < 1 or min(self.start, self.seen) < 0:
            raise BackscopeError("a run needs at least one training sample, and cannot start before step 0")
        self.settings.objective.require_fit(self.architecture.activations[-1])

    @cached_property
    def batch_size(self) -> int:
        return min(self.settings.batch_size, self.train_count)

    @cached_property
    def steps_per_epoch(self) -> int:
        return math.ceil(self.train_count / self.batch_size)

    @cached_property
    def _end_of_first_epoch(self) -> int:
        return self.step_of_epoch(self.seen // self.train_count + 1)

    def place(self, step: int) -> tuple[int, int]:
        """After `step` steps: the whole epochs done, and the samples done of the next."""
        epoch, offset = divmod(self.seen, self.train_count)
        past_first_epoch = step - self._end_of_first_epoch
        if past_first_epoch < 0:
            return epoch, offset + (step - self.start) * self.batch_size
        more, batches = divmod(past_first_epoch, self.steps_per_epoch)
        return epoch + 1 + more, batches * self.batch_size

    def epochs_at(self, step: int) -> float:
        epoch, offset = self.place(step)
        return epoch + offset / self.train_count

    def step_of_epoch(self, epochs: float) -> int:
        """The first step at which `epochs` are done, and no earlier than the plan's start."""
        first, offset = divmod(self.seen, self.train_count)
        epoch, into = divmod(round(epochs * self.train_count), self.train_count)
        if epoch <= first:
            return self.start + max(0, math.ceil((into - offset) / self.batch_size) if epoch == first else 0)
        rest_of_first = math.ceil((self.train_count - offset) / self.batch_size)
        whole = (epoch - first - 1) * self.steps_per_epoch
        return self.start + rest_of_first + whole + math.ceil(into / self.batch_size)

    def continued(self, step: int, architecture: Architecture, settings: Settings) -> "Plan":
        """The plan that takes over from this one at `step`."""
        epoch, offset = self.place(step)
        return Plan(architecture, self.signature, settings, self.train_count, step, epoch * self.train_count + offset)
