"""Keeping a copy of each unsaved run, and offering the copies that a crash has left."""

import os
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from backscope.gui.files.recovery_copy import RecoveryCopy
from backscope.gui.files.writer import Writer
from backscope.gui.state.document import Document
from backscope.gui.state.preferences import home_folder
from backscope.gui.widgets.question import Button, ask
from backscope.model.arrays import Report
from backscope.model.errors import BackscopeError
from backscope.model.files.run_file import load_run

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

LOOK_SECONDS = 1.0
REST_SECONDS = 5.0
"""The least time between two copies of one run."""
_LONGEST_REST = 60.0
_REST_SHARE = 30
"""A large run rests this many times as long as its copy took, so that copying never slows training much."""


@dataclass
class _Kept:
    copy: RecoveryCopy
    revision: int | None = None
    due: float = 0.0


class Recovery(QObject):
    changed = Signal()

    def __init__(self, state: "AppState", writer: Writer) -> None:
        super().__init__(state)
        self._state, self._writer = state, writer
        self._folder = home_folder() / "recovery"
        self._kept: dict[Document, _Kept] = {}
        self._has_warned = self._is_closed = False
        self.left = RecoveryCopy.left_in(self._folder)
        """What ended windows have left. It stays on the disk until it is recovered or discarded."""
        self._offer_is_due = bool(self.left)
        timer = QTimer(self, interval=round(LOOK_SECONDS * 1000))
        timer.timeout.connect(self._look)
        timer.start()

    def keep(self, *, now: bool = True) -> None:
        """Bring the copies up to date. Without `now`, only those that have rested."""
        if self._is_closed:
            return
        unsaved = [document for document in self._state.documents if document.is_unsaved]
        for document in self._kept.keys() - unsaved:
            self._writer.submit(self._kept.pop(document).copy.discard)
        for document in unsaved:
            if document not in self._kept:
                self._kept[document] = _Kept(RecoveryCopy.new(self._folder))
            kept = self._kept[document]
            if kept.revision != document.revision and (now or kept.due <= time.monotonic()):
                kept.revision, view = document.revision, self._state.files.view_of(document)
                write = partial(kept.copy.write, document.run.snapshot(), view, document.path, document.stamp)
                self._writer.submit(write, partial(self._written, kept, time.monotonic()))

    def close(self, *, keeping: bool) -> None:
        """Let go of the copies: for the next launch to offer, or for good."""
        if keeping:
            self.keep()
        self._is_closed = True
        for kept in self._kept.values():
            self._writer.submit(kept.copy.release if keeping else kept.copy.discard)
        self._kept.clear()
        for copy in self.left:
            self._writer.submit(copy.release)

    def offer(self) -> None:
        """Tell of what was left, once, as soon as no other notice is in the way."""
        if self._offer_is_due and not self._state.notices.current:
            self._offer_is_due = False
            if self.left:
                text = f"Backscope ended with unsaved work: {self._titles()}."
                self._state.notices.tell(text, ("Recover", self.recover))

    def recover(self) -> None:
        """Open all that was left. Each copy goes on as its run's own, so there is no moment without one."""
        state = self._state
        for copy in self._claimed():
            state.jobs.submit(
                f"recover {copy.path.name}",
                partial(_read, copy),
                partial(self._show, copy),
                failed=partial(self._refuse, copy),
                title="Recovering",
            )

    def discard(self) -> None:
        def confirmed() -> None:
            self._forget(*self._claimed())

        ask(
            self._state.window,
            "Delete the work from last time?",
            f"What was kept of {self._titles()} is then gone for good.",
            {Button.Cancel: ("Cancel", None), Button.Discard: ("Delete", confirmed)},
        )

    def _look(self) -> None:
        self.offer()
        if not self._writer.pending:
            self.keep(now=False)

    def _written(self, kept: _Kept, began: float, error: BackscopeError | None) -> None:
        now = time.monotonic()
        kept.due = now + min(max(REST_SECONDS, _REST_SHARE * (now - began)), _LONGEST_REST)
        if error:
            kept.revision = None
            if not self._has_warned:
                self._has_warned = True
                self._state.notices.refuse(f"No recovery copy can be kept, so save your work yourself. {error}")

    def _titles(self) -> str:
        titles = [f"“{copy.note.title[:60]}”" for copy in self.left[::-1][:3]]
        return ", ".join(titles) + f" and {len(self.left) - 3} more" * (len(self.left) > 3)

    def _claimed(self) -> list[RecoveryCopy]:
        claimed = [copy for copy in self.left if copy.claim()]
        self.left = [copy for copy in claimed if copy.path.exists()]
        for gone in set(claimed) - set(self.left):
            gone.release()
        if not self.left:
            self._state.notices.tell("Another window has already taken that work over.")
        self.changed.emit()
        return [*self.left]

    def _show(self, copy: RecoveryCopy, document: Document) -> None:
        if copy not in self.left:
            return
        if document.run.title == self._state.reader.run.title:
            document.run.title += " (recovered)"
        self.left.remove(copy)
        self._kept[document] = _Kept(copy, document.revision)
        self._state.files.show(document)
        others = " The others are in the list of runs, at the top left." * (len(self._kept) > 1)
        self._state.notices.tell(f"Recovered “{document.run.title}”. It is not saved yet.{others}")

    def _refuse(self, copy: RecoveryCopy, error: BackscopeError) -> None:
        offer = ("Delete it", partial(self._forget, copy))
        self._state.notices.refuse(f"“{copy.note.title}” cannot be recovered. {error}", offer)

    def _forget(self, *copies: RecoveryCopy) -> None:
        for copy in copies:
            self._writer.submit(copy.discard)
        self.left = [copy for copy in self.left if copy not in copies]
        self.changed.emit()


def _read(copy: RecoveryCopy, report: Report) -> Document:
    path = Path(os.fsdecode(copy.note.path)) if copy.note.path else None
    return Document(*load_run(copy.path, report), path, stamp=copy.note.stamp, revision=1).prepared()
