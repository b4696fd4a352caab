"""Reading the user's own data: what to predict, what was done to the file, and then a run on it."""

import html
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QProgressBar, QTextEdit

from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import GAP, PADDING
from backscope.gui.theme.type import BOLD, TITLE
from backscope.gui.widgets.controls import (
    STRETCH,
    ShortenedLabel,
    choice_box,
    column,
    combo_box,
    described,
    dialog_button,
    label,
    row,
)
from backscope.model.arrays import Report
from backscope.model.data.dataset import Dataset, DataSource
from backscope.model.errors import BackscopeError
from backscope.model.network.model import Task
from backscope.model.text import dimensions

_JOB = "own data"
_TASKS: dict[str, Task] = {"classes": "classify", "a quantity": "regress"}


def open_data(state: AppState, path: Path | str) -> None:
    """A table, an IDX set, an .npz archive or a folder of images: for a new run, or for a network without data."""
    DataDialog(state, Path(path)).open()


def summary_of(data: Dataset) -> str:
    signature, outputs = data.signature, data.signature.output_names
    samples = f"{len(data.train):,} train · {len(data.test):,} test"
    if data.test is data.train:
        samples = f"{len(data.train):,} sample{'s' * (len(data.train) > 1)}"
    inputs = dimensions(signature.input_shape) + ("" if signature.is_picture else " inputs")
    predicts = outputs[0] if len(outputs) == 1 else f"{len(outputs):,} values"
    return f"{samples} · {inputs} → {f'{len(outputs):,} classes' if signature.task == 'classify' else predicts}"


class DataDialog(QDialog):
    """It reads the file at once with the usual choices, and again whenever one is changed."""

    def __init__(self, state: AppState, path: Path) -> None:
        super().__init__(state.window)
        self._state, self._path = state, path
        self._data: Dataset | None = None
        self._column: str | None = None
        self._task: Task | None = None
        self._attaches = state.building.can_attach
        self._share, self._is_first_reading = 0.0, True
        self.setObjectName("data_dialog")
        self.setWindowTitle("Your own data")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(560, 440)

        name = ShortenedLabel(TITLE, BOLD)
        name.setText(path.name)
        uses = {"the network on show": True, "a new network": False}
        self._use = choice_box(
            "Use it for", "The network on show has no data, and would keep its weights", uses, self._use_for
        )
        self._target = combo_box("Target column", "The column to predict. The others are the inputs")
        self._target.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._target.setMaxVisibleItems(20)
        self._target.activated.connect(self._predict)
        self._kind = choice_box(
            "Kind of target", "Whether the target names classes or is a number", _TASKS, self._read_as
        )
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.setSpacing(GAP)
        for title, box in (("Use it for", self._use), ("Predict", self._target), ("Read it as", self._kind)):
            self._form.addRow(title, box)
        self._form.setRowVisible(self._use, self._attaches)
        self._form.setRowVisible(self._target, False)
        self._form.setRowVisible(self._kind, False)
        self._status, self._error = label(wrap=True), label(role="danger", wrap=True)
        self._error.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._bar = described(QProgressBar(textVisible=False), "Progress")
        self._notes = described(QTextEdit(readOnly=True), "What was done to the file")
        self._notes.setTabChangesFocus(True)
        self._notes.setFrameShape(QTextEdit.Shape.NoFrame)
        self._notes.viewport().setAutoFillBackground(False)
        self._notes.document().setIndentWidth(14)
        cancel = dialog_button("Cancel", "Stop reading, and change nothing", self.reject)
        self._accept = dialog_button("Use this data", "", self._use_data, is_default=True)
        named = {"use": self._use, "target": self._target, "task": self._kind, "status": self._status}
        named |= {"error": self._error, "notes": self._notes, "accept": self._accept, "cancel": cancel}
        for key, widget in named.items():
            widget.setObjectName(f"data_{key}")
        parts = (name, self._form, self._status, self._error, self._bar, self._notes)
        self.setLayout(column(*parts, row(STRETCH, cancel, self._accept), margin=PADDING + 4, spacing=PADDING))
        state.jobs.progressed.connect(self._show_progress)
        self._begin()

    def done(self, result: int) -> None:
        self._state.jobs.cancel(_JOB)
        super().done(result)

    def _begin(self) -> None:
        from backscope.model.data.loading import table_columns

        self._show("Reading…", busy=True)
        name = str(self._path.absolute())
        self._state.jobs.submit(_JOB, lambda _: table_columns(name), self._offer_columns, failed=self._fail)

    def _offer_columns(self, columns: tuple[tuple[str, ...], str] | None) -> None:
        if columns:
            names, usual = columns
            source = self._state.timeline.run.source
            if self._attaches and source and source.target in names:
                self._column = source.target
            self._target.addItems(names)
            self._target.setCurrentIndex(names.index(self._column or usual))
            self._form.setRowVisible(self._target, True)
            self._form.setRowVisible(self._kind, True)
        self._read()

    def _use_for(self, attaches: bool) -> None:
        self._attaches = attaches
        self._read()

    def _predict(self, index: int) -> None:
        self._column, self._task = self._target.itemText(index), None
        self._read()

    def _read_as(self, task: Task) -> None:
        self._task = task
        self._read()

    def _read(self) -> None:
        from backscope.model.data.loading import load_data

        like = self._state.timeline.signature if self._attaches else None
        source = DataSource(str(self._path.absolute()), self._column, None if like else self._task)

        def work(report: Report) -> Dataset:
            def note(share: float) -> None:
                report(share)
                self._share = share

            data = load_data(source, note, like)
            data.fingerprint  # noqa: B018  (it reads every sample, which the window's thread should not)
            return data

        self._data, self._share = None, 0.0
        self._show("Reading…", busy=True)
        self._state.jobs.submit(_JOB, work, self._take, failed=self._fail, title=f"Reading {self._path.name}")

    def _take(self, data: Dataset) -> None:
        self._data = data
        if data.source.target is not None:
            self._target.setCurrentText(data.source.target)
        self._kind.setCurrentIndex(list(_TASKS.values()).index(data.signature.task))
        self._form.setRowVisible(self._kind, True)
        self._show(summary_of(data))
        items = "".join(f"<li style='margin-bottom: 6px'>{html.escape(note)}</li>" for note in data.notes)
        self._notes.setHtml(f"<ul>{items}</ul>")
        if self._is_first_reading:  # later ones come from a choice, which keeps the focus
            self._accept.setFocus()
        self._is_first_reading = False

    def _fail(self, error: BackscopeError) -> None:
        self._show("", str(error).replace(str(self._path.absolute()), self._path.name, 1))

    def _show(self, status: str, error: str = "", *, busy: bool = False) -> None:
        for line, text in ((self._status, status), (self._error, error)):
            line.setText(text)
            line.setVisible(bool(text))
        self._bar.setVisible(busy)
        self._show_progress()
        self._notes.clear()
        self._kind.setEnabled(not self._attaches)
        title = "Attach" if self._attaches else "Start a run"
        described(self._accept, title).setText(title)
        self._accept.setEnabled(self._data is not None and not error)

    def _show_progress(self) -> None:
        self._bar.setValue(round(100 * self._share))

    def _use_data(self) -> None:
        if self._data:
            building = self._state.building
            try:
                (building.attach if self._attaches else building.use_data)(self._data)
            except BackscopeError as error:
                self._fail(error)
            else:
                self.accept()
