"""Recognise a table that has its samples in rows."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from entronet.core.arrays import Floats
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few
from entronet.genes.organisms import symbol_share
from entronet.io.readers.layout import NUMBERED_ROWS

SAMPLE_NAME = re.compile(
    r"(?i)(GSM|[SED]RR)\d+.*|(TCGA|GTEX|ACH)[-.].+|(sample|patient|cell|donor)\W?_?\d+"
    r"|.*(?-i:[ACGT]{12,18})([-._]\w+)*"
)
GENE_NAME = re.compile(
    r"(?i)ENS[A-Z]*[GT]\d{11}.*|.+_at|ILMN_\d+|ACTB|GAPDH|TP53|RPL\d\dA?|RPS\d\dA?"
    r"|Y[A-P][LR]\d{3}[WC]|AT[1-5]G\d{5}|FBgn\d{7}|WBGene\d{8}|\S+ \(\d+\)"
)
SAMPLE_HEADING = re.compile(
    r"(?i)(sample|patient|subject|cell|donor|barcode)s?\W?_?(id|name|barcode)?"
)


def check_orientation(dataset: Dataset, listed: Sequence[str], path: Path) -> None:
    """Refuse a table whose columns seem to be the genes. `listed` are genes that the user named."""
    if sign := _sign(dataset, listed):
        raise InputError(
            f"{path} looks transposed: {sign}. "
            "Add --transpose, or --no-transpose if its rows are the genes."
        )


def _sign(dataset: Dataset, listed: Sequence[str]) -> str:
    rows, columns = dataset.features[:: len(dataset.features) // 1000 + 1], dataset.samples

    def share(pattern: re.Pattern[str], names: Sequence[str]) -> float:
        return sum(bool(pattern.fullmatch(name)) for name in names) / len(names)

    if any(step["action"] == NUMBERED_ROWS for step in dataset.steps):
        return f"its rows have no names, and its columns are {a_few(columns)}"
    if share(SAMPLE_NAME, rows) > 0.5 > share(SAMPLE_NAME, columns):
        return f"its rows are {a_few(rows)}"
    if dataset.symbols or share(GENE_NAME, rows) or symbol_share(rows) > 0.5:
        return ""
    is_wide = len(columns) > len(dataset.features)
    if share(GENE_NAME, columns) * len(columns) >= 5 or (
        len(columns) >= 20 and symbol_share(columns) > 0.6
    ):
        return f"its columns are {a_few(columns)}"
    if len(set(listed) & set(columns)) > len(set(listed) & set(dataset.features)) + 1:
        return "the regulators or genes that you list name its columns"
    if is_wide and SAMPLE_HEADING.fullmatch(corner := dataset.about.get("corner", "")):
        return f"its first column is called {corner!r}"
    if len(columns) >= max(2 * len(dataset.features), 30) and _has_levels_by_column(dataset.values):
        return "its many columns differ in level as genes do, and its rows do not"
    return ""


def _has_levels_by_column(values: Floats) -> bool:
    """By the shares of the variance that the means of columns and of rows explain."""
    some = values[:: len(values) // 200 + 1, :: values.shape[1] // 1000 + 1]
    logs = np.arcsinh(np.nan_to_num(some, posinf=0, neginf=0))
    by_column, by_row = (logs.mean(axis=axis).var() for axis in (0, 1))
    return len(logs) >= 8 and bool(by_column > 0.6 * logs.var() and by_row < 0.1 * logs.var())
