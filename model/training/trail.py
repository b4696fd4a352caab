"""Steps kept from a replay, so that going on backwards from it does not replay the whole gap each time."""

from dataclasses import dataclass

from backscope.model.arrays import Report, part_of, unreported
from backscope.model.training.learner import Checkpoint
from backscope.model.training.run import Run
from backscope.model.training.segment import Segment

TRAIL_BYTES = 14_000_000
_MOST = 10
_DISTANCES = [4**power for power in range(7, 0, -1)]


@dataclass(frozen=True, eq=False)
class Trail:
    """Checkpoints of one segment, in order, which lie ever closer together toward the last."""

    segment: Segment
    checkpoints: tuple[Checkpoint, ...] = ()

    def start_for(self, step: int, *known: Checkpoint) -> Checkpoint:
        """The latest checkpoint at or before `step`: of the segment, of this trail, or of `known`."""
        usable = (self.segment.checkpoint_before(step), *self.checkpoints, *known)
        return max((kept for kept in usable if kept.step <= step), key=lambda kept: kept.step)

    def led_to(self, step: int, start: Checkpoint, run: Run, report: Report = unreported) -> "Trail":
        """Replay from `start`, and return the trail that ends at `step`."""
        room = min(_MOST, TRAIL_BYTES // (3 * start.parameters.nbytes))  # an optimizer keeps at most two moments
        stops = [step - distance for distance in _DISTANCES if step - distance > start.step]
        trail, here, length = [kept for kept in self.checkpoints if kept.step <= start.step], start, step - start.step
        for stop in [*stops[: max(room - 1, 0)], step]:
            share = part_of(report, (here.step - start.step) / length, (stop - start.step) / length)
            trail.append(here := run.replay(self.segment, here, stop, share))
        while len(trail) > max(room, 1):
            del trail[min(range(len(trail) - 1), key=lambda at: _worth(trail, at))]
        return Trail(self.segment, tuple(trail))


def _worth(trail: list[Checkpoint], at: int) -> float:
    """The gap that a checkpoint's loss would leave, against its distance from the end."""
    before = trail[at - 1].step if at else 0
    return (trail[at + 1].step - before) / (trail[-1].step - trail[at].step)
