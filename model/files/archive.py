"""Arrays in a zip archive, as `.npy` members. Sizes are checked before anything is allocated."""

import math
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError, naming
from backscope.model.limits import require_at_most

# What zipfile and numpy raise on a damaged, encrypted or oddly compressed archive.
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, ValueError, OverflowError)
_BAD_HEADER = (ValueError, TypeError, LookupError, SyntaxError, TokenError, MemoryError, Warning)


@contextmanager
def open_archive(path: Path, kind: str, limit: int) -> Iterator[zipfile.ZipFile]:
    """Open a zip archive that unpacks to at most `limit` bytes. `kind` is what to call it in an error."""
    with naming(path):
        try:
            with zipfile.ZipFile(path) as archive:
                require_at_most(sum(member.file_size for member in archive.infolist()), limit, "bytes")
                # zipfile unpacks the other methods without a bound, whatever size a member claims.
                if {m.compress_type for m in archive.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                    raise BackscopeError("it is damaged, or packed with a method other than deflate")
                yield archive
        except BackscopeError:
            raise
        except _DAMAGE as error:
            raise BackscopeError(f"it is not {kind}, or it is damaged or cut short ({error})") from error
        except MemoryError as error:
            raise BackscopeError("there is not enough memory to open it") from error


def member_of(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    try:
        return archive.getinfo(name)
    except KeyError:
        raise BackscopeError(f"its array {name} is missing") from None


def read_array(archive: zipfile.ZipFile, name: str) -> Array:
    """A read-only array of numbers or text. Arrays of objects are pickles, and are refused."""
    member = member_of(archive, name)
    with archive.open(member) as file:
        read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        try:
            shape, by_column, dtype = read_header(file)
        except _BAD_HEADER as error:  # the header is a Python literal, so its parser can fail in many ways
            raise BackscopeError(f"it is damaged: the header of its array {name} cannot be read") from error
        if dtype.kind not in "biufUS":
            raise BackscopeError(
                f"its array {name} holds {'pickled objects' if dtype.hasobject else dtype}, not numbers"
            )
        length = member.file_size - file.tell()
        if math.prod(shape) * dtype.itemsize != length:
            raise BackscopeError(f"its array {name} is not as long as its shape says")
        return np.frombuffer(file.read(length), dtype).reshape(shape, order="F" if by_column else "C")


def write_array(archive: zipfile.ZipFile, name: str, values: Array) -> None:
    with archive.open(name, "w", force_zip64=values.nbytes > 2**30) as file:
        npy.write_array(file, values, allow_pickle=False)
