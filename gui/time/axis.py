"""The scales that the charts and the timeline share."""

import math
from dataclasses import dataclass
from typing import Any, Self

from backscope.gui.state.state import AppState
from backscope.gui.theme.type import TINY, text_width

_FIRST_EPOCH = 0.35
"""The share of the length that the first epoch gets, where it has many batches."""


@dataclass(frozen=True)
class TimeAxis:
    """From epochs to a share of the length. It stretches the start, where most of the learning happens."""

    epochs: float
    power: float
    steps_per_epoch: int

    @classmethod
    def of(cls, state: AppState) -> Self:
        """Long enough for what is charted and for the training that is planned, so it does not creep."""
        branch = state.timeline.branch
        plan = branch.tip.plan
        done, planned = branch.epochs_at(branch.end), max(plan.settings.epochs, 1)
        epochs = math.ceil(done) if state.document.is_reader else math.ceil(done / planned) * planned
        compared = (math.ceil(rival.branch.epochs_at(rival.branch.end)) for rival in state.comparing.rivals)
        epochs = max(epochs or planned, 1, *compared)
        return cls.spanning(epochs, plan.steps_per_epoch)

    @classmethod
    def spanning(cls, epochs: float, steps_per_epoch: int) -> Self:
        power = math.log(_FIRST_EPOCH) / -math.log(epochs) if epochs > 1 and steps_per_epoch >= 100 else 1.0
        return cls(epochs, min(max(power, 0.22), 1.0), steps_per_epoch)

    def share(self, epochs: Any) -> Any:
        return (epochs / self.epochs) ** self.power

    def epochs_at(self, share: float) -> float:
        return share ** (1 / self.power) * self.epochs

    @property
    def overhang(self) -> float:
        """How far the last label reaches past the axis's end."""
        return text_width(f"{int(self.epochs):,}", TINY) / 2

    def ticks(self, length: float, gap: float = 34) -> list[tuple[float, str]]:
        """Round places, as (share, text), on an axis of `length`, with at least `gap` between their labels."""
        room = 2 * self.overhang + gap
        rounds = [digit * 10**power for power in range(9) for digit in (1, 2, 5)]
        if self.power == 1:
            step = next((n for n in rounds if n / self.epochs * length >= room), rounds[-1])
            wanted = [(float(epoch), f"{epoch:,}") for epoch in range(0, int(self.epochs) + 1, step)]
        else:
            whole = [0, int(self.epochs), *rounds, *range(3, 10)]
            wanted = [(float(epoch), f"{epoch:,}") for epoch in whole if epoch <= self.epochs]
            wanted += [(n / self.steps_per_epoch, f"batch {n}") for n in (10, 100, 1, 50) if n < self.steps_per_epoch]
        ticks: list[tuple[float, str]] = []
        for epochs, text in wanted:
            needed = room * (1.5 if text.startswith("batch") else 1)
            if all(abs(self.share(epochs) - other) * length >= needed for other, _ in ticks):
                ticks.append((self.share(epochs), text))
        return ticks


def decades(low: float, high: float, most_steps: int) -> list[tuple[float, str]]:
    """Evenly spaced powers of ten, as (exponent, text), that enclose the exponents `low` and `high`."""
    top = math.ceil(high)
    stride = max(1, math.ceil((top - low) / most_steps))
    powers = range(top - stride * max(1, math.ceil((top - low) / stride)), top + 1, stride)
    return [(power, f"{10.0**power:g}" if abs(power) <= 3 else f"1e{power}".replace("-", "−")) for power in powers]
