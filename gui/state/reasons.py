"""Why this answer: the pixels that speak for and against a class, kept up to date while they are on show."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from backscope.gui.state.passing import Pass
from backscope.model.handwriting.evidence import Evidence, evidence

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

_JOB = "evidence"


class Finding(NamedTuple):
    shown: Pass
    chosen: int
    evidence: Evidence


class Reasons(QObject):
    changed = Signal()
    found = Signal()
    """`finding` is another."""

    def __init__(self, state: "AppState") -> None:
        super().__init__(state)
        self._state = state
        self.is_on = False
        self.finding: Finding | None = None
        self._pinned: int | None = None
        state.passed.connect(self._seek)
        state.opened.connect(self.close)
        state.inputs.replaced.connect(self._unpin_if_blank)

    @property
    def suits(self) -> bool:
        signature = self._state.shown.signature
        return signature.is_picture and signature.task == "classify" and not self._state.values_hidden

    @property
    def chosen(self) -> int | None:
        """The class that is explained: the one that the user picked, or else the answer."""
        shown = self._state.shown
        if not (self.is_on and self.suits) or shown.answer is None:
            return None
        # The pinned class may be of the run before, whose last pass comes ahead of `opened`.
        is_pinned = self._pinned is not None and self._pinned < len(shown.signature.output_names)
        return self._pinned if is_pinned else shown.answer

    def toggle(self) -> None:
        self._set(not self.is_on, None)

    def close(self) -> None:
        self._set(False, None)

    def choose(self, chosen: int) -> None:
        """Explain a class, or stop if it is the one being explained."""
        if self.suits and self._state.shown.answer is not None:
            self._set(chosen != self.chosen, chosen)

    def step(self, by: int) -> None:
        if self.chosen is None:
            self._set(True, None)
        else:
            self._set(True, (self.chosen + by) % len(self._state.shown.signature.output_names))

    def _set(self, is_on: bool, pinned: int | None) -> None:
        self.is_on, self._pinned = is_on, pinned
        self._seek()
        self.changed.emit()

    def _unpin_if_blank(self) -> None:
        if self._state.shown.is_blank:
            self._pinned = None

    def _seek(self) -> None:
        shown, chosen, jobs = self._state.shown, self.chosen, self._state.jobs
        if chosen is not None:
            model, raw = shown.model, shown.raw
            jobs.submit(
                _JOB, lambda _: Finding(shown, chosen, evidence(model, raw, chosen)), self._show, streaming=True
            )
            return
        jobs.cancel(_JOB)
        if self.finding:
            self._show(None)

    def _show(self, finding: Finding | None) -> None:
        self.finding = finding
        self.found.emit()
