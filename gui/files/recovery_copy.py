"""One unsaved run's copy on the disk: the run, a note about it, and a lock that its window holds while it lives."""

import os
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec
from PySide6.QtCore import QLockFile

from backscope.model.errors import naming
from backscope.model.files.atomic import atomic_write
from backscope.model.files.manifest import View
from backscope.model.files.run_file import SUFFIX, save_run
from backscope.model.training.run import Run


class Note(msgspec.Struct):
    title: str = "A run"
    path: bytes = b""
    """Where the run was last saved, if it ever was. A file's name need not be valid text."""
    stamp: tuple[int, int] | None = None


class RecoveryCopy:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # only the end of its process frees it, not its age

    @classmethod
    def new(cls, folder: Path) -> Self:
        return cls(folder / f"{uuid.uuid4().hex}{SUFFIX}")

    @classmethod
    def left_in(cls, folder: Path) -> list[Self]:
        """The copies that no living window holds, oldest first. What a crash left half written is cleared away."""
        found = []
        for name in {path.stem for ending in (SUFFIX, ".lock") for path in folder.glob(f"*{ending}")}:
            if (copy := cls(folder / f"{name}{SUFFIX}")).claim():
                copy._remove(f".{name}.*.part")
                try:
                    found.append((copy.path.stat().st_mtime, copy))
                except OSError:
                    copy.discard()
                copy.release()
        return [copy for _, copy in sorted(found, key=lambda pair: pair[0])]

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    @property
    def note(self) -> Note:
        try:
            return msgspec.json.decode(self.path.with_suffix(".json").read_bytes(), type=Note)
        except (OSError, ValueError):
            return Note()

    def write(self, run: Run, view: View, home: Path | None, stamp: tuple[int, int] | None) -> None:
        with naming(self.path.parent):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.claim()
        note = Note(run.title.encode(errors="replace").decode(), os.fsencode(home or ""), stamp)
        with atomic_write(self.path.with_suffix(".json")) as file:
            file.write(msgspec.json.encode(note))
        save_run(run, self.path, view)

    def discard(self) -> None:
        self._remove(self.path.name)
        self._remove(f"{self.path.stem}.json")
        self.release()

    def _remove(self, pattern: str) -> None:
        with suppress(OSError):
            for path in self.path.parent.glob(pattern):
                path.unlink()
