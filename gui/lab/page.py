"""The lab: hints, then a column of sections. Only those that are open and in view are computed, one at a time."""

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
_REST_FOR_WORK = 2
"""While training, a round of work is followed by this many times as long a rest, which leaves the trainer its core."""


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
        self._content = holding(column(HintCards(state), *self.sections, STRETCH, spacing=10))
        self._content.setContentsMargins(0, 0, 2, 0)
        self._scroll = QScrollArea(
            widgetResizable=True, horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        )
        # The sections' heights follow their width, so a bar that came and went could do so for ever.
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(self._content)
        self.fill(layout := column(self._hidden, self._scroll))
        layout.setContentsMargins(PADDING, PADDING - 2, 2, PADDING)
        self._moment = self._now()
        self._worked = 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._begin_round)
        for signal in (state.timeline.moved, state.training.changed, self._scroll.verticalScrollBar().valueChanged):
            signal.connect(self._plan_round)
        for section in self.sections:
            section.needs_work.connect(self._plan_round)
            section.installEventFilter(self)
        self._scroll.installEventFilter(self)
        state.opened.connect(self._forget)
        state.passed.connect(self._veil)
        state.theme_changed.connect(self._content.update)
        state.lab.hint_asked.connect(self._show_evidence)
        self._veil()

    @property
    def is_up_to_date(self) -> bool:
        is_current = self._moment.model is self._state.timeline.model and self._next() is None
        return is_current and not self._timer.isActive() and not self._state.jobs.is_busy("lab")

    def showEvent(self, _event: QShowEvent) -> None:
        self._begin_round()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() in (
            QEvent.Type.Move,
            QEvent.Type.Resize,
            QEvent.Type.Show,
        ):  # a section may have come into view
            self._plan_round()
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
        self._moment, self._worked = self._now(), 0.0
        for section in self.sections:
            section.forget()
        self._begin_round()

    def _show_evidence(self, kind: str) -> None:
        for section in self.sections:
            section.set_open(section in self._evidence.get(kind, ()))
        self._scroll.verticalScrollBar().setValue(0)

    def _plan_round(self) -> None:
        if self.isVisible() and not self._state.jobs.is_busy("lab"):
            rest = max(_LEAST_REST, _REST_FOR_WORK * self._worked) if self._state.training.is_running else 0
            if not self._timer.isActive() or not rest:
                self._timer.start(round(1000 * rest))

    def _begin_round(self) -> None:
        if not self.isVisible() or self._state.jobs.is_busy("lab"):
            return
        if self._moment.model is not self._state.timeline.model:
            self._moment = self._now()
        for section in self.sections:
            section.setVisible(section.suits(self._moment))
        self._worked = 0.0
        self._work_on()

    def _next(self) -> Section | None:
        top = self._scroll.verticalScrollBar().value()
        for section in self.sections:
            in_view = section.y() < top + self._scroll.height() and section.y() + section.height() > top
            if section.is_open and section.isVisible() and in_view and section.done_for is not self._moment:
                return section
        return None

    def _work_on(self) -> None:
        moment = self._moment
        if not (section := self._next()):
            if moment.model is not self._state.timeline.model:
                self._plan_round()
            return
        section.done_for, compute = moment, section.compute

        def work(_: Report) -> tuple[Any, float]:
            began = time.thread_time()
            return compute(moment), time.thread_time() - began

        self._state.jobs.submit("lab", work, partial(self._deliver, section, moment))

    def _deliver(self, section: Section, moment: Moment, result: tuple[Any, float]) -> None:
        self._worked += result[1]
        section.take(result[0], moment)
        self._work_on()
