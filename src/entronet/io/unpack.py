"""The bytes of a file that may be compressed, within limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from entronet.core.errors import InputError

MOST_BYTES = 4 * 2**30
MOST_LINES = 2_000_000
UNCHECKED = 2**28
"""A file that unpacks to more is measured before it is held in memory."""


def too_large(path: Path) -> InputError:
    return InputError(f"{path} unpacks to over {MOST_BYTES / 2**30:g} GiB, the limit.")


def too_many_lines(path: Path) -> InputError:
    return InputError(f"{path} has over {MOST_LINES:,} rows, the limit.")


@contextmanager
def unpacking(path: Path, file: BinaryIO | None = None) -> Iterator[BinaryIO]:
    """Open `path`, or `file` under that name. Compression is told by the content."""
    try:
        with file or path.open("rb") as packed, xopen(packed, "rb", threads=0) as unpacked:
            yield unpacked
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each decompressor has errors of its own
        cause = getattr(error, "strerror", None) or f"it is damaged or incomplete ({error})"
        raise InputError(f"{path} cannot be read: {cause}.") from None


def read_bytes(path: Path) -> bytes:
    with unpacking(path) as file:
        data = file.read(UNCHECKED)
        if len(data) < UNCHECKED:
            return data
        # A SOFT file has a line for each value, and a tar file for each count.
        is_table = not data.startswith(b"^") and b"\0" not in data[:1024]
        size, lines = 0, 0
        while data:
            size, lines = size + len(data), lines + (data.count(b"\n") if is_table else 0)
            if size > MOST_BYTES:
                raise too_large(path)
            if lines > MOST_LINES:
                raise too_many_lines(path)
            data = file.read(2**22)
    with unpacking(path) as file:
        return file.read()
