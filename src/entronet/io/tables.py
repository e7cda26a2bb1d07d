"""Write matrices, networks and other tables as tab-separated text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entronet.core.arrays import Floats, Integers, columns, row_batches

BATCH_CELLS = 2**20
_NEEDS_QUOTES = re.compile('["\t\r\n]')


@dataclass(frozen=True)
class Numbered:
    """A column of names, each given by its place in a list."""

    names: Sequence[str]
    places: Integers

    def __len__(self) -> int:
        return len(self.places)


Column = Sequence[str] | Numbered | NDArray[Any]


def write_table(table: Mapping[str, Column], path: Path) -> None:
    """Columns by name. Numbers get as many digits as reading them back needs, and NaN is NA."""
    from entronet.io.lines import joined, numbers, texts

    names = {
        title: texts(map(as_cell, column.names if isinstance(column, Numbered) else column))
        for title, column in table.items()
        if not isinstance(column, np.ndarray)
    }

    def cells(title: str, rows: slice) -> Any:
        column = table[title]
        if isinstance(column, np.ndarray):
            return numbers(np.ascontiguousarray(column[rows]))
        if isinstance(column, Numbered):
            return names[title].take(numbers(column.places[rows]))
        return names[title][rows]

    step, length = BATCH_CELLS // len(table), len(next(iter(table.values())))
    batches = (slice(first, first + step) for first in range(0, length, step))
    _write(table, (joined([cells(title, rows) for title in table], "\t") for rows in batches), path)


def write_matrix(
    corner: str, rows: Sequence[str], names: Sequence[str], values: Floats, path: Path
) -> None:
    """Rows and columns with their names. `corner` heads the rows' names."""
    import orjson  # which spells a row's numbers four times as fast as Arrow does its columns'

    def line(name: str, row: Floats) -> bytes:
        listed = orjson.dumps(np.ascontiguousarray(row), option=orjson.OPT_SERIALIZE_NUMPY)
        cells = listed[1:-1].replace(b",", b"\t")
        if b"n" in cells:
            cells = cells.replace(b"null", b"NA")
        return b"%b\t%b\n" % (as_cell(name).encode(), cells)

    batches = (b"".join(map(line, rows[some], values[some])) for some in row_batches(values))
    _write([corner, *names], batches, path)


def write_pairs(pairs: Any, path: Path) -> None:
    """One pair a line, from a record whose first two arrays number its `genes`."""
    table = columns(pairs)
    ends = {name: Numbered(pairs.genes, table[name]) for name in list(table)[:2]}
    write_table({**table, **ends}, path)


def as_cell(name: str) -> str:
    """A name as a cell that no spreadsheet runs as a formula and no reader splits."""
    if name.startswith(("=", "+", "-", "@")):
        name = "'" + name
    is_plain = not _NEEDS_QUOTES.search(name)
    return name if is_plain else '"' + name.replace('"', '""') + '"'


def _write(header: Iterable[str], batches: Iterable[bytes], path: Path) -> None:
    from xopen import xopen

    with xopen(path, "wb", compresslevel=1, threads=0) as file:
        file.write(("\t".join(map(as_cell, header)) + "\n").encode())
        for lines in batches:
            file.write(lines)
