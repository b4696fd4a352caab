"""A lesson on the user's own drawing: ask for the digit, play the step, apply it, and say what it did.

Nothing changes until the step is applied, so a lesson can be called off at any moment before that.
"""

from enum import Enum, auto
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from backscope.gui.state.document import Change
from backscope.gui.state.inputs import Sample
from backscope.gui.state.notices import Notice
from backscope.gui.state.script import Phase
from backscope.model.data.dataset import Dataset
from backscope.model.errors import BackscopeError
from backscope.model.handwriting.lesson import Lesson, plan_lesson
from backscope.model.network.model import Model
from backscope.model.numbers import percent, stated
from backscope.model.training.metrics import score
from backscope.model.training.segment import Segment

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

_PLANNING, _TESTING = "lesson", "lesson test"


class Stage(Enum):
    IDLE = auto()
    ASKING = auto()
    """It waits for a target, and for the pass that has it."""
    PLANNING = auto()
    PLAYING = auto()


class Teaching(QObject):
    changed = Signal()

    def __init__(self, state: "AppState") -> None:
        super().__init__(state)
        self._state = state
        self.stage = Stage.IDLE
        self._pupil: Model | None = None
        self._segment: Segment | None = None
        self._lesson: Lesson | None = None
        self._applied: Change | None = None
        self._notice: Notice | None = None
        state.passed.connect(self._advance)
        state.playback.finished.connect(self._apply_at_end)
        # These run before the state retraces, so no pass is ever made with the α of a lesson that is over.
        state.inputs.changed.connect(self._notice_input)
        state.timeline.moved.connect(self._notice_model)
        state.inputs.replaced.connect(self.call_off)
        state.opened.connect(self.call_off)
        state.jobs.cancelled.connect(self._notice_cancel)
        state.timeline.history_changed.connect(self._withdraw_report)

    @property
    def is_under_way(self) -> bool:
        return self.stage in (Stage.PLANNING, Stage.PLAYING)

    @property
    def label(self) -> int | None:
        """The digit that a lesson would teach, if the user has named one for an input of their own."""
        return None if self._obstacle() else self._state.inputs.target

    def proceed(self) -> None:
        """Begin a lesson, or apply the one that is playing without watching the rest."""
        if self.stage is Stage.PLAYING:
            self._apply()
        elif self.stage is Stage.ASKING:
            self.call_off()
        elif obstacle := self._obstacle():
            self._state.notices.tell(obstacle)
        elif self.stage is Stage.IDLE:
            self._state.notices.dismiss()
            self._enter(Stage.ASKING)
            self._advance()

    def call_off(self) -> None:
        if self.stage is Stage.IDLE:
            return
        was_under_way, was_traced = self.is_under_way, self._state.inputs.lesson_rate is not None
        self._end()
        if was_traced:
            self._state.inputs.changed.emit()
        if was_under_way:
            self._state.playback.show(Phase.FORWARD)
            self._state.notices.tell("The lesson was called off. The network has not learnt from it.")

    def _obstacle(self) -> str | None:
        state = self._state
        if state.shown.is_blank:
            return "Draw a digit first. Then tell the network which it is, and watch it learn."
        if isinstance(state.inputs.source, Sample) or state.inputs.batch_sample is not None:
            return "Draw a digit of your own to teach it. Learning from a test sample would spoil the test."
        if state.shown.answer is None:
            return "This network's numbers have overflowed, so it cannot learn. Go back to an earlier step."
        return None

    def _advance(self) -> None:
        state = self._state
        if self.stage is Stage.ASKING and self.label is not None:
            state.training.pause()
            if not state.jobs.is_busy("trace"):
                self._plan(self.label)
        elif self.stage is Stage.PLANNING and self._lesson and state.shown.is_real_step:
            self._enter(Stage.PLAYING)
            state.playback.seek(0)
            state.playback.play_to(state.playback.limit)

    def _plan(self, label: int) -> None:
        state = self._state
        self._pupil = model = state.timeline.model
        self._segment = state.timeline.segment  # other settings, with the same weights, may mean another gradient
        raw, objective = state.shown.raw, state.timeline.settings.objective
        self._enter(Stage.PLANNING)
        state.jobs.submit(
            _PLANNING,
            lambda _: plan_lesson(model, raw, label, objective),
            self._trace,
            failed=self._refuse,
            title="Finding the lesson's α",
        )

    def _refuse(self, error: BackscopeError) -> None:
        self._end()
        self._state.notices.refuse(str(error))

    def _trace(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._state.inputs.trace_lesson(lesson.rate)

    def _notice_input(self) -> None:
        if self.is_under_way and self._state.inputs.lesson_rate is None:
            self.call_off()

    def _notice_model(self) -> None:
        timeline = self._state.timeline
        if self.is_under_way and (timeline.model is not self._pupil or timeline.segment is not self._segment):
            self.call_off()

    def _notice_cancel(self, key: str) -> None:
        if key == _PLANNING:
            self.call_off()

    def _apply_at_end(self) -> None:
        playback = self._state.playback
        if self.stage is Stage.PLAYING and playback.position == playback.limit:
            self._apply()

    def _apply(self) -> None:
        state, lesson, pupil = self._state, self._lesson, self._pupil
        assert lesson and pupil
        self._end()
        try:
            note = f"a lesson on {a_digit(lesson.label)}, with {stated('α', lesson.rate)}"
            state.timeline.change(note, network=lesson.model.network)
        except BackscopeError as error:
            state.inputs.changed.emit()
            state.notices.refuse(str(error))
            return
        self._applied = state.timeline.last_change
        state.playback.show(Phase.FORWARD)
        data, loss, outcome = state.timeline.data, state.timeline.settings.loss, _outcome(lesson)
        if data is None or data.test.targets is None:
            self._report(f"{outcome} There is no test data here to show what else it changed.")
            return
        self._report(f"{outcome} Testing…")

        def complete(text: str) -> None:
            if self._notice and state.notices.current is self._notice:
                self._report(f"{outcome} {text}")

        state.jobs.submit(_TESTING, lambda _: _test_outcome(pupil, lesson.model, data, loss), complete)

    def _report(self, text: str) -> None:
        self._state.notices.tell(text, ("Undo", self._state.timeline.undo))
        self._notice = self._state.notices.current

    def _withdraw_report(self) -> None:
        """Its button must never undo anything but the lesson."""
        state = self._state
        if self._notice and state.timeline.last_change is not self._applied:
            if state.notices.current is self._notice:
                state.notices.dismiss()
            self._notice = self._applied = None

    def _end(self) -> None:
        self._state.jobs.cancel(_PLANNING)
        self._state.inputs.lesson_rate = self._lesson = self._pupil = self._segment = None
        self._enter(Stage.IDLE)

    def _enter(self, stage: Stage) -> None:
        self.stage = stage
        self.changed.emit()


def a_digit(digit: int) -> str:
    return f"{'an' if digit == 8 else 'a'} {digit}"


def _outcome(lesson: Lesson) -> str:
    before, after = (percent(probabilities[lesson.label]) for probabilities in (lesson.before, lesson.after))
    text = f"One step with {stated('α', lesson.rate)} took your {lesson.label} from {before} to {after}"
    return f"{text}." if lesson.learnt else f"{text}, but it still reads {a_digit(lesson.verdict.answer)}."


def _test_outcome(before: Model, after: Model, data: Dataset, loss: str) -> str:
    old, new = (score(model, data.test, loss) for model in (before, after))
    was, now = set(old.mistakes.tolist()), set(new.mistakes.tolist())
    accuracies = " → ".join(percent(result.accuracy or 0, 2) for result in (old, new))
    if was == now:
        return f"Test accuracy stays at {percent(new.accuracy or 0, 2)}."
    return f"Test accuracy: {accuracies} ({len(was - now):,} newly right, {len(now - was):,} newly wrong)."
