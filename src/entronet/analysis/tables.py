"""Small tables, as records hold them: lists by column, which JSON can store."""

from pathlib import Path
from typing import Any

import numpy as np

from entronet.io.tables import Column, write_table

Table = dict[str, list[Any]]


def typed(table: Table) -> dict[str, Column]:
    """Numbers as arrays, in single precision."""

    def column(cells: list[Any]) -> Column:
        if cells and isinstance(cells[0], str):
            return cells
        return np.array(cells, None if cells and isinstance(cells[0], int) else np.float32)

    return {name: column(cells) for name, cells in table.items()}


def rows_of(table: Table) -> list[dict[str, Any]]:
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]


def table_writer(field: str) -> Any:
    """Writes the table in one field of a record."""

    def write(record: object, path: Path) -> None:
        write_table(typed(getattr(record, field)), path)

    return write
