"""Training from the window: the trainer's process, stepping through a run, and slow motion."""

import math
from collections.abc import Callable
from enum import Enum

from PySide6.QtCore import QObject, QTimer, Signal

from backscope.gui.state.inputs import Inputs
from backscope.gui.state.notices import Notices
from backscope.gui.state.playback import Playback
from backscope.gui.state.timeline import Timeline
from backscope.model.training.link import TrainerLink
from backscope.model.training.segment import Segment

WATCHABLE = 60.0
"""Epochs a second: the limit at the normal pace, which only small data sets reach."""


class Unit(Enum):
    EPOCH = "epoch"
    BATCH = "batch"
    SAMPLE = "sample"
    LAYER = "layer"


class Pace(Enum):
    SLOW = "Slow motion"
    NORMAL = "Normal speed"
    FULL = "Full speed"


class Training(QObject):
    changed = Signal()
    diverged = Signal()
    """Training has paused at the last finite step."""

    def __init__(
        self, parent: QObject, timeline: Timeline, inputs: Inputs, playback: Playback, notices: Notices
    ) -> None:
        super().__init__(parent)
        self._timeline, self._inputs, self._playback, self._notices = timeline, inputs, playback, notices
        self.unit, self.pace = Unit.EPOCH, Pace.NORMAL
        self.is_running = False
        """Whether Train is on. A single step's training does not count."""
        self.goal: int | None = None
        """The step that the trainer is working toward."""
        self.link: TrainerLink | None = None
        self._segment: Segment | None = None
        self._until = 0
        self._then: Callable[[], None] | None = None
        self._poll = QTimer(self, interval=30)
        self._poll.timeout.connect(self._collect)
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self._go_on)
        timeline.interrupting.connect(self.pause)
        timeline.arrived.connect(self._go_on)
        playback.finished.connect(self._after_slow_pass)
        inputs.replaced.connect(self._leave_slow_motion)

    @property
    def can_train(self) -> bool:
        return self._timeline.has_targets and not self._timeline.document.is_reader

    @property
    def planned_end(self) -> int:
        """The step at which Train will pause: the next multiple of the run's epochs."""
        branch, epochs = self._timeline.branch, max(1, self._timeline.branch.tip.plan.settings.epochs)
        return branch.step_of_epoch((math.floor(branch.epochs_at(self._timeline.goal)) // epochs + 1) * epochs)

    def warm_up(self) -> TrainerLink:
        """Start the trainer and hand it the data, so that the first step is quick."""
        if self.link and not self.link.is_alive:
            self.close()
        self.link = self.link or TrainerLink()
        self.link.use(self._timeline.run.require_data())
        return self.link

    def start(self, *, after: float = 0) -> None:
        """Train from the step on show. What is already in the history is replayed, and comes out the same.

        Train is on at once, but the first step waits for `after` seconds.
        """
        self.pause()
        if not self.can_train:
            return
        timeline = self._timeline
        if not timeline.is_exact_at(timeline.goal):
            timeline.seek(timeline.branch.end)
        self.is_running = True
        self._then = self._play_batch if self.pace is Pace.SLOW else self._train_on
        if after:
            self._delay.start(round(1000 * after))
        elif timeline.step == timeline.goal:
            self._go_on()
        self.changed.emit()

    def pause(self) -> None:
        self._delay.stop()
        if not self.is_running and self.goal is None:
            self._then = None
            return
        if self.link and self.goal is not None:
            self.link.stop()
        if self.is_running and self.pace is Pace.SLOW:
            self._playback.pause()
        self._poll.stop()
        self.is_running, self.goal, self._then = False, None, None
        self._timeline.measure()
        self.changed.emit()

    def set_pace(self, pace: Pace) -> None:
        was_running = self.is_running
        self.pause()
        self.pace = pace
        if was_running:
            self.start()
        self.changed.emit()

    def set_unit(self, unit: Unit) -> None:
        self.unit = unit
        self.changed.emit()

    @property
    def can_step_forward(self) -> bool:
        return self.can_train or self._timeline.goal < self._timeline.branch.end

    @property
    def can_step_back(self) -> bool:
        return self._timeline.goal > 0 or (self._steps_inside_batch and self._inputs.batch_sample is not None)

    def step_forward(self) -> None:
        timeline, sample = self._timeline, self._inputs.batch_sample
        here = timeline.goal if self.goal is None or self.is_running else self.goal
        if not self._steps_inside_batch:
            by_epoch = timeline.branch.step_of_epoch(math.floor(timeline.branch.epochs_at(here)) + 1)
            self._inputs.show_batch(None)
            self._go_to(by_epoch if self.unit is Unit.EPOCH else here + 1, here)
            return
        self.pause()
        if sample is None:
            self._enter_batch(0, 0)
        elif self.unit is Unit.SAMPLE and sample + 1 < self._batch_size():
            self._inputs.show_batch(sample + 1)
        elif self.unit is Unit.LAYER and self._playback.position < self._playback.limit:
            self._playback.step_forward()
        else:
            self._go_to(here + 1, here, lambda: self._enter_batch(0, 0))

    def step_back(self) -> None:
        timeline, sample = self._timeline, self._inputs.batch_sample
        here = timeline.goal
        if not self._steps_inside_batch:
            by_epoch = timeline.branch.step_of_epoch(max(0, math.ceil(timeline.branch.epochs_at(here)) - 1))
            self._inputs.show_batch(None)
            self._go_to(by_epoch if self.unit is Unit.EPOCH else here - 1, here)
            return
        self.pause()
        if self.unit is Unit.SAMPLE and sample:
            self._inputs.show_batch(sample - 1)
        elif self.unit is Unit.LAYER and sample is not None and self._playback.position > 0:
            self._playback.step_back()
        elif here > 0:
            last = len(self._playback.beats) - 1
            self._go_to(here - 1, here, lambda: self._enter_batch(self._batch_size() - 1, last))

    def close(self) -> None:
        if self.link:
            self.link.close()
            self.link = None

    @property
    def _steps_inside_batch(self) -> bool:
        return (
            self.unit in (Unit.SAMPLE, Unit.LAYER)
            and self.can_train
            and self._timeline.is_exact_at(self._timeline.goal)
        )

    def _batch_size(self) -> int:
        plan = self._timeline.plan
        return min(plan.batch_size, plan.train_count - plan.place(self._timeline.step)[1])

    def _enter_batch(self, sample: int, position: int) -> None:
        self._inputs.show_batch(sample if self.unit is Unit.SAMPLE else 0)
        if self.unit is Unit.LAYER:
            self._playback.seek(position)

    def _go_to(self, step: int, here: int, then: Callable[[], None] | None = None) -> None:
        """Seek to `step`, training if it lies past the end. Where only checkpoints exist, go at least to the next."""
        timeline, branch = self._timeline, self._timeline.branch
        if step > branch.end and self.can_train and (here >= branch.end or timeline.is_exact_at(here)):
            timeline.seek(branch.end)
            self._train_to(step, then)
            return
        if not timeline.is_exact_at(step := min(max(step, 0), branch.end)):
            kept = branch.checkpoint_steps
            step = min(k for k in kept if k >= step) if step > here else max(k for k in kept if k <= step)
        timeline.seek(step)
        self._then = then
        if timeline.step == timeline.goal:
            self._go_on()

    def _go_on(self) -> None:
        then, self._then = self._then, None
        if then:
            then()

    def _train_on(self) -> None:
        self._inputs.show_batch(None)
        self._train_to(self.planned_end, self.pause)

    def _train_to(self, goal: int, then: Callable[[], None] | None) -> None:
        """Order training from the step on show to `goal`, a segment at a time."""
        timeline, branch = self._timeline, self._timeline.branch
        start = timeline.checkpoint
        if start.step < branch.end and not timeline.is_exact_at(start.step):
            start = branch.tip.checkpoints[-1]
        if start.step == branch.end:
            timeline.run.ready_to_train(branch)
        self._segment, self.goal, self._then = branch.segment_at(start.step), max(goal, start.step + 1), then
        self._until = min([self.goal, *(s.start for s, _ in branch.stretches if s.start > start.step)])
        limit = WATCHABLE if self.is_running and self.pace is Pace.NORMAL else None
        self.warm_up().train(self._segment.plan, start, self._until, limit)
        self._poll.start()
        self.changed.emit()

    def _collect(self) -> None:
        if not (self.link and self._segment and self.goal is not None):
            return
        if not (reports := self.link.reports()):
            if not self.link.is_alive:
                self._lose_trainer()
            return
        self._timeline.follow(self._segment, reports)
        if self.goal is None:  # whoever watches the timeline has paused it
            return
        if reports[-1].diverges:
            self.pause()
            self.diverged.emit()
        elif self._timeline.step == self.goal:
            self._poll.stop()
            self.goal = None
            self._go_on()
            self.changed.emit()
        elif self._timeline.step == self._until:
            self._train_to(self.goal, self._then)

    def _lose_trainer(self) -> None:
        self.close()
        self.pause()
        where = f"epoch {self._timeline.plan.epochs_at(self._timeline.step):.2f}"
        self._notices.refuse(
            f"The trainer's process ended unexpectedly. The run is whole up to {where}.", ("Carry on", self.start)
        )

    def _play_batch(self) -> None:
        self._inputs.show_batch(0)
        self._playback.seek(0)
        self._playback.play_to(len(self._playback.beats) - 1)

    def _after_slow_pass(self) -> None:
        if self._in_slow_motion and self.goal is None:
            if self._playback.position < self._playback.limit:
                self.pause()  # the user has played one part of the pass
            else:
                self._train_to(self._timeline.step + 1, self._play_batch)

    def _leave_slow_motion(self) -> None:
        if self._in_slow_motion:
            self.pause()

    @property
    def _in_slow_motion(self) -> bool:
        return self.is_running and self.pace is Pace.SLOW
