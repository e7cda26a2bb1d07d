"""Mutual information of every pair, a tile of genes at a time.

A tile's *block* has a row for each of its genes and a column for each source up to the tile's own
last gene, so a pair of two sources is computed once. Blocks are the same for any chunks or threads.
"""

from collections.abc import Iterator

import numpy as np

from entronet.core.arrays import LANES, Codes, Floats, Integers
from entronet.core.threads import in_order
from entronet.information.estimators import load_information
from entronet.information.kernels import grid
from entronet.information.kernels.grid import Histogram
from entronet.information.kernels.histogram import tally
from entronet.information.kernels.tables import Columns, suits_bit_sets
from entronet.network.discretize import Binned


def block_shapes(genes: int, sources: int) -> Integers:
    """The rows and columns of each tile's block."""
    first = np.arange(0, genes, LANES)
    return np.stack([np.minimum(genes - first, LANES), np.minimum(first + LANES, sources)], axis=1)


def chunk_tiles(binned: Binned, chunk: int, chunks: int) -> range:
    """The tiles of one of `chunks` chunks that hold about as many pairs each."""
    sizes = block_shapes(len(binned.genes), binned.sources).prod(axis=1)
    middles = sizes.cumsum() - sizes / 2
    return range(*np.searchsorted(middles, np.array([chunk, chunk + 1]) / chunks * sizes.sum()))


def blocks(
    codes: Codes, bins: int, sources: int, estimator: str, tiles: range, threads: int
) -> Iterator[Floats]:
    """The blocks of some tiles, in order."""
    information = load_information(estimator)
    columns = Columns(codes[:sources], bins, bit_sets=suits_bit_sets(codes, bins))

    def block(tile: int) -> Floats:
        values = columns.estimate(codes[tile * LANES : (tile + 1) * LANES], information, tile + 1)
        return np.ascontiguousarray(values[:, :sources])

    return in_order(block, tiles, threads)


def tallied_blocks(
    binned: Binned, estimator: str, tiles: range, histogram: Histogram, threads: int
) -> Iterator[Floats]:
    """The blocks of some tiles, each added to `histogram` as it passes."""
    found = blocks(binned.codes, binned.bins, binned.sources, estimator, tiles, threads)
    for tile, block in zip(tiles, found, strict=True):
        tally(block, tile * LANES, binned.sources, binned.classes, histogram.counts)
        yield block


def empty_histogram(binned: Binned) -> Histogram:
    classes = int(binned.classes.max()) + 1
    return Histogram(np.zeros((classes, classes, grid.STEPS), np.int64))
