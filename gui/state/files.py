"""Opening, saving and closing runs. The parts that do it are in gui/files."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from backscope.gui.files.recovery import Recovery
from backscope.gui.files.run_data import RunData
from backscope.gui.files.saving import Saving
from backscope.gui.files.writer import Writer
from backscope.gui.state.document import Document
from backscope.model.files.manifest import View

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

_RECENT = 10


class Files(QObject):
    changed = Signal()

    def __init__(self, state: "AppState") -> None:
        super().__init__(state)
        self._state = state
        self.writer = Writer(self)
        self.saving, self.recovery, self.data = Saving(state, self.writer), Recovery(state, self.writer), RunData(state)
        self.may_forget = False
        """Whether the user has been asked about all unsaved work, so that closing need keep no copy of it."""
        self._until_shown: list[Callable[[], object]] | None = []
        self.saving.saved.connect(self._after_save)
        self.recovery.changed.connect(self.changed)

    def open(self, path: str | os.PathLike[str]) -> None:
        """Open a run, a network, a problem, a picture or data. A bad file gets a notice, and changes nothing."""
        from backscope.gui.files.opening import open_file

        open_file(self._state, Path(path).absolute())

    def choose(self) -> None:
        from backscope.gui.files.opening import choose_file

        choose_file(self._state)

    def show(self, document: Document) -> None:
        self._state.show_document(document)
        self.data.fetch(document)

    def close_run(self) -> None:
        state, document = self._state, self._state.document
        state.training.pause()
        self.saving.settle([document], lambda: state.close_document(document))

    def view_of(self, document: Document) -> View:
        return self._state.view() if document is self._state.document else document.view

    @property
    def recent(self) -> list[Path]:
        return [Path(os.fsdecode(name)) for name in self._state.preferences.choices.recent]

    @property
    def folder(self) -> Path:
        """Where a file chooser starts."""
        return next((path.parent for path in self.recent if path.parent.is_dir()), Path.cwd())

    def remember(self, path: Path) -> None:
        preferences = self._state.preferences
        names = dict.fromkeys((os.fsencode(path), *(preferences.stored() or preferences.choices).recent))
        preferences.choose(recent=tuple(names)[:_RECENT])

    def once_shown(self, ask: Callable[[], object]) -> None:
        """Open a dialog, but not before the window that it belongs over."""
        if self._until_shown is None:
            with self._state.notices.refusing():
                ask()
        else:
            self._until_shown.append(ask)

    def window_shown(self) -> None:
        waiting, self._until_shown = self._until_shown, None
        for ask in waiting or ():
            self.once_shown(ask)
        self.recovery.offer()

    def close(self) -> None:
        """Finish every write. It touches no Qt object, as it also runs while the window is destroyed."""
        self.writer.close()
        self.recovery.close(keeping=not self.may_forget)

    def _after_save(self, path: Path) -> None:
        self.remember(path)
        self.recovery.keep(now=False)
