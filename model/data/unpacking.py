"""The bytes of a data file, which may be gzipped."""

import gzip
import zlib
from pathlib import Path

from backscope.model.arrays import Report, unreported
from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_DATA_BYTES, require_at_most

_BLOCK = 1 << 22


def unpack(path: Path, report: Report = unreported, most: int = MAX_DATA_BYTES + 1) -> bytes:
    """The file's content, or its first `most` bytes."""
    size, done, blocks = path.stat().st_size, 0, []
    require_at_most(size, MAX_DATA_BYTES, "bytes")
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        try:
            while block := stream.read(min(_BLOCK, most - done)):
                blocks.append(block)
                done += len(block)
                report(file.tell() / max(size, file.tell()))
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise BackscopeError(f"it is a gzip file that is damaged or cut short ({error})") from error
    if done > MAX_DATA_BYTES:
        raise BackscopeError(f"it unpacks to more than the limit of {MAX_DATA_BYTES:,} bytes")
    return b"".join(blocks)
