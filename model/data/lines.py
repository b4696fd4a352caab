"""From a file's bytes to lines of text. No call here takes a whole large file, which would hold up the window."""

import io
from itertools import islice

from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_SAMPLES

_PIECE = 1 << 20
_ADVICE = 'save it as "CSV UTF-8"'


def text_lines(content: bytes, notes: list[str]) -> list[str]:
    """The lines without their ends, from UTF-8, UTF-16 or Windows-1252."""
    encoding, lines = _encoding(content), []
    try:
        for line in islice(io.TextIOWrapper(io.BytesIO(content), encoding), MAX_SAMPLES + 2):
            lines.append(line.removesuffix("\n"))
    except UnicodeDecodeError as error:
        number = len(lines) + error.object.count(b"\n", 0, error.start) + 1
        raise BackscopeError(f"from line {number} on it is not text in a known encoding; {_ADVICE}") from error
    if len(lines) > MAX_SAMPLES + 1:
        raise BackscopeError(f"it has more lines than the limit of {MAX_SAMPLES:,}")
    if encoding == "cp1252":
        number = next(number for number, line in enumerate(lines, 1) if not line.isascii())
        notes.append(
            "The file is not UTF-8, and was read as Western European Windows text. "
            f"If words look wrong, as on line {number}, {_ADVICE}."
        )
    return lines


def whole_characters(start: bytes) -> bytes:
    """The start of a file, less any character that its end cuts in two."""
    end = len(start)
    while end > 1 and start[end - 1] >= 0x80:
        end -= 2  # in pairs, for UTF-16
    return start[:end]


def _encoding(content: bytes) -> str:
    """Judged where the file is first not ASCII, since until there the encodings agree."""
    from charset_normalizer import from_bytes

    at = next((at for at in range(0, len(content), _PIECE) if not content[at : at + _PIECE].isascii()), 0)
    sample = content[at : at + 2 * _PIECE]
    sample = sample if at + len(sample) == len(content) else whole_characters(sample)
    # The one-byte chunk turns off judging text by its look: the first encoding that fits is taken.
    found = from_bytes(sample, steps=1, chunk_size=1, threshold=100, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    return found.encoding if found and found.encoding != "utf_8" else "utf_8_sig"
