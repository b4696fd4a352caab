"""Writing a file so that it is whole or untouched, whatever happens on the way."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from backscope.model.errors import BackscopeError, naming


def require_writable(path: Path) -> None:
    """Refuse a place that `atomic_write` would, and touch nothing. Long work asks before it starts."""
    with naming(path):
        tempfile.TemporaryFile(dir=_target(path).parent).close()


def _target(path: Path) -> Path:
    target = Path(os.path.realpath(path))  # through a link, not over it
    # Renaming would go ahead where writing would not: over a device, or over a file that is protected.
    if target.exists() and not target.is_file():
        raise BackscopeError("it is a folder or a device, not a file")
    if target.exists() and not os.access(target, os.W_OK):
        raise BackscopeError("it is read-only")
    return target


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only once the block has ended and all is on the disk."""
    with naming(path):
        target = _target(path)
        draft = target.with_name(f".{target.name[:100]}.{uuid.uuid4().hex[:8]}.part")
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def same_file(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and one.samefile(other)
