"""A table's cells as columns of text, in Arrow."""

import re
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from entronet.core.errors import InputError, counted
from entronet.io.lines import texts
from entronet.io.readers import columns as roles
from entronet.io.readers.columns import NUMBER
from entronet.io.readers.text import MISSING, Line, cells

THOUSANDS = r"^-?[1-9]\d{0,2}([.,]\d{3})+$"
PLAIN_NUMBERS = "Save the numbers with a decimal point and no thousands separator."
EMPTY = texts([""])[0]


def text_columns(body: list[Line], separator: str, width: int, path: Path) -> list[pa.Array]:
    """The columns, as text."""
    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer("\n".join(line.text for line in body).encode() + b"\n"),
            pyarrow.csv.ReadOptions(column_names=names, block_size=2**24),
            pyarrow.csv.ParseOptions(delimiter=separator),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        table = None
    if table is None or len(table) != len(body):
        for line in body:
            if (found := len(cells(line.text, separator))) != width:
                raise InputError(
                    f"{path}, line {line.number}: {counted(found, 'cell')} where other rows have "
                    f"{width:,}. It starts {line.text[:30]!r}. Complete the line or remove it."
                )
        raise InputError(f"{path} has a cell whose quotation marks do not pair up.")
    return list(table.columns)


def trimmed(column: pa.Array) -> pa.Array:
    return pc.utf8_trim(pc.coalesce(column, EMPTY), ' \xa0"')


def cleaned(column: pa.Array) -> pa.Array:
    """Without spaces round the cells, and with nulls where values are missing."""
    column = trimmed(column)
    return pc.if_else(pc.is_in(column, texts(MISSING)), pa.nulls(1, pa.string())[0], column)


def holds_words(column: pa.Array) -> bool:
    if re.fullmatch(NUMBER, column[0].as_py()):
        return False
    cells = cleaned(column).drop_null()[:200].to_pylist()
    return len(cells) > 1 and roles.is_text(cells)


def has_decimal_commas(columns: list[pa.Array], separator: str, path: Path) -> bool:
    """Whether commas stand for points. A mark that could be for thousands is never guessed at."""
    some = trimmed(pa.concat_arrays([chunk for column in columns for chunk in column.chunks]))

    def holding(pattern: str) -> pa.Array:
        return some.filter(pc.match_substring_regex(some, pattern))

    def may_be_thousands(marked: pa.Array) -> bool:
        return bool(pc.all(pc.match_substring_regex(marked, THOUSANDS)).as_py())

    points, commas = holding(r"\."), holding(",")
    if may_be_thousands(points) and len(holding(r"^\d{3}$")):
        raise InputError(f"{path}: the point in {points[0]} could mark thousands. {PLAIN_NUMBERS}")
    return len(commas) > 0 == len(points) and (separator == ";" or not may_be_thousands(commas))
