"""Read a dataset's files."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from entronet.dataset import Dataset
from entronet.errors import InputError
from entronet.readers.matrix import read_matrix
from entronet.readers.platform import read_symbols
from entronet.readers.regulators import read_regulators
from entronet.readers.series import is_series_matrix, read_series_matrix
from entronet.readers.text import read_lines

File = str | PathLike[str]


def read(path: File, annotation: File | None = None, regulators: File | None = None) -> Dataset:
    """Read a GEO series matrix or a plain table. The content tells which, not the name.

    Parameters
    ----------
    path
        The expression values, with features in rows. It may be compressed.
    annotation
        A platform table that gives each feature's gene symbol.
    regulators
        A list with one regulator a line.

    Returns
    -------
    Dataset
        Its `expression` has the values as they are in the file, features by samples.
    """
    path = Path(path)
    lines = read_lines(path)
    if lines[0].text.startswith("^"):
        raise InputError(f"{path} is a SOFT file. Use the series' '_series_matrix.txt.gz' instead.")
    dataset = (read_series_matrix if is_series_matrix(lines) else read_matrix)(lines, path)
    if annotation is not None:
        symbols, column = read_symbols(Path(annotation), dataset.features)
        dataset = replace(dataset, symbols=symbols, about=dataset.about | {"symbols": column})
    if regulators is not None:
        dataset = replace(dataset, regulators=read_regulators(Path(regulators)))
    return dataset
