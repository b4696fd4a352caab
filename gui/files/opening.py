"""Opening any file: each kind goes to the part of the window that knows it."""

import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from backscope.assets import READER
from backscope.gui.files.run_data import DATA_SUFFIXES
from backscope.gui.state.document import Document, is_same_file, stamp_of
from backscope.gui.state.handwriting import PICTURE_SUFFIXES
from backscope.gui.widgets.file_chooser import choose_to_open
from backscope.gui.widgets.question import Button, ask
from backscope.model.arrays import Report
from backscope.model.data.loading import table_columns
from backscope.model.data.npz import holds_samples
from backscope.model.errors import BackscopeError, naming
from backscope.model.exchange.completion import complete, questions
from backscope.model.exchange.draft import Answers
from backscope.model.exchange.opening import READERS, read_draft
from backscope.model.files.run_file import SUFFIX, load_run
from backscope.model.training.run import Run

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

Deed = Callable[[], object]
_KINDS = {
    "Runs": (SUFFIX,),
    "Networks": tuple(READERS),
    "Problems": (".json",),
    "Pictures": tuple(sorted(PICTURE_SUFFIXES)),
    "Data": DATA_SUFFIXES,
}


def choose_file(state: "AppState") -> None:
    kinds = {"All that Backscope opens": dict.fromkeys(end for ends in _KINDS.values() for end in ends), **_KINDS}
    choose_to_open(state.window, "Open", kinds, state.files.open, state.files.folder)


def open_file(state: "AppState", path: Path) -> None:
    if is_same_file(path, READER):
        state.show_document(state.reader)
    elif (known := _opened_from(state, path)) and (known.is_unsaved or known.stamp == stamp_of(path)):
        unsaved = partial(state.notices.tell, f"{path.name} is open already, with changes that are not saved.")
        state.show_document(known, unsaved if known.is_unsaved else lambda: None)
    else:
        _in_background(state, path, partial(_read, state, path))


def _in_background(state: "AppState", path: Path, read: Callable[[Report], Deed]) -> None:
    def finish(deed: Deed) -> None:
        with state.notices.refusing():
            deed()

    state.jobs.submit(f"open {path}", read, finish, title=f"Opening {path.name}")


def _read(state: "AppState", path: Path, report: Report) -> Deed:
    """Do the slow part, and return what the window's thread is to do. It must not touch `state` itself."""
    with naming(path):
        path.stat()
        if not (path.is_file() or path.is_dir()):
            raise BackscopeError("it is not a file or a folder")
    suffix, as_data = path.suffix.lower(), partial(_show_data, state, path)
    if path.is_dir():
        return as_data
    if suffix == ".json":
        return partial(_hand_over, state, path, state.homework.open_file)
    if suffix in PICTURE_SUFFIXES:
        return partial(state.handwriting.open_picture, path)
    if suffix == ".npz" and (is_data := holds_samples(path)) is not False:
        return as_data if is_data else partial(state.files.once_shown, partial(_ask_which, state, path))
    if network := _read_network(state, path, report):
        return network
    if suffix == SUFFIX or _is_renamed_run(path):
        stamp = stamp_of(path)
        return partial(_show_run, state, Document(*load_run(path, report), path, stamp=stamp).prepared())
    table_columns(str(path))  # refuses what is not data either
    return as_data


def _read_network(state: "AppState", path: Path, _report: Report) -> Deed | None:
    if not (draft := read_draft(path)):
        return None

    def show(document: Document) -> None:
        state.files.show(document)
        state.files.remember(path)
        if document.run.about:
            state.notices.tell(document.run.about)

    def prepare(run: Run) -> Deed:
        return partial(show, Document.brought(run).prepared())

    def ask_about_it() -> None:
        from backscope.gui.files.import_dialog import ImportDialog

        ImportDialog(state, path, draft, lambda run: _in_background(state, path, lambda _: prepare(run))).open()

    with naming(path):
        if questions(draft, Answers()):
            return partial(state.files.once_shown, ask_about_it)
        return prepare(complete(draft, Answers()))


def _is_renamed_run(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "run.json" in archive.namelist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def _opened_from(state: "AppState", path: Path) -> Document | None:
    return next((each for each in state.documents if each.path and is_same_file(each.path, path)), None)


def _show_run(state: "AppState", document: Document) -> None:
    assert document.path
    older = _opened_from(state, document.path)
    state.files.show(document)
    if older and not older.is_unsaved and not older.is_reader:
        state.close_document(older)
    state.files.remember(document.path)


def _hand_over(state: "AppState", path: Path, open_it: Callable[[Path], object]) -> None:
    open_it(path)
    state.files.remember(path)


def _show_data(state: "AppState", path: Path) -> None:
    from backscope.gui.build.data_dialog import open_data

    def open_it() -> None:
        _hand_over(state, path, partial(open_data, state))

    state.files.once_shown(open_it)


def _ask_which(state: "AppState", path: Path) -> None:
    def as_network(report: Report) -> Deed:
        return _read_network(state, path, report) or (lambda: None)

    ask(
        state.window,
        f"Open {path.name}",
        f"{path.name} holds two arrays without names. What are they?",
        {
            Button.Yes: ("Samples and their targets", partial(_show_data, state, path)),
            Button.No: ("Weights and biases", partial(_in_background, state, path, as_network)),
            Button.Cancel: ("Cancel", None),
        },
    )
