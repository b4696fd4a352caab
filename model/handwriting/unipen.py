"""Pen strokes in UNIPEN text, as the UCI collection of pen-written digits has them."""

import gzip
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError


@dataclass(frozen=True)
class PenDigit:
    """One written digit. Its strokes have x right and y down, as on the pad."""

    label: int
    writer: int
    strokes: list[Array]


def read_unipen(path: Path) -> list[PenDigit]:
    """The digits of a plain or gzipped file in which a `.COMMENT label writer index` follows each `.SEGMENT`."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            segments = file.read().upper().split(".SEGMENT")[1:]
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise BackscopeError(f"{path}: cannot be read as UNIPEN text ({error})") from error
    if not segments:
        raise BackscopeError(f"{path}: holds no .SEGMENT, so it is not UNIPEN text")
    digits = []
    for number, segment in enumerate(segments, 1):
        try:
            digits.append(_digit(segment))
        except (ValueError, IndexError) as error:
            expected = "'.COMMENT digit writer', then x y pairs between .PEN_DOWN and .PEN_UP"
            raise BackscopeError(f"{path}: segment {number} should hold {expected}") from error
    return digits


def _digit(segment: str) -> PenDigit:
    label, writer = map(int, segment.split(".COMMENT")[1].split()[:2])
    texts = [part[: part.index(".PEN_UP")] for part in segment.split(".PEN_DOWN")[1:]]
    # The tablet's y points up.
    strokes = [np.array(text.split(), np.float64).reshape(-1, 2) * (1, -1) for text in texts if text.strip()]
    if not strokes or not 0 <= label <= 9:
        raise ValueError(segment)
    return PenDigit(label, writer, strokes)
