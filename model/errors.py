"""The one exception that is meant for a person's eyes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class BackscopeError(ValueError):
    """Bad input. The message is one line that names the cause; commands print it and the window shows it."""


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Put the file's name before the cause of bad input, or of a refusal by the system, inside the block."""
    try:
        yield
    except OSError as error:
        raise BackscopeError(f"{path}: {error.strerror or error}") from error
    except BackscopeError as error:
        if str(error).startswith(f"{path}: "):
            raise
        raise BackscopeError(f"{path}: {error}") from error
