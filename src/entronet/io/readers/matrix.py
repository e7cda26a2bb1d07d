"""A table of numbers, with features in rows and a header of sample names, read line by line."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from entronet.core.arrays import Floats
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError
from entronet.io.readers.choices import Choices
from entronet.io.readers.columns import NUMBER
from entronet.io.readers.grid import PLAIN_NUMBERS, cleaned, trimmed
from entronet.io.readers.layout import find_layout
from entronet.io.readers.text import Line


def read_matrix(lines: list[Line], path: Path, choices: Choices | None = None) -> Dataset:
    """Read a table of numbers as `find_layout` sees it, and turn it if `choices` say so."""
    layout, body, columns = find_layout(lines, path, choices)
    values = np.empty((len(body), len(layout.samples)), order="F")
    dataset = layout.dataset(values, dict(enumerate(columns)), path)
    for at, (place, sample) in enumerate(layout.samples.items()):
        column = columns[place]
        column = pc.replace_substring(column, ",", ".") if layout.decimal_commas else column
        try:
            values[:, at] = _numbers(column)
        except ValueError:
            raise _not_a_number(cleaned(column), body, dataset.features, sample, path) from None
    if choices and choices.transpose:
        words = {
            name.lower(): trimmed(columns[at]).to_pylist() for at, name in layout.others.items()
        }
        return replace(turned(dataset), characteristics=words)
    return dataset


def turned(dataset: Dataset) -> Dataset:
    names = {"features": dataset.samples, "samples": dataset.features}
    return dataset.after("Turned the matrix.", values=dataset.values.T, characteristics={}, **names)


def _numbers(column: pa.Array) -> Floats:
    try:
        numbers = column.cast(pa.float64())
    except pa.ArrowInvalid:
        numbers = cleaned(column).cast(pa.float64())
    values: Floats = numbers.to_numpy()
    if np.isposinf(values).any():
        raise ValueError
    return values


def _not_a_number(
    column: pa.Array, body: list[Line], features: list[str], sample: str, path: Path
) -> InputError:
    row, cell = next(
        (row, cell)
        for row, cell in enumerate(column.to_pylist())
        if cell
        and not (
            re.fullmatch(rf"{NUMBER}|(?i:-inf(inity)?)", cell, re.ASCII) and float(cell) < np.inf
        )
    )
    advice = "Write NA for a missing value, or remove the column if it is no sample."
    if re.fullmatch(r"-?[\d.,' \xa0\u202f]+", cell):
        advice = PLAIN_NUMBERS
    return InputError(
        f"{path}, line {body[row].number}: {cell[:40]!r} is not a number "
        f"(row {features[row]!r}, column {sample!r}). {advice}"
    )
