"""A table of numbers, with features in rows and a header of sample names."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from entronet.core.arrays import Floats
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few, counted
from entronet.io.readers.columns import IDENTIFIERS, NOT_SAMPLES, is_text, plain
from entronet.io.readers.text import Line, cells, check_names, find_separator, usual_width

MISSING = ["", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "Null", "NULL"]
MOST_COLUMNS = 70_000
NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
THOUSANDS = r"^-?[1-9]\d{0,2}([.,]\d{3})+$"
PLAIN_NUMBERS = "Save the numbers with a decimal point and no thousands separator."


@dataclass(frozen=True)
class Layout:
    """Where a table's parts are. Columns are numbered from 0, at the identifiers."""

    separator: str
    width: int
    header_line: int
    identifiers: int
    samples: dict[int, str]
    others: dict[int, str]
    decimal_commas: bool

    def dataset(self, values: Floats, identifiers: pa.Array, path: Path) -> Dataset:
        features, samples = trimmed(identifiers).to_pylist(), list(self.samples.values())
        check_names(features + samples, path)
        action = "Read the matrix."
        if self.others:
            action += f" Set aside {counted(len(self.others), 'column')} of other things: "
            action += f"{a_few(self.others.values())}."
        return Dataset(values, features, samples).after(action)


def read_matrix(lines: list[Line], path: Path, *, by_name: bool = False) -> Dataset:
    """Read a table of numbers. Lines above its header are passed over.

    Columns of words are set aside and, `by_name`, so are those such as Length or pval.
    """
    layout, body, columns = find_layout(lines, path, by_name)
    values = np.empty((len(body), len(layout.samples)), order="F")
    dataset = layout.dataset(values, columns[layout.identifiers], path)
    for at, (place, sample) in enumerate(layout.samples.items()):
        column = columns[place]
        column = pc.replace_substring(column, ",", ".") if layout.decimal_commas else column
        try:
            values[:, at] = _numbers(column)
        except ValueError:
            raise _not_a_number(_cleaned(column), body, dataset.features, sample, path) from None
    return dataset


def find_layout(
    lines: list[Line], path: Path, by_name: bool
) -> tuple[Layout, list[Line], list[pa.Array]]:
    """A table's layout, the lines below its header, and their columns as text."""
    separator = find_separator(lines)
    width = usual_width(lines, separator)
    if width < 2:
        raise InputError(f"{path} has one column. It needs genes in rows and samples in columns.")
    if width > MOST_COLUMNS:
        raise InputError(f"{path} has {width:,} columns, and the limit is {MOST_COLUMNS:,}.")
    at = _find_header(lines, separator, width)
    if at + 1 >= len(lines):
        raise InputError(f"{path} has no rows of values below a header of sample names.")
    header, body = cells(lines[at].text, separator), lines[at + 1 :]
    columns = _split(body, separator, width, path)
    corner, names = _sample_names(header, columns[1:], f"{path}, line {lines[at].number}")
    named = dict(enumerate(names, 1))
    words = [place for place in named if _holds_words(columns[place])]
    others = {
        p: n
        for p, n in named.items()
        if p in words or (by_name and NOT_SAMPLES.fullmatch(plain(n)))
    }
    samples = {place: name for place, name in named.items() if place not in others}
    numbers = [str(row + 1) for row in range(min(len(body), 100))]
    numbered = (
        1 in others and not corner and trimmed(columns[0][:100]).to_pylist() == numbers
    )  # by R
    if (
        words
        and not numbered
        and not IDENTIFIERS.fullmatch(corner)
        and not _holds_words(columns[0])
    ):
        raise InputError(f"{path}: move the names in {named[words[0]]!r} to the first column.")
    if not samples:
        raise InputError(f"{path} has no column of expression values. It has {a_few(names)}.")
    commas = _has_decimal_commas([columns[place] for place in list(samples)[:20]], separator, path)
    layout = Layout(separator, width, lines[at].number, int(numbered), samples, others, commas)
    return layout, body, columns


def _find_header(lines: list[Line], separator: str, width: int) -> int:
    """The first line that is about as wide and as full as the rows."""
    fullest = max(sum(map(bool, cells(line.text, separator))) for line in lines[-20:])
    for at, line in enumerate(lines):
        row = cells(line.text, separator)
        is_comment = line.text.startswith("#") and len(row) != width
        if 2 * sum(map(bool, row)) >= fullest and len(row) > 1 and not is_comment:
            return at
    return len(lines)


def _split(body: list[Line], separator: str, width: int, path: Path) -> list[pa.Array]:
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
    return pc.utf8_trim(column.fill_null(""), ' \xa0"')


def _cleaned(column: pa.Array) -> pa.Array:
    """Without spaces round the cells, and with nulls where values are missing."""
    column = trimmed(column)
    return pc.if_else(pc.is_in(column, pa.array(MISSING)), None, column)


def _holds_words(column: pa.Array) -> bool:
    if re.fullmatch(NUMBER, column[0].as_py()):
        return False
    cells = _cleaned(column).drop_null()[:200].to_pylist()
    return len(cells) > 1 and is_text(cells)


def _sample_names(header: list[str], columns: list[pa.Array], place: str) -> tuple[str, list[str]]:
    """The first column's name and the others', without those that trailing separators add."""
    while header and not header[-1]:
        header = header[:-1]
    filled = len(columns)
    while filled and not pc.any(pc.not_equal(trimmed(columns[filled - 1]), "")).as_py():
        filled -= 1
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
    return corner, names


def _has_decimal_commas(columns: list[pa.Array], separator: str, path: Path) -> bool:
    """Whether commas stand for points. A mark that could be for thousands is never guessed at."""
    some = trimmed(pa.chunked_array([chunk for column in columns for chunk in column.chunks]))

    def holding(pattern: str) -> pa.Array:
        return some.filter(pc.match_substring_regex(some, pattern))

    def may_be_thousands(marked: pa.Array) -> bool:
        return bool(pc.all(pc.match_substring_regex(marked, THOUSANDS)).as_py())

    points, commas = holding(r"\."), holding(",")
    if may_be_thousands(points) and len(holding(r"^\d{3}$")):
        raise InputError(f"{path}: the point in {points[0]} could mark thousands. {PLAIN_NUMBERS}")
    return len(commas) > 0 == len(points) and (separator == ";" or not may_be_thousands(commas))


def _numbers(column: pa.Array) -> Floats:
    try:
        numbers = column.cast(pa.float64())
    except pa.ArrowInvalid:
        numbers = _cleaned(column).cast(pa.float64())
    values: Floats = numbers.to_numpy()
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
    advice = "Write NA for a missing value, or remove the column if it is no sample."
    if re.fullmatch(r"-?[\d.,' \xa0\u202f]+", cell):
        advice = PLAIN_NUMBERS
    return InputError(
        f"{path}, line {body[row].number}: {cell[:40]!r} is not a number "
        f"(row {features[row]!r}, column {sample!r}). {advice}"
    )
