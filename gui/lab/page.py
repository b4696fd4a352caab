"""The lab: hints, then a column of sections. Only those that are open and in view are computed, one at a time."""

import math
import time
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea

from backscope.gui.actions.table import Actions
from backscope.gui.lab.gallery import GallerySection
from backscope.gui.lab.gradients import GradientSection
from backscope.gui.lab.health import HealthSection
from backscope.gui.lab.hint_cards import HintCards
from backscope.gui.lab.histograms import HistogramSection
from backscope.gui.lab.mistakes import MistakeSection
from backscope.gui.lab.sample_map import MapSection
from backscope.gui.lab.section import Section
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import PADDING
from backscope.gui.widgets.controls import STRETCH, Panel, column, holding, label
from backscope.model.analysis.moment import Moment
from backscope.model.arrays import Report
from backscope.model.training.run import model_at

_LEAST_REST = 0.2
_REST_FOR_WORK = 4
"""While training, a section rests this many times as long as it worked, which leaves the trainer its core."""
_MAY_REVEAL = (QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Show)


class LabPage(Panel):
    def __init__(self, state: AppState, _actions: Actions) -> None:
        super().__init__("Lab")
        self.setObjectName("lab_page")
        self._state = state
        gradients, health, gallery = GradientSection(state), HealthSection(state), GallerySection(state)
        histograms, mistakes = HistogramSection(state), MistakeSection(state)
        self.sections: list[Section] = [MapSection(state), gradients, mistakes, gallery, health, histograms]
        self._evidence: dict[str, tuple[Section, ...]] = {
            "blow-up": (gradients, histograms),
            "symmetric-weights": (gallery, histograms),
            "diagonal-stall": (health, histograms),
            "dead-relus": (health, histograms),
            "saturation": (health, histograms),
            "vanishing-gradients": (gradients,),
            "overfitting": (mistakes,),
        }
        self._hidden = label("The lab would give answers away, so it waits until you have checked them.", wrap=True)
        self._column = column(*self.sections, spacing=2)
        self._content = holding(column(HintCards(state), self._column, STRETCH, spacing=6))
        self._content.setContentsMargins(0, 0, 2, 0)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # The sections' heights follow their width, so a bar that came and went could do so for ever.
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(self._content)
        self.fill(layout := column(self._hidden, self._scroll))
        layout.setContentsMargins(PADDING, PADDING - 2, 2, PADDING)
        self._moment = self._now()
        self._borne_out: set[str] = set()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._work)
        for signal in (state.timeline.moved, state.training.changed, self._scroll.verticalScrollBar().valueChanged):
            signal.connect(self._look_soon)
        for section in self.sections:
            section.needs_work.connect(self._look_soon)
            section.installEventFilter(self)
        self._scroll.installEventFilter(self)
        state.opened.connect(self._forget)
        state.passed.connect(self._veil)
        state.theme_changed.connect(self._content.update)
        state.lab.hint_asked.connect(self._show_evidence)
        state.lab.changed.connect(self._bear_out_new_hint)
        self._veil()

    @property
    def is_up_to_date(self) -> bool:
        is_current = self._moment.model is self._state.timeline.model and not self._outdated()
        return is_current and not self._timer.isActive() and not self._state.jobs.is_busy("lab")

    def showEvent(self, _event: QShowEvent) -> None:
        self._bear_out_new_hint()
        self._look_soon()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() in _MAY_REVEAL:
            self._look_soon()
        return False

    def _now(self) -> Moment:
        timeline = self._state.timeline
        root = timeline.branch.stretches[0].segment
        first = model_at(root.plan, root.checkpoints[0]) if timeline.step > root.start else None
        return Moment(timeline.model, timeline.plan, timeline.data, first)

    def _veil(self) -> None:
        self._hidden.setVisible(self._state.values_hidden)
        self._scroll.setVisible(not self._state.values_hidden)

    def _forget(self) -> None:
        self._state.jobs.cancel("lab")
        self._moment = self._now()
        self._borne_out.clear()
        for section in self.sections:
            section.forget()
        self._put_first(*self.sections)
        self._look_soon()

    def _bear_out_new_hint(self) -> None:
        """Once for each kind, so that the page does not keep moving under the reader."""
        hints = self._state.lab.hints
        if self.isVisible() and hints and hints[0].kind not in self._borne_out:
            self._show_evidence(hints[0].kind)

    def _show_evidence(self, kind: str) -> None:
        """Bring the sections that bear a hint out up to just under it."""
        self._borne_out.add(kind)
        for section in self._evidence.get(kind, ()):
            section.set_open(True)
        self._put_first(*self._evidence.get(kind, ()))
        self._scroll.verticalScrollBar().setValue(0)

    def _put_first(self, *sections: Section) -> None:
        for section in sections[::-1]:
            self._column.removeWidget(section)
            self._column.insertWidget(0, section)

    def _look_soon(self) -> None:
        """Not at once, so that the layout has settled and one look serves many signals."""
        if self.isVisible() and not (self._timer.isActive() and self._timer.interval() == 0):
            self._timer.start(0)

    def _outdated(self) -> list[Section]:
        """The open sections in view that do not show the moment yet."""
        top, height = self._scroll.verticalScrollBar().value(), self._scroll.height()
        in_view = (s for s in self.sections if s.isVisible() and -s.height() < s.y() - top < height)
        return [section for section in in_view if section.is_open and section.done_for is not self._moment]

    def _work(self) -> None:
        state = self._state
        if not self.isVisible() or state.jobs.is_busy("lab"):
            return
        if self._moment.model is not state.timeline.model:
            self._moment = self._now()
        moment = self._moment
        for each in self.sections:
            each.setVisible(each.suits(moment))
        if not (section := min(self._outdated(), key=lambda each: each.rests_until, default=None)):
            return
        if state.training.is_running and (rest := section.rests_until - time.monotonic()) > 0:
            self._timer.start(math.ceil(1000 * rest))
            return
        section.done_for, compute = moment, section.compute

        def work(_: Report) -> tuple[Any, float]:
            began = time.thread_time()
            return compute(moment), time.thread_time() - began

        state.jobs.submit("lab", work, partial(self._deliver, section, moment))

    def _deliver(self, section: Section, moment: Moment, result: tuple[Any, float]) -> None:
        figures, took = result
        if section.done_for is moment:  # and the user has not asked it for something else meanwhile
            section.rests_until = time.monotonic() + max(_LEAST_REST, _REST_FOR_WORK * took)
        section.take(figures, moment)
        self._look_soon()
