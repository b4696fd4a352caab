"""A workbook whose answers outlast the window, in a small file for each problem."""

import hashlib
from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import msgspec

from backscope.gui.state.document import Document
from backscope.gui.state.passing import Pass
from backscope.gui.state.preferences import home_folder
from backscope.gui.state.workbook import Workbook
from backscope.model.errors import BackscopeError, naming
from backscope.model.files.atomic import atomic_write

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState
    from backscope.model.explain.formula import Key

Answers = dict["Key", str]
"""As they were typed. Unlike a step's number, its key means the same after a change to the problem."""


class KeptWorkbook(Workbook):
    def __init__(self, state: "AppState") -> None:
        super().__init__()
        self._state, self._folder = state, home_folder() / "answers"
        self.typing: tuple[int, str] | None = None
        """A step, and what stands in its field and has not been entered."""
        self._shown: Pass | None = None
        self._document = state.document
        self._latest: WeakKeyDictionary[Document, Answers] = WeakKeyDictionary()
        self._written: set[Hashable] = set()
        """Problems whose file may lag behind what is known here."""
        self._has_warned = False

    @property
    def answers(self) -> Answers:
        sheet = self.sheet
        return {sheet.solution[index].key: text for index, text in self.typed.items() if text} if sheet else {}

    @property
    def left_behind(self) -> Answers:
        """This run's last answers, if it has none now: they were cleared, or its numbers have changed."""
        return {} if any(self.typed.values()) else self._latest.get(self._document, {})

    def open_at(self, shown: Pass, notation: str) -> None:
        is_another, numbers = shown is not self._shown, self.numbers
        if is_another:
            self.enter_typing()
            self._shown, self._document = shown, self._state.document
        super().open_at(shown, notation)
        if self.numbers != numbers and not self.typed and self.numbers not in self._written:
            self._enter_all(_read(self._path))
        if is_another and (answers := self.answers):
            self._latest[self._document] = answers

    def answer(self, index: int, text: str) -> None:
        self.typing = None
        super().answer(index, text)
        self._keep()

    def enter_typing(self) -> None:
        """A number that is left in the field counts as an answer."""
        typing, self.typing = self.typing, None
        if typing and typing[1].strip():
            with suppress(BackscopeError):
                self.answer(*typing)

    def take_over(self, answers: Answers) -> None:
        """Enter those of `answers` that this problem has a step for."""
        self._enter_all(answers)
        self._keep()

    def forget_answers(self) -> None:
        self.typing = None
        super().forget_answers()
        self._write({})

    @property
    def _path(self) -> Path:
        return self._folder / f"{hashlib.sha256(repr(self.numbers).encode()).hexdigest()[:32]}.json"

    def _enter_all(self, answers: Answers) -> None:
        if sheet := self.sheet:
            steps = ((sheet.solution.index_of(key), text) for key, text in answers.items())
            for index, text in sorted((index, text) for index, text in steps if index is not None):
                with suppress(BackscopeError):
                    super().answer(index, text)

    def _keep(self) -> None:
        if self.sheet:
            self._latest[self._document] = answers = self.answers
            self._write(answers)

    def _write(self, answers: Answers) -> None:
        self._written.add(self.numbers)
        self._state.files.writer.submit(partial(_write, self._path, answers), self._warn)

    def _warn(self, error: BackscopeError | None) -> None:
        if error and not self._has_warned:
            self._has_warned = True
            self._state.notices.refuse(f"Your answers will last only until the window closes. {error}")


def _read(path: Path) -> Answers:
    from backscope.model.explain.formula import Key

    try:
        return dict(msgspec.json.decode(path.read_bytes(), type=list[tuple[Key, str]]))
    except (OSError, ValueError):
        return {}


def _write(path: Path, answers: Answers) -> None:
    with naming(path):
        if not answers:
            path.unlink(missing_ok=True)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as file:
        file.write(msgspec.json.encode(list(answers.items())))
