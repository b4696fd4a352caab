"""The watch on a run: hints on why it does not learn, and the way back from a divergence."""

import time
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal

from backscope.gui.state.notices import Notice
from backscope.gui.state.selection import Neuron
from backscope.gui.state.side import Page
from backscope.model.analysis.divergence import Divergence, explain_divergence
from backscope.model.analysis.hints import Hint, diagnose
from backscope.model.arrays import Report
from backscope.model.training.run import Run
from backscope.model.training.segment import Segment

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

_CHECK_EVERY = 0.6
"""Seconds between checks while training, unless they are so slow that they would take a tenth of the time."""
_SETTLE = 0.1


class Lab(QObject):
    changed = Signal()
    hint_asked = Signal(str)
    """The user wants to see the evidence for the hint of this kind."""

    def __init__(self, state: "AppState") -> None:
        super().__init__(state)
        self._state = state
        self.hints: list[Hint] = []
        """What is wrong with the weights on show."""
        self.marked: frozenset[Neuron] = frozenset()
        """Neurons that the graph rings, along with the selected one."""
        self._explained: tuple[Segment, int, Divergence] | None = None
        self._told: WeakKeyDictionary[Run, set[str]] = WeakKeyDictionary()
        self._notice: tuple[str, Notice | None] = ("", None)
        self._took = 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._check)
        state.timeline.moved.connect(self._plan_check)
        state.training.changed.connect(self._plan_check)
        state.training.diverged.connect(self.find_way_back)
        state.selection.changed.connect(self._follow_selection)
        state.timeline.moved.connect(self._unmark)
        state.notices.changed.connect(self._try_again)
        state.opened.connect(self._start_afresh)
        state.side.changed.connect(self._give_way)

    @property
    def is_checking(self) -> bool:
        return self._timer.isActive() or self._state.jobs.is_busy("hints")

    @property
    def divergence(self) -> Divergence | None:
        """What happened at the end of the branch on show, once that has been worked out."""
        tip = self._state.timeline.branch.tip
        return self._explained[2] if self._explained and self._explained[:2] == (tip, tip.end) else None

    def mark(self, layer: int, indices: list[int]) -> None:
        """Ring these neurons in the graph, and select the first."""
        self._state.side.select_here(Neuron(layer, indices[0]))
        self.marked = frozenset(Neuron(layer, index) for index in indices)
        self.changed.emit()

    def show_hint(self, kind: str) -> None:
        self._state.side.show(Page.LAB)
        self.hint_asked.emit(kind)

    def try_remedy(self, hint: Hint) -> None:
        """Train a new run with the hint's remedy. This one stays open, to compare with."""
        state = self._state
        with state.notices.refusing():
            state.building.new_run(state.timeline.settings.changed(**hint.remedy), train=True)

    def find_way_back(self) -> None:
        """Say what happened, try lower rates from a healthy step, and offer the best."""
        state = self._state
        state.training.pause()
        if self.divergence:
            self._offer_way_back()
            return
        tip, (run, index) = state.timeline.branch.tip, self._snapshot()
        end = tip.end

        def note(divergence: Divergence) -> None:
            self._explained = tip, end, divergence
            self._offer_way_back()
            self.changed.emit()

        if tip.diverges:
            state.notices.refuse(f"Training has diverged, and is paused at step {end:,}, the last with finite numbers.")
        state.jobs.submit(
            "way back", partial(explain_divergence, run, run.branches[index]), note, title="Trying lower rates"
        )

    def go_back(self) -> None:
        """Branch at the healthy step with the lower rate, and train."""
        state, divergence = self._state, self.divergence
        if divergence and divergence.settings:
            state.notices.dismiss()
            state.timeline.seek(divergence.back_to.step, exact=False)  # a checkpoint, so it is there at once
            state.timeline.change(settings=divergence.settings)
            state.training.start()

    def _offer_way_back(self) -> None:
        if self.divergence and self._state.side.page is Page.LAB:
            self._state.notices.dismiss()
            self.hint_asked.emit("blow-up")
        elif divergence := self.divergence:
            offer = (f"Go back with rate {divergence.settings.lr:g}", self.go_back) if divergence.settings else None
            gist = f"Training has diverged. {_first_sentence(divergence.text)} The lab (L) says why."
            self._state.notices.refuse(gist if offer else f"{gist} {divergence.advice}", offer)
            self._notice = "divergence", self._state.notices.current

    def _snapshot(self) -> tuple[Run, int]:
        timeline = self._state.timeline
        return timeline.run.snapshot(), timeline.run.branches.index(timeline.branch)

    def _start_afresh(self) -> None:
        for key in ("hints", "way back"):
            self._state.jobs.cancel(key)
        self.hints, self.marked, self._explained, self._took = [], frozenset(), None, 0.0
        self.changed.emit()

    def _give_way(self) -> None:
        """The lab's cards say all that its notice does."""
        if self._state.side.page is Page.LAB:
            self._withdraw()

    def _follow_selection(self) -> None:
        if self._state.selection.part not in self.marked:
            self._unmark()

    def _unmark(self) -> None:
        if self.marked:
            self.marked = frozenset()
            self.changed.emit()

    def _try_again(self) -> None:
        """A hint that another message kept off the screen has its turn once that is gone."""
        told = self._told.get(self._state.timeline.run, ())
        if self._state.notices.current is None and any(hint.kind not in told for hint in self.hints):
            self._plan_check()

    def _plan_check(self) -> None:
        state = self._state
        if self._notice[0] == "divergence" and not self.divergence:
            self._withdraw()
        if state.document.is_reader or not state.timeline.has_targets:
            return
        wait = round(1000 * (max(_CHECK_EVERY, 10 * self._took) if state.training.is_running else _SETTLE))
        if not self._timer.isActive() or self._timer.remainingTime() > wait:
            self._timer.start(wait)

    def _check(self) -> None:
        state = self._state
        if state.document.is_reader or not state.timeline.has_targets:
            return
        (run, index), at = self._snapshot(), state.timeline.checkpoint

        def work(_: Report) -> tuple[list[Hint], float]:
            began = time.thread_time()
            return diagnose(run, run.branches[index], at), time.thread_time() - began

        state.jobs.submit("hints", work, self._note, streaming=True)

    def _note(self, found: tuple[list[Hint], float]) -> None:
        before, (self.hints, self._took) = self.hints, found
        if self._notice[0] not in {"divergence", *(hint.kind for hint in self.hints)}:
            self._withdraw()
        # While training, a hint must last from one check to the next: a passing stumble is not worth a notice.
        is_running, lasted = self._state.training.is_running, {hint.kind for hint in before}
        self._tell([hint for hint in self.hints if hint.kind in lasted or not is_running])
        if self.hints != before:
            self.changed.emit()

    def _tell(self, hints: list[Hint]) -> None:
        """Each kind once for each run, only once it has trained, and never in place of another message."""
        state, timeline = self._state, self._state.timeline
        told = self._told.setdefault(timeline.run, set())
        if not timeline.step or timeline.branch.tip.diverges or state.values_hidden:
            return
        if state.side.page is Page.LAB:
            told.update(hint.kind for hint in hints)
        elif self._notice[1] and state.notices.current is self._notice[1] and not state.training.is_running:
            for shown in (hint for hint in hints if hint.kind == self._notice[0]):
                self._announce(shown)  # with the figures at which training has paused
        elif state.notices.current is None and (hint := next((h for h in hints if h.kind not in told), None)):
            told.update(each.kind for each in hints)
            self._announce(hint)

    def _announce(self, hint: Hint) -> None:
        notices = self._state.notices
        notices.tell(f"{hint.title}. {_first_sentence(hint.text)}", ("Show why", partial(self.show_hint, hint.kind)))
        self._notice = hint.kind, notices.current

    def _withdraw(self) -> None:
        (_, notice), self._notice = self._notice, ("", None)
        if notice and self._state.notices.current is notice:
            self._state.notices.dismiss()


def _first_sentence(text: str) -> str:
    return text.partition(". ")[0].removesuffix(".") + "."
