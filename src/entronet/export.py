"""Write matrices and networks as tab-separated text."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xopen import xopen

from entronet.dataset import Dataset
from entronet.files import atomic
from entronet.networks import Network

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


def write_network(network: Network, path: Path) -> None:
    """One edge a line."""
    genes = _texts(network.genes)
    columns = (network.source, network.target, network.mi, network.q)

    def rows() -> Iterator[list[pa.Array]]:
        for first in range(0, len(network.mi), BATCH_CELLS):
            source, target, mi, q = (pa.array(c[first : first + BATCH_CELLS]) for c in columns)
            yield [genes.take(source), genes.take(target), mi, q]

    _write(path, ["source", "target", "mi", "q"], rows())


def as_cell(name: str) -> str:
    """A name as a cell that no spreadsheet runs as a formula and no reader splits."""
    if name.startswith(("=", "+", "-", "@")):
        name = "'" + name
    return '"' + name.replace('"', '""') + '"' if '"' in name or "\t" in name else name


def _texts(names: list[str]) -> pa.Array:
    return pa.array(map(as_cell, names), pa.string())


def _write(path: Path, header: list[str], batches: Iterable[list[pa.Array]]) -> None:
    with atomic(path) as temporary, xopen(temporary, "wb", compresslevel=1, threads=0) as file:
        file.write(("\t".join(map(as_cell, header)) + "\n").encode())
        for columns in batches:
            cells = [column.cast(pa.string()).fill_null("NA") for column in columns]
            lines = pc.binary_join_element_wise(*cells, "\t")
            text = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")
            file.write(text[0].as_buffer())
            file.write(b"\n")
