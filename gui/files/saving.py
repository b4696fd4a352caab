"""Save and Save As, and asking about unsaved work before a run or the window closes."""

from collections.abc import Callable, Sequence
from concurrent.futures import wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from backscope.assets import READER
from backscope.gui.files.writer import Writer
from backscope.gui.state.document import Document, is_same_file, stamp_of
from backscope.gui.widgets.file_chooser import choose_to_save, file_name
from backscope.gui.widgets.question import Button, ask
from backscope.model.arrays import Report
from backscope.model.errors import BackscopeError
from backscope.model.files.run_file import SUFFIX, save_run

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

Then = Callable[[], object] | None


@dataclass(eq=False)
class _Save:
    document: Document
    share: float = 0.0
    stopped: bool = False

    def report(self, share: float) -> None:
        if self.stopped:
            raise BackscopeError("you cancelled it")
        self.share = share


class Saving(QObject):
    saved = Signal(Path)

    def __init__(self, state: "AppState", writer: Writer) -> None:
        super().__init__(state)
        self._state, self._writer = state, writer
        self._under_way: list[_Save] = []
        self._when_done: Then = None
        state.jobs.cancelled.connect(self._stop)

    def save(self, document: Document, then: Then = None) -> None:
        """`then` follows only if the run did get saved."""
        path = document.path
        if path is None:
            self.save_as(document, then)
        elif stamp_of(path) in (None, document.stamp) or any(save.document is document for save in self._under_way):
            self.save_to(document, path, then)
        else:
            ask(
                self._state.window,
                "The file has changed",
                f"Another window or program has written {path.name} since this run was opened or saved.",
                {
                    Button.Save: ("Save under another name…", lambda: self.save_as(document, then)),
                    Button.Discard: ("Replace it", lambda: self.save_to(document, path, then)),
                    Button.Cancel: ("Cancel", None),
                },
            )

    def save_as(self, document: Document, then: Then = None) -> None:
        name = "My digit reader" if document.is_reader else file_name(document.run.title)
        suggested = document.path or self._state.files.folder / f"{name}{SUFFIX}"

        def chosen(path: Path) -> None:
            whole = path if path.suffix.lower() == SUFFIX else path.with_name(path.name + SUFFIX)
            if whole == path or not whole.exists():
                self.save_to(document, whole, then)
                return
            ask(  # the chooser takes the .01 of "rate 0.01" for an ending, so it has not asked about this file
                self._state.window,
                "Replace the file?",
                f"{whole.name} is there already.",
                {
                    Button.Cancel: ("Cancel", None),
                    Button.Save: ("Replace it", lambda: self.save_to(document, whole, then)),
                },
            )

        choose_to_save(self._state.window, f"Save {document.run.title}", "Backscope runs", suggested, chosen)

    def save_to(self, document: Document, path: Path, then: Then = None) -> None:
        """Save the run as it is at this moment. Training goes on meanwhile."""
        state, path = self._state, path.absolute()
        again = ("Save as…", lambda: self.save_as(document))
        if is_same_file(path, READER):
            state.notices.refuse("The digit reader that comes with Backscope is never overwritten.", again)
            return
        run, view, revision = document.run.snapshot(), state.files.view_of(document), document.revision
        if document.is_reader or (path != document.path and path.stem != file_name(run.title)):
            run.title = path.stem
        self._under_way.append(save := _Save(document))

        def finished(error: BackscopeError | None) -> None:
            self._under_way.remove(save)
            if error:
                self._when_done = None
                state.notices.refuse(f"Not saved. {error}", again)
                return
            for other in state.documents:
                if other.path and is_same_file(other.path, path):
                    other.path, other.saved_revision = None, -1  # what it was saved as is gone
            document.path, document.stamp, document.saved_revision = path, stamp_of(path), revision
            if not document.is_reader:
                document.run.title = run.title
            state.notices.tell(f"Saved {path.name}")
            self.saved.emit(path)
            if then:
                then()
            if not self._under_way and (waiting := self._when_done):
                self._when_done = None
                waiting()

        written = self._writer.submit(lambda: save_run(run, path, view, save.report), finished)

        def watch(report: Report) -> None:
            while wait([written], 0.05).not_done:
                report(save.share)

        # This job only shows the progress, so nothing is lost when a newer one takes its place.
        state.jobs.submit("save", watch, lambda _: None, title=f"Saving {path.name}")

    def is_settled(self, documents: Sequence[Document]) -> bool:
        return not self._under_way and not any(document.is_unsaved for document in documents)

    def settle(
        self, documents: Sequence[Document], then: Callable[[], object], given_up: Sequence[Document] = ()
    ) -> None:
        """Ask about each run that is unsaved. `then` follows unless the user cancels or a save fails.

        `documents` is looked at afresh after each answer, since the user can go on working during a save.
        """
        again = partial(self.settle, documents, then, given_up)
        if self._under_way:
            self._when_done = again
            return
        if not (unsaved := [each for each in documents if each.is_unsaved and each not in given_up]):
            then()
            return
        document, *rest = unsaved
        branch = document.run.branches[-1]
        if document.path:
            fate = f"What was done since {document.path.name} was saved is lost otherwise."
        elif document.is_reader:
            fate = "Your changes go into a file of their own. The reader that comes with Backscope stays as it is."
        elif not branch.end:
            fate = "It has not been saved."
        else:
            fate = f"It has reached epoch {round(branch.epochs_at(branch.end), 2):g}, and has not been saved."
        ask(
            self._state.window,
            f"Save “{document.run.title[:80]}” before closing?",
            fate + f" {len(rest)} more to ask about after this one." * bool(rest),
            {
                Button.Save: (
                    "Save" if document.path else "Save…",
                    lambda: self.save(document, again),
                ),
                Button.Discard: ("Don’t save", lambda: self.settle(documents, then, (*given_up, document))),
                Button.Cancel: ("Cancel", None),
            },
        ).setObjectName("unsaved")

    def _stop(self, key: str) -> None:
        if key == "save" and self._under_way:
            self._under_way[-1].stopped = True
