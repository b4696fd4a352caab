"""Giving an open run its data: from where its file says, or from where the user says."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from backscope.gui.state.document import Document
from backscope.gui.state.inputs import Drawing, Sample
from backscope.gui.widgets.file_chooser import choose_folder, choose_to_open
from backscope.gui.widgets.question import Button, ask
from backscope.model.arrays import Report
from backscope.model.data.dataset import Dataset, DataSource
from backscope.model.errors import BackscopeError
from backscope.model.training.training import carry_on

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".npz", ".gz", "-ubyte")


def choose_data(parent: QWidget, start: Path, chosen: Callable[[Path], object], *, images: bool) -> None:
    if images:
        choose_folder(parent, "Choose a folder with a folder of images for each class", chosen, start)
    else:
        choose_to_open(parent, "Choose the data", {"Data": DATA_SUFFIXES}, chosen, start)


def ask_for_data(parent: QWidget, why: str, start: Path, chosen: Callable[[Path], object]) -> None:
    file, images = (partial(choose_data, parent, start, chosen, images=images) for images in (False, True))
    answers = {Button.Open: ("Choose a file…", file), Button.Retry: ("Choose a folder…", images)}
    ask(parent, "Where is the data?", why, {**answers, Button.Cancel: ("Cancel", None)})


class RunData(QObject):
    def __init__(self, state: "AppState") -> None:
        super().__init__(state)
        self._state = state
        self._train_on_arrival: Document | None = None
        self._wanted: list[tuple[Document, DataSource]] = []
        self._start = QTimer(self, singleShot=True, interval=0)
        self._start.timeout.connect(self._fetch_wanted)

    @property
    def is_lacking(self) -> bool:
        return self._state.document.run.data is None

    def fetch(self, document: Document) -> None:
        """Read the run's data in the background, if it is still where it was. The run is on show first."""
        source = document.run.source
        if document.run.data is None and source and source.name and Path(source.name).exists():
            self._wanted.append((document, source))
            self._start.start()

    def ask(self, *, to_train: bool = False) -> None:
        state, document = self._state, self._state.document
        self._train_on_arrival = document if to_train else None
        self._fetch_wanted()
        if state.jobs.is_busy(_key(document)):
            return
        source, signature = document.run.source, state.timeline.signature
        if source and source.name:
            why = f"This run learnt from {source.name}, which is no longer there or no longer fits it."
        else:
            why = f"This network came without data. It takes {signature.input_size:,} inputs."

        def chosen(path: Path) -> None:
            from backscope.gui.build.data_dialog import open_data

            if source and source.name:  # the run knows which column it predicts
                self._read(document, DataSource(str(path)))
            else:
                open_data(state, path)

        needs = "To train or test it, choose a table, an .npz or IDX file, or a folder of images."
        ask_for_data(state.window, f"{why}\n\n{needs}", state.files.folder, chosen)

    def _fetch_wanted(self) -> None:
        while self._wanted:
            self._read(*self._wanted.pop())

    def _read(self, document: Document, source: DataSource) -> None:
        run = document.run.snapshot()
        source = msgspec.structs.replace(source, task=source.task or (run.source.task if run.source else None))

        def read(report: Report) -> Dataset:
            from backscope.model.exchange.matching import data_for_run

            run.attach(data := data_for_run(run, source, report))
            # This refuses too few samples, and takes the data's fingerprint, which is slow for the window's thread.
            run.ready_to_train(run.branches[-1])
            return data

        def refuse(error: BackscopeError) -> None:
            self._train_on_arrival = None
            self._state.notices.refuse(f"“{run.title}” is open without its data. {error}")

        title = f"Reading {Path(source.name).name}"
        self._state.jobs.submit(_key(document), read, partial(self.attach, document), failed=refuse, title=title)

    def attach(self, document: Document, data: Dataset) -> None:
        state, run = self._state, document.run
        document.revision += run.source is None or run.source.name != data.source.name
        run.attach(data)
        for branch in run.branches:
            if branch.tip.plan.settings.train_count(data) > branch.tip.plan.train_count:
                carry_on(run, branch, {})  # an epoch from here on is all of the larger file
        if document is not state.document:
            return
        timeline, view = state.timeline, document.view
        if state.inputs.source == Drawing():
            state.inputs.reset(Sample(view.sample or 0), view.target)
        # Without the data, the step that it was saved on could only be shown as its nearest checkpoint.
        waited = view.step is not None and timeline.step == run.nearest_checkpoint(timeline.branch, view.step)
        timeline.seek(view.step if waited and view.step is not None else timeline.goal)
        state.opened.emit()
        timeline.history_changed.emit()
        learnt = [segment.fingerprint for segment in run.segments if segment.fingerprint]
        if learnt and not any(fingerprint.endswith(f" {data.fingerprint}") for fingerprint in learnt):
            state.notices.tell(f"{data.title} differs from what this run learnt from, so only checkpoints are shown.")
        if self._train_on_arrival is document:
            self._train_on_arrival = None
            with state.notices.refusing():
                state.training.start()


def _key(document: Document) -> str:
    return f"data of {id(document)}"
