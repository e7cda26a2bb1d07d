"""Write matrices, networks and other tables as tab-separated text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entronet.core.arrays import Floats, Integers, columns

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
    _write(list(table), list(table.values()), path)


def write_matrix(
    corner: str, rows: Sequence[str], names: Sequence[str], values: Floats, path: Path
) -> None:
    """Rows and columns with their names. `corner` heads the rows' names."""
    _write([corner, *names], [rows, *values.T], path)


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


def _write(header: list[str], table: Sequence[Column], path: Path) -> None:
    from xopen import xopen

    from entronet.io.lines import joined, numbers, texts

    names = {
        at: texts(map(as_cell, column.names if isinstance(column, Numbered) else column))
        for at, column in enumerate(table)
        if not isinstance(column, np.ndarray)
    }

    def cells(at: int, rows: slice) -> Any:
        column = table[at]
        if isinstance(column, np.ndarray):
            return numbers(np.ascontiguousarray(column[rows]))
        if isinstance(column, Numbered):
            return names[at].take(numbers(column.places[rows]))
        return names[at][rows]

    step = BATCH_CELLS // max(len(table) - 1, 1)
    with xopen(path, "wb", compresslevel=1, threads=0) as file:
        file.write(("\t".join(map(as_cell, header)) + "\n").encode())
        for first in range(0, len(table[0]), step):
            rows = slice(first, first + step)
            file.write(joined([cells(at, rows) for at in range(len(table))], "\t"))
