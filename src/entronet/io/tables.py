"""Write matrices and networks as tab-separated text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from xopen import xopen

from entronet.core.arrays import columns
from entronet.core.dataset import Dataset
from entronet.core.files import atomic

BATCH_CELLS = 2**20


def write_expression(dataset: Dataset, path: Path) -> None:
    """Genes in rows, with as many digits as reading the values back needs."""
    step = BATCH_CELLS // len(dataset.samples)
    genes = _texts(dataset.features)

    def rows() -> Iterator[list[pa.Array]]:
        for first in range(0, len(genes), step):
            by_sample = np.ascontiguousarray(dataset.values[first : first + step].T)
            yield [genes[first : first + step], *(pa.array(v, from_pandas=True) for v in by_sample)]

    _write(path, ["gene", *dataset.samples], rows())


def write_pairs(pairs: Any, path: Path) -> None:
    """One pair a line, from a record whose first two arrays number its `genes`."""
    genes, table = _texts(pairs.genes), columns(pairs)

    def rows() -> Iterator[list[pa.Array]]:
        for first in range(0, len(pairs.target), BATCH_CELLS):
            source, target, *rest = (
                pa.array(c[first : first + BATCH_CELLS]) for c in table.values()
            )
            yield [genes.take(source), genes.take(target), *rest]

    _write(path, list(table), rows())


def write_genes(genes: list[str], table: Mapping[str, NDArray[Any]], path: Path) -> None:
    """One gene a line."""
    _write(path, ["gene", *table], [[_texts(genes), *map(pa.array, table.values())]])


def as_cell(name: str) -> str:
    """A name as a cell that no spreadsheet runs as a formula and no reader splits."""
    if name.startswith(("=", "+", "-", "@")):
        name = "'" + name
    return '"' + name.replace('"', '""') + '"' if '"' in name or "\t" in name else name


def joined(parts: Sequence[pa.Array | str], separator: str) -> pa.Buffer:
    """A line of text for each row of the columns among `parts`."""
    cells = [p if isinstance(p, str) else p.cast(pa.string()).fill_null("NA") for p in parts]
    lines = pa.concat_arrays([pc.binary_join_element_wise(*cells, separator), pa.array([""])])
    return pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer()


def _texts(names: list[str]) -> pa.Array:
    return pa.array(map(as_cell, names), pa.string())


def _write(path: Path, header: list[str], batches: Iterable[list[pa.Array]]) -> None:
    with atomic(path) as temporary, xopen(temporary, "wb", compresslevel=1, threads=0) as file:
        file.write(("\t".join(map(as_cell, header)) + "\n").encode())
        for batch in batches:
            file.write(joined(batch, "\t"))
