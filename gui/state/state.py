"""The state object. It joins its parts: input and timeline → trace → whoever watches."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from backscope.assets import READER
from backscope.gui.state.browsing import Browsing
from backscope.gui.state.building import Building
from backscope.gui.state.collector import Collector
from backscope.gui.state.comparing import Comparing
from backscope.gui.state.document import Document, Documents
from backscope.gui.state.files import Files
from backscope.gui.state.handwriting import Handwriting
from backscope.gui.state.homework import Homework
from backscope.gui.state.inputs import Drawing, Given, Inputs, Sample
from backscope.gui.state.inspecting import Inspecting
from backscope.gui.state.jobs import Jobs
from backscope.gui.state.lab import Lab
from backscope.gui.state.notices import Notices
from backscope.gui.state.passing import Pass, PassRequest
from backscope.gui.state.playback import Playback
from backscope.gui.state.preferences import Preferences
from backscope.gui.state.presenting import Presenting
from backscope.gui.state.script import Phase
from backscope.gui.state.selection import Selection
from backscope.gui.state.side import Side
from backscope.gui.state.timeline import Timeline
from backscope.gui.state.training import Training
from backscope.gui.theme.colours import DARK, LIGHT, THEMES, Theme
from backscope.model.files.manifest import View
from backscope.model.files.run_file import load_run
from backscope.model.network.network import Architecture
from backscope.model.presets.preset import Preset
from backscope.model.training.metrics import Metric
from backscope.model.training.run import Run
from backscope.model.training.settings import Settings

QUICK_WEIGHTS = 600_000
"""Up to this many weights, a trace and its picture are made at once on the window's thread."""
PLAIN_RATE = 0.001


class AppState(QObject):
    changed = Signal()
    """Something that a control may show or depend on is different. It does not come with each frame."""
    opened = Signal()
    """Another run is on show, or its data has arrived."""
    passed = Signal()
    """`shown` is another."""
    theme_changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.window = window
        """The parent for dialogs."""
        Collector(self)
        self._is_open = True
        self.preferences, self.notices, self.jobs = Preferences(self), Notices(self), Jobs(self)
        self.inputs, self.playback, self.selection = Inputs(self), Playback(self), Selection(self)
        self.reader = Document(*load_run(READER), is_reader=True)
        self.documents = Documents([self.reader])
        self.timeline = Timeline(self, self.jobs, self.reader)
        self.training = Training(self, self.timeline, self.inputs, self.playback, self.notices)
        self.plain_rate = PLAIN_RATE
        """α of the reader's update."""
        self.values_hidden = False
        """While a student checks answers, no view gives a worked-out number away."""
        self.theme = self._chosen_theme()
        self.inputs.reset(self.reader.source, None)
        self.shown: Pass = self._request().work_out()
        self._fit_playback()
        self.side = Side(self, self.selection)
        self.inspecting, self.homework, self.handwriting = Inspecting(self), Homework(self), Handwriting(self)
        self.lab, self.files = Lab(self), Files(self)
        self.building, self.comparing = Building(self), Comparing(self)
        self.presenting, self.browsing = Presenting(self), Browsing(self)
        self._connect()

    def _connect(self) -> None:
        self.jobs.refused.connect(self.notices.refuse)
        self.inputs.changed.connect(self._retrace)
        self.timeline.moved.connect(self._retrace)
        self.playback.changed.connect(self._fetch_update)
        self.passed.connect(self._fetch_update)
        self.inputs.replaced.connect(self._show_answer)
        self.preferences.changed.connect(self._retheme)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._retheme)
        parts = (self.playback, self.selection, self.training, self.preferences, self.side, self.presenting)
        features = (
            self.inspecting,
            self.homework,
            self.handwriting,
            self.lab,
            self.files,
            self.building,
            self.comparing,
        )
        for signal in (*(part.changed for part in (*parts, *features)), self.timeline.history_changed, self.passed):
            signal.connect(self.changed)

    @property
    def document(self) -> Document:
        return self.timeline.document

    @property
    def is_large(self) -> bool:
        return not self.is_quick(self.timeline.plan.architecture)

    def is_quick(self, architecture: Architecture) -> bool:
        return architecture.weight_count <= QUICK_WEIGHTS

    @property
    def metric(self) -> Metric | None:
        """The figures of the weights on show; while the trainer works, the newest that were measured."""
        timeline = self.timeline
        if timeline.metric or self.training.goal is None:
            return timeline.metric
        return next((metric for metric in timeline.segment.metrics[::-1] if metric.step <= timeline.step), None)

    def view(self) -> View:
        """What is on screen, as a file records it."""
        source, timeline = self.inputs.source, self.timeline
        return View(
            branch=timeline.run.branches.index(timeline.branch),
            step=timeline.goal,
            sample=source.index if isinstance(source, Sample) else None,
            strokes=source.strokes if isinstance(source, Drawing) else (),
            inputs=tuple(source.raw.astype(float).ravel().tolist()) if isinstance(source, Given) else (),
            target=self.inputs.target,
        )

    def show_document(self, document: Document, then: Callable[[], object] = lambda: None) -> None:
        """Put a run on show, `then` go on. A large one that is open already is prepared in a job first.

        A new one is on show when this returns, so the job that makes it calls `Document.prepared`.
        """
        self.training.pause()
        self.jobs.cancel("switch")
        is_behind = document in self.documents and document is not self.document and not document.is_reader

        def show(ready: Document) -> None:
            self._switch_to(ready)
            then()

        if is_behind and not self.is_quick(document.place[0].tip.plan.architecture):
            self.jobs.submit("switch", lambda _: document.prepared(), show, title=f"Opening {document.run.title}")
        else:
            show(document)

    def _switch_to(self, document: Document) -> None:
        self.training.pause()
        before, signature, was = self.document, self.timeline.signature, self.timeline.plan.architecture
        before.view = self.view()
        if document is before:
            document.ready = self.timeline.model
        is_new = document not in self.documents
        self.documents.switch(before, document)
        self.timeline.load(document)
        source, view = self.inputs.source, document.view
        brings_input = is_new and (view.strokes or view.inputs or view.sample is not None)
        same_data = document.run.data is before.run.data and document.run.data is not None
        draws = isinstance(source, Drawing) and signature.reads_digits and self.timeline.signature.reads_digits
        if brings_input or not (same_data or draws):  # otherwise the digit stays, to see what this network makes of it
            self.inputs.reset(document.source, view.target)
        elif not same_data:
            self.inputs.keep_only_drawings()
        self.inputs.batch_sample = None
        self.jobs.cancel("trace")
        self.shown = self._request().work_out()
        self._fit_playback()
        self.selection.hover(None)
        architecture = self.timeline.plan.architecture
        if (architecture.sizes, architecture.biases) != (was.sizes, was.biases):
            self.selection.select(None)
        self.notices.dismiss()
        self.opened.emit()
        self.timeline.history_changed.emit()
        self.timeline.seek(self.timeline.goal)
        self.playback.show(Phase.FORWARD)

    def show_run(self, run: Run) -> None:
        self.show_document(Document(run))

    def open_preset(self, preset: Preset) -> None:
        self.jobs.submit("open", lambda _: preset.begin(), self.show_run, title=f"Opening {preset.title}")

    def close_document(self, document: Document) -> None:
        if document is self.document and not document.is_reader:
            behind = next(other for other in self.documents[::-1] if other is not document)
            self.show_document(behind, lambda: self.close_document(document))
        elif document in self.documents and not document.is_reader:
            self.documents.remove(document)
        self.changed.emit()

    def toggle_training(self) -> None:
        if self.training.is_running:
            self.training.pause()
            return
        if self.document.is_reader:
            self.building.new_run(train=True)
            return
        if self.files.data.is_lacking:
            self.files.data.ask(to_train=True)
        self.training.start()

    def change_settings(self, settings: Settings) -> None:
        """Change what can change in mid-run, without stopping."""
        if settings != self.timeline.settings:
            was_running = self.training.is_running
            self.timeline.change(settings=settings)
            if was_running:
                self.training.start()

    def set_rate(self, rate: float) -> None:
        """Set α: for the reader's demonstration, or for the run from here on."""
        if self.document.is_reader:
            self.plain_rate = rate
            self._retrace()
        else:
            self.change_settings(self.timeline.settings.changed(lr=rate))

    def hide_values(self, hidden: bool) -> None:
        self.values_hidden = hidden
        self.passed.emit()

    @property
    def can_choose_target(self) -> bool:
        return self.shown.signature.task == "classify" and not self.shown.is_blank and self.inputs.batch_sample is None

    def choose_target(self, target: int) -> None:
        if self.can_choose_target and target < len(self.shown.signature.output_names):
            self.inputs.set_target(None if target == self.shown.label else target)

    @property
    def can_undo(self) -> bool:
        return self.inputs.last_undoable is not None or self.timeline.last_change is not None

    def undo(self) -> None:
        """Take back whichever came last: a stroke, or a change to the network."""
        change = self.timeline.last_change
        if change and change.when > (self.inputs.last_undoable or 0):
            self.timeline.undo()
        else:
            self.inputs.undo()

    def close(self) -> None:
        """End the trainer and the jobs. It touches no Qt object, as it also runs while the window is destroyed."""
        if self._is_open:
            self._is_open = False
            self.training.close()
            self.files.close()
            self.jobs.close()
            Collector.release()

    def _request(self) -> PassRequest:
        timeline, inputs = self.timeline, self.inputs
        rate = inputs.lesson_rate or (self.plain_rate if self.document.is_reader else None)
        place = (timeline.model, timeline.plan, timeline.checkpoint, timeline.data)
        given = (inputs.source, inputs.target, inputs.batch_sample)
        return PassRequest(*place, *given, rate, inputs.is_prepared, inputs.lesson_rate is not None)

    def _retrace(self) -> None:
        request = self._request()
        self.jobs.submit("trace", lambda _: request.work_out(), self._show, inline=not self.is_large, streaming=True)
        if self.is_large:
            self.changed.emit()

    def _show(self, shown: Pass) -> None:
        was_blank, self.shown = self.shown.is_blank, shown
        self._fit_playback()
        if was_blank and not shown.is_blank:
            self._show_answer()
        self.passed.emit()

    @property
    def awaits_update(self) -> bool:
        """Whether the pass stands on an update that is too large to work out on the window's thread."""
        trace = self.shown.trace
        is_due = self.playback.beat.phase is Phase.UPDATE and trace.has_update and not trace.is_update_worked_out
        return is_due and not self.is_quick(trace.network.architecture)

    def _fetch_update(self) -> None:
        if self.awaits_update:
            trace = self.shown.trace
            self.jobs.submit("update", lambda _: trace.update, lambda _: self.changed.emit(), streaming=True)

    def _fit_playback(self) -> None:
        shown = self.shown
        self.playback.fit(shown.trace.depth, shown.last_phase, can_ask=shown.wants_target)

    def _show_answer(self) -> None:
        """A new input goes straight through; while the gradient is being studied, that stays on show."""
        if self.playback.position <= self.playback.depth:
            self.playback.show(Phase.FORWARD)

    def _chosen_theme(self) -> Theme:
        system = LIGHT if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Light else DARK
        return THEMES.get(self.preferences.choices.theme, system)

    def _retheme(self) -> None:
        if (theme := self._chosen_theme()) is not self.theme:
            self.theme = theme
            self.theme_changed.emit()
