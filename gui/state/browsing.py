"""Going through the test samples: one by one, or from mistake to mistake."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject

from backscope.gui.state.inputs import Sample
from backscope.model.training.metrics import Score, score

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

_JOB = "score"


class Browsing(QObject):
    def __init__(self, state: "AppState") -> None:
        super().__init__(state)
        self._state = state
        state.opened.connect(self._call_off)

    def step(self, by: int) -> None:
        """Show the test sample `by` places on."""
        state = self._state
        if data := state.timeline.data:
            source = state.inputs.source
            here = source.index if isinstance(source, Sample) else state.document.view.sample
            state.inputs.put(Sample(0 if here is None else (here + by) % len(data.test)))

    def show_mistake(self) -> None:
        timeline = self._state.timeline
        model, data, loss = timeline.model, timeline.data, timeline.settings.loss
        if data and data.test.targets is not None:
            self._state.jobs.submit(_JOB, lambda _: score(model, data.test, loss), self._show_next, title="Testing")

    def _show_next(self, result: Score) -> None:
        mistakes, inputs = result.mistakes, self._state.inputs
        if not len(mistakes):
            self._state.notices.tell("It gets every test sample right.")
            return
        after = np.searchsorted(mistakes, inputs.source.index, "right") if isinstance(inputs.source, Sample) else 0
        inputs.put(Sample(int(mistakes[after % len(mistakes)])))

    def _call_off(self) -> None:
        self._state.jobs.cancel(_JOB)
