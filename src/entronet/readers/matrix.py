"""A table of numbers, with features in rows and a header of sample names."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from entronet.arrays import Floats
from entronet.dataset import Dataset
from entronet.errors import InputError, a_few, counted
from entronet.readers.text import Line, cells, check_names, find_separator, usual_width

MISSING = ["", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "Null", "NULL"]
NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
THOUSANDS = r"^-?[1-9]\d{0,2}([.,]\d{3})+$"
PLAIN_NUMBERS = "Save the numbers with a decimal point and no thousands separator."


def read_matrix(lines: list[Line], path: Path) -> Dataset:
    """Read a plain table. Lines above its header are passed over."""
    separator = find_separator(lines)
    width = usual_width(lines, separator)
    if width < 2:
        raise InputError(f"{path} has one column. It needs genes in rows and samples in columns.")
    at = _find_header(lines, separator, width)
    if at + 1 >= len(lines):
        raise InputError(f"{path} has no rows of values below a header of sample names.")
    header, body = cells(lines[at].text, separator), lines[at + 1 :]
    features, columns = _split(body, separator, width, path)
    samples = _sample_names(header, columns, f"{path}, line {lines[at].number}")
    check_names(features + samples, path)
    columns = _with_decimal_points(columns[: len(samples)], separator, path)
    values = np.empty((len(body), len(samples)), order="F")
    for place, column in enumerate(columns):
        try:
            values[:, place] = _numbers(column)
        except ValueError:
            raise _not_a_number(column, body, features, samples[place], path) from None
    return Dataset(values, features, samples)


def _find_header(lines: list[Line], separator: str, width: int) -> int:
    """The first line that is about as wide and as full as the rows."""
    fullest = max(sum(map(bool, cells(line.text, separator))) for line in lines[-20:])
    for at, line in enumerate(lines):
        row = cells(line.text, separator)
        is_comment = line.text.startswith("#") and len(row) != width
        if 2 * sum(map(bool, row)) >= fullest and len(row) > 1 and not is_comment:
            return at
    return len(lines)


def _split(
    body: list[Line], separator: str, width: int, path: Path
) -> tuple[list[str], list[pa.Array]]:
    """The identifiers, and the other columns as text with nulls where values are missing."""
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
    first, *rest = (pc.utf8_trim(column, ' \xa0"') for column in table.columns)
    missing = pa.array(MISSING)
    return first.to_pylist(), [pc.if_else(pc.is_in(c, missing), None, c) for c in rest]


def _sample_names(header: list[str], columns: list[pa.Array], place: str) -> list[str]:
    """Names of the columns, up to the empty ones that trailing separators leave."""
    while header and not header[-1]:
        header = header[:-1]
    filled = max((at + 1 for at, c in enumerate(columns) if c.null_count < len(c)), default=0)
    # R writes no name above the identifiers.
    corner, *names = ["", *header] if len(header) == filled and header[0] else header
    if not filled <= len(names) <= len(columns) or not all(names):
        raise InputError(
            f"{place}: the header names {counted(sum(map(bool, names)), 'sample')}, but the rows "
            f"have {counted(filled, 'column')} of values. Give each column one name."
        )
    given = [name.replace(",", ".") for name in names if name not in MISSING]
    if corner and all(re.fullmatch(NUMBER, name) for name in given):
        is_label = re.fullmatch(r"(?i)(gene|probe|feature)?[ _]?(s|id|id_ref|name|symbol)?", corner)
        if not is_label and names != [str(at + 1) for at in range(len(names))]:
            raise InputError(
                f"{place}: the header holds numbers ({a_few(names)}). Add a line of sample names, "
                "or call the first column 'gene' if these are the names."
            )
    return names


def _with_decimal_points(columns: list[pa.Array], separator: str, path: Path) -> list[pa.Array]:
    """Turn decimal commas into points. A mark that could be for thousands is never guessed at."""
    some = pa.chunked_array([chunk for column in columns[:20] for chunk in column.chunks])

    def holding(pattern: str) -> pa.Array:
        return some.filter(pc.match_substring_regex(some, pattern))

    def may_be_thousands(marked: pa.Array) -> bool:
        return bool(pc.all(pc.match_substring_regex(marked, THOUSANDS)).as_py())

    points, commas = holding(r"\."), holding(",")
    if may_be_thousands(points) and len(holding(r"^\d{3}$")):
        raise InputError(f"{path}: the point in {points[0]} could mark thousands. {PLAIN_NUMBERS}")
    if len(commas) and not len(points) and (separator == ";" or not may_be_thousands(commas)):
        return [pc.replace_substring(column, ",", ".") for column in columns]
    return columns


def _numbers(column: pa.Array) -> Floats:
    values: Floats = column.cast(pa.float64()).to_numpy()
    if np.isinf(values).any():
        raise ValueError
    return values


def _not_a_number(
    column: pa.Array, body: list[Line], features: list[str], sample: str, path: Path
) -> InputError:
    row, cell = next(
        (row, cell)
        for row, cell in enumerate(column.to_pylist())
        if cell and not (re.fullmatch(NUMBER, cell, re.ASCII) and np.isfinite(float(cell)))
    )
    advice = "Remove the column if it is no sample; write NA for a missing value."
    if re.fullmatch(r"-?[\d.,' \xa0\u202f]+", cell):
        advice = PLAIN_NUMBERS
    return InputError(
        f"{path}, line {body[row].number}: {cell[:40]!r} is not a number "
        f"(row {features[row]!r}, column {sample!r}). {advice}"
    )
