"""The clock of the pass: a position in the script, which can play, pause, step and be scrubbed."""

import math
import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from backscope.gui.state.script import Beat, Phase, script, span
from backscope.gui.theme.measures import BEAT_SECONDS, FRAME_SECONDS

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0)


class Playback(QObject):
    moved = Signal()
    """The position is another. It comes with every frame."""
    changed = Signal()
    """The beat, the speed, or whether it plays or waits for a target."""
    finished = Signal()
    """Playing reached its end by itself."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.depth, self.position, self.speed = 1, 0.0, 1.0
        self.limit = 0
        """The furthest position that the trace has numbers for."""
        self.awaited: int | None = None
        """Where it will play to as soon as there is a target."""
        self._can_ask, self._until, self._ticked = False, 0, 0.0
        self._told: tuple[object, ...] = ()
        self._timer = QTimer(self, interval=round(FRAME_SECONDS * 1000), timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def beats(self) -> tuple[Beat, ...]:
        return script(self.depth)

    @property
    def beat(self) -> Beat:
        """The one that is playing, or has just ended."""
        return self.beats[math.ceil(self.position)]

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def can_play(self, phase: Phase) -> bool:
        return span(phase, self.depth)[1] <= self.limit or self._can_ask

    def fit(self, depth: int, last: Phase | None, *, can_ask: bool) -> None:
        """Suit a new trace, which has numbers up to the phase `last`. With `can_ask`, a target would give the rest."""
        self.depth, self._can_ask = depth, can_ask
        self.limit = span(last, depth)[1] if last else 0
        self._until = min(self._until, self.limit)
        awaited = self.awaited
        if not can_ask:
            self.awaited = None
        self._move(self.position)
        if awaited is not None and self.position < awaited <= self.limit:
            self.play_to(awaited)

    def play(self, phase: Phase) -> None:
        """Play one phase from its beginning."""
        begin, end = span(phase, self.depth)
        self._move(begin)
        self.play_to(end)

    def toggle(self) -> None:
        """Pause, or play on through all the phases; from the start again if they are over."""
        if self.is_playing:
            self.pause()
            return
        if self.position >= self.limit:
            self._move(0)
        self.play_to(self.limit)

    def play_to(self, position: int) -> None:
        self.awaited = position if position > self.limit and self._can_ask else None
        self._until, self._ticked = min(position, self.limit), time.monotonic()
        if self._until > self.position:
            self._timer.start()
        else:
            self._timer.stop()
        self._tell()

    def pause(self) -> None:
        self._timer.stop()
        self._tell()

    def step_forward(self) -> None:
        """Play the next beat. While one is playing, it ends at once, so that quick presses are not lost."""
        if self.is_playing:
            self._move(math.floor(self.position) + 1)
        self.play_to(min(math.floor(self.position) + 1, len(self.beats) - 1))

    def step_back(self) -> None:
        self.seek(math.ceil(self.position) - 1)

    def seek(self, position: float) -> None:
        self._timer.stop()
        self.awaited = len(self.beats) - 1 if position > self.limit + 0.2 and self._can_ask else None
        self._move(position)

    def show(self, phase: Phase) -> None:
        """Stand at the end of a phase."""
        self.seek(span(phase, self.depth)[1])

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._tell()

    def _tick(self) -> None:
        now = time.monotonic()
        passed, self._ticked = min(now - self._ticked, 0.1), now  # a stall delays the pass, and skips none of it
        position = min(self.position + passed * self.speed / BEAT_SECONDS, self._until)
        if position == self._until:
            self._timer.stop()
        self._move(position)
        if not self.is_playing:
            self.finished.emit()

    def _move(self, position: float) -> None:
        before, self.position = self.position, float(min(max(position, 0), self.limit))
        self._tell()
        if self.position != before:
            self.moved.emit()

    def _tell(self) -> None:
        now = (self.beat, self.position.is_integer(), self.is_playing, self.speed, self.awaited, self.limit, self.depth)
        if now != self._told:
            self._told = now
            self.changed.emit()
