"""Names and counts for people: cleaned, sorted, and put into a sentence."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff]")


def tidy(text: str) -> str:
    """The text without what nobody sees: stray spaces, control characters, and accents stored apart."""
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())


def printable(name: str) -> str:
    """A file's name need not be valid text, but JSON must be."""
    return name.encode(errors="backslashreplace").decode()


def class_name(label: object) -> str:
    """A label as a table spells it: 3.0 is the class 3."""
    return f"{label + 0.0:.15g}" if isinstance(label, float) else str(label)


def natural_order(name: str) -> tuple[list[str], str]:
    """Sorts "layer 2" before "layer 10"."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())], name


def listed(names: Sequence[str], most: int = 8) -> str:
    """The first few names, for a message."""
    shown = ", ".join(name if len(name) <= 40 else f"{name[:39]}…" for name in map(tidy, names[:most]))
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def dimensions(shape: Iterable[int]) -> str:
    """For example 28×28."""
    return "×".join(map(str, shape))
