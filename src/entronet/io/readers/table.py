"""A plain table of one or many samples: text, a workbook or Parquet."""

import io
import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, counted
from entronet.core.files import stem
from entronet.io.readers.bulk import read_in_bulk
from entronet.io.readers.choices import Choices
from entronet.io.readers.columns import is_word
from entronet.io.readers.header import has_no_header
from entronet.io.readers.matrix import read_matrix
from entronet.io.readers.measures import STRANDS
from entronet.io.readers.text import Line, cells, find_separator, lines_of, text_of
from entronet.io.readers.workbook import WORKBOOKS, workbook_text

SUMMARY_ROWS = {
    *("N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"),
    *("no_feature", "ambiguous", "too_low_aQual", "not_aligned", "alignment_not_unique"),
}
"""STAR's and those of old versions of HTSeq, whose newer ones start with two underscores."""


def read_table(data: bytes, path: Path, choices: Choices) -> Dataset:
    """Without the rows in which HTSeq and STAR count unassigned reads."""
    if data.startswith(WORKBOOKS):
        data = workbook_text(data, path, choices.worksheet).encode()
    elif data.startswith((b"PAR1", b"ARROW1")):
        data = _arrow_as_text(data, path)
    if header := _missing_header(data, path):
        dataset = read_in_bulk(
            f"{header}\n".encode() + data.removeprefix(b"\xef\xbb\xbf"), path, choices
        )
    else:
        dataset = read_in_bulk(data, path, choices)
    if not dataset:
        lines = lines_of(text_of(data, path), path)
        dataset = read_matrix([Line(0, header), *lines] if header else lines, path, choices)
    summary = np.array([name in SUMMARY_ROWS or name[:2] == "__" for name in dataset.features])
    if summary.any():
        action = f"Dropped {counted(summary.sum(), 'row')} of reads that belong to no gene."
        dataset = dataset.keeping(np.flatnonzero(~summary), action)
    return dataset


def _missing_header(data: bytes, path: Path) -> str:
    """For the tables of one sample that STAR and HTSeq write. Empty for others."""
    start = text_of(data[:2000], path)
    if not start.strip('\n\t;, "\xa0') or (len(data) > 2000 and start.count("\n") < 5):
        return ""
    lines = lines_of(start, path)
    separator = find_separator(lines)
    first = cells(lines[0].text.rstrip(separator), separator)
    if first[0] == "N_unmapped" and len(first) == 4:
        return separator.join(["gene", *STRANDS])
    if len(first) > 1 and has_no_header(lines, separator) and not first[0].startswith("#"):
        attributes = first[1:-1]  # HTSeq's, of which a gene's name may be empty
        if all(not cell or is_word(cell) for cell in attributes) and len(attributes) < 4:
            names = ["name", "attribute", "attribute"][: len(attributes)]
            return separator.join(["gene", *names, f'"{stem(path.name)}"'])
    return ""


def _arrow_as_text(data: bytes, path: Path) -> bytes:
    """Parquet or Feather, with pandas' index first. Numbers keep every digit."""
    from pyarrow import feather, parquet

    try:
        table = (parquet if data.startswith(b"PAR1") else feather).read_table(pa.BufferReader(data))
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        first = [name for name in index if isinstance(name, str)]
        table = table.select([*first, *(name for name in table.column_names if name not in first)])
        names = [re.sub(r"^__index_level_\d+__$", "gene", name) for name in table.column_names]
        text = io.BytesIO()
        pyarrow.csv.write_csv(
            table.rename_columns(names), text, pyarrow.csv.WriteOptions(delimiter="\t")
        )
    except (pa.ArrowException, OSError, KeyError) as error:
        raise InputError(f"{path} cannot be read as a table of Arrow's: {error}") from None
    return text.getvalue()
