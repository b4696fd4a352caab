"""Asking for what a network's file does not record. Nothing is chosen beforehand; the test samples give evidence."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QScrollArea, QWidget

from backscope.gui.files.choice_group import ChoiceGroup
from backscope.gui.files.run_data import ask_for_data
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import GAP, PADDING
from backscope.gui.theme.type import BOLD, SMALL, TITLE
from backscope.gui.widgets.controls import (
    STRETCH,
    ShortenedLabel,
    column,
    combo_box,
    dialog_button,
    holding,
    label,
    row,
    set_role,
)
from backscope.model.arrays import Report
from backscope.model.data.dataset import Dataset, DataSource
from backscope.model.data.loading import TableColumns, table_columns
from backscope.model.errors import BackscopeError
from backscope.model.exchange.completion import Trial, complete, questions, trials, usual_data
from backscope.model.exchange.draft import Answers, Draft, Question
from backscope.model.exchange.matching import data_for_draft
from backscope.model.training.run import Run

_WIDTH = 580
_FRAME_HEIGHT = 244
"""What all but the choices takes."""


class ImportDialog(QDialog):
    def __init__(self, state: AppState, path: Path, draft: Draft, show: Callable[[Run], None]) -> None:
        super().__init__(state.window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setObjectName("import")
        self.setWindowTitle(f"Open {path.name}")
        self._jobs, self._path, self._draft, self._show = state.jobs, path, draft, show
        self._keys = {task: f"import {task} {id(self)}" for task in ("data", "trials", "typed", "run")}
        self._given: Dataset | None = None
        self._groups: list[ChoiceGroup] = []
        self._trials: list[Trial] = []
        self._typed_trials: list[Trial] = []
        self._refused: Answers | None = None
        """The answers whose refusal is on show, which scores that come in late must not replace."""

        title = ShortenedLabel(TITLE, BOLD)
        title.setText(path.name)
        self._about, self._status = label(role="muted", wrap=True), label("", SMALL, role="muted", wrap=True)
        self._status.setObjectName("import_status")
        self._data_title = ShortenedLabel()
        self._source = DataSource("")
        self._target = combo_box("Target column", "The column that this network predicts")
        self._target.textActivated.connect(self._choose_target)
        self._target.setMaximumWidth(180)
        self._target.hide()
        other = dialog_button("Choose data…", "Test this network on data of your own", self._choose_data)
        self._open = dialog_button("Open", "Open the network with these answers", self._finish, is_default=True)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        data = row(self._data_title, self._target, other)
        data.setStretch(0, 1)
        self._cancel = dialog_button("Cancel", "Do not open it", self.reject)
        self._data_controls = (self._target, other)
        buttons = row(STRETCH, self._cancel, self._open)
        heading = column(title, self._about, spacing=4)
        self.setLayout(
            column(heading, data, self._scroll, self._status, buttons, spacing=PADDING, margin=PADDING + GAP)
        )
        self._most_height = state.window.height() - 6 * GAP
        self._status.setFixedHeight(3 * self._status.fontMetrics().lineSpacing())
        self.setMinimumSize(_WIDTH, _FRAME_HEIGHT + 40)
        self._ask()

    def done(self, result: int) -> None:
        for key in self._keys.values():
            self._jobs.cancel(key)
        super().done(result)

    def use_data(self, source: DataSource) -> None:
        draft = self._draft

        def read(report: Report) -> tuple[Dataset, list[Trial]]:
            data = data_for_draft(draft, source, report)
            return data, trials(draft, Answers(), data, report)

        def use(found: tuple[Dataset, list[Trial]]) -> None:
            self._given, tried = found
            self._ask(tried)

        def offer_targets(columns: TableColumns | None) -> None:
            self._target.clear()
            self._target.setVisible(columns is not None)
            if columns:
                self._target.addItems(columns.names)
                self._target.setCurrentText(source.target or columns.default_target)
            self._jobs.submit(self._keys["data"], read, use, failed=self._refuse, title="Reading the data")

        self._source = source
        self._jobs.cancel(self._keys["trials"])
        self._say(f"Reading {Path(source.name).name}…")
        self._jobs.submit(self._keys["data"], lambda _: table_columns(source.name), offer_targets, failed=self._refuse)

    @property
    def _answers(self) -> Answers:
        return Answers(**{group.question.name: group.answer for group in self._groups if group.isEnabled()})

    def _ask(self, tried: list[Trial] | None = None) -> None:
        draft, before = self._draft, self._answers
        data = self._given or usual_data(draft)
        asked = questions(draft, Answers(), data)
        ends = " or ".join(
            dict.fromkeys("{:,} inputs to {:,}".format(*draft.ends(each)) for each in draft.arrangements)
        )
        layers = f"{len(draft.layers)} layer{'s' * (len(draft.layers) > 1)}"
        missing = " The file does not record what is asked below." * bool(asked)
        self._about.setText(f"{layers}, from {ends} outputs.{missing}")
        self._data_title.setText(f"Tested on {data.title}" if data else "No data to test it on")
        self._groups = [self._group(question, getattr(before, question.name)) for question in asked]
        content = holding(column(*self._groups, STRETCH, spacing=2 * GAP))
        self._scroll.setWidget(content)
        choices = [each for each in content.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        for one, following in pairwise((*self._data_controls, *choices, self._cancel, self._open)):
            self.setTabOrder(one, following)
        self._trials, self._typed_trials = tried or [], []
        self._update()
        self.resize(_WIDTH, min(content.sizeHint().height() + _FRAME_HEIGHT, self._most_height))
        if data and tried is None:
            self._say("Trying each choice…")
            work = partial(trials, draft, Answers(), self._given)
            self._jobs.submit(self._keys["trials"], work, self._take_trials, failed=self._refuse)

    def _group(self, question: Question, answer: str | None) -> ChoiceGroup:
        hidden = len(self._draft.layers) - 1
        example = ", ".join((["relu", "tanh"] * hidden)[:hidden]) * (question.name == "activation" and hidden > 1)
        is_inner = question.name == "input_scale" and self._draft.entry is not None
        group = ChoiceGroup(question, "Inputs to its own normalisation" * is_inner, example)
        group.choose(answer)
        group.changed.connect(self._update)
        group.typed.connect(self._try_typed)
        return group

    def _update(self) -> None:
        draft, data = self._draft, self._given
        try:
            for group in self._groups:  # the order of the layers often settles their layout
                if group.question.name == "layout":
                    still_open = questions(draft, replace(self._answers, layout=None), data)
                    group.setEnabled(any(question.name == "layout" for question in still_open))
            self._open.setEnabled(not questions(draft, self._answers, data))
        except BackscopeError as error:
            self._open.setEnabled(False)
            self._refuse(error)
            return
        for group in self._groups:
            group.show_trials(partial(self._best_with, group.question.name))
        if self._refused == self._answers:
            return
        if self._trials:
            self._say(
                f"Scored on {self._trials[0].samples:,} test samples, with your other answers or else the best ones. "
                "A low score rules a choice out. Among close ones the highest need not be right, so go by how "
                "you trained it."
            )
        elif not self._jobs.is_busy(self._keys["trials"]):
            self._say("With data, each choice shows how well the network does, and other input scales are offered.")

    def _best_with(self, name: str, choice: str) -> Trial | None:
        wanted = vars(replace(self._answers, **{name: choice})).items()
        fitting = (
            trial
            for trial in (*self._trials, *self._typed_trials)
            if all(value is None or getattr(trial.answers, key) in (value, None) for key, value in wanted)
        )
        return next(fitting, None)

    def _take_trials(self, tried: list[Trial]) -> None:
        self._trials = tried
        self._update()

    def _try_typed(self) -> None:
        draft, data, typed = self._draft, self._given, Answers(activation=self._answers.activation)

        def work(report: Report) -> list[Trial]:
            with suppress(BackscopeError):  # half typed
                return trials(draft, typed, data, report)
            return []

        def take(tried: list[Trial]) -> None:
            self._typed_trials = tried
            self._update()

        self._jobs.submit(self._keys["typed"], work, take)

    def _choose_data(self) -> None:
        why = "Choose data of the kind that this network learnt from: a table, an .npz or IDX file, or images."
        ask_for_data(self, why, self._path.parent, lambda path: self.use_data(DataSource(str(path))))

    def _choose_target(self, name: str) -> None:
        self.use_data(DataSource(self._source.name, name))

    def _finish(self) -> None:
        draft, answers, data = self._draft, self._answers, self._given

        def show(run: Run) -> None:
            self.accept()
            self._show(run)

        self._jobs.submit(self._keys["run"], lambda _: complete(draft, answers, data), show, failed=self._refuse)

    def _say(self, text: str, role: str = "muted") -> None:
        self._status.setText(text)
        set_role(self._status, role)
        self._refused = None

    def _refuse(self, error: BackscopeError) -> None:
        self._say(f"That does not fit: {error}", "danger")
        self._refused = self._answers
