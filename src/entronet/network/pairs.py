"""Mutual information of every pair, a tile of genes at a time.

A tile's *block* has a row for each of its genes and a column for each source up to the tile's own
last gene, so a pair of two sources is computed once. Blocks are the same for any chunks or threads.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from entronet.core.arrays import LANES, Codes, Floats, Integers
from entronet.core.stage import Output, Parent, stage
from entronet.core.store import save, save_blocks
from entronet.core.threads import in_order
from entronet.information.estimators import load_information
from entronet.information.kernels import grid
from entronet.information.kernels.grid import Histogram
from entronet.network import costs
from entronet.network.discretize import Binned


class Pairs(NamedTuple):
    blocks: Iterator[Floats]
    histogram: Histogram  # fills as the blocks are taken


@stage(
    parents={"binned": Parent("discretize")},
    settings=["entropy.estimator"],
    outputs={
        "blocks": Output("{chunk}-of-{chunks}.f32", save_blocks),
        "histogram": Output("{chunk}-of-{chunks}.npz", partial(save, compress=True)),
    },
    cost=costs.of_pairs,
    chunked=True,
)
def pairs(binned: Binned, estimator: str, chunk: int, chunks: int, threads: int) -> Pairs:
    """The blocks of one chunk, which are computed as they are taken."""
    from entronet.information.kernels.histogram import tally

    tiles, classes = chunk_tiles(binned, chunk, chunks), int(binned.classes.max()) + 1
    counts = np.zeros((classes, classes, grid.STEPS), np.int64)

    def tallied() -> Iterator[Floats]:
        found = blocks(binned.codes, binned.bins, binned.sources, estimator, tiles, threads)
        for tile, block in zip(tiles, found, strict=True):
            tally(block, tile * LANES, binned.sources, binned.classes, counts)
            yield block

    return Pairs(tallied(), Histogram(counts))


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
    from entronet.information.kernels.tables import Columns, suits_bit_sets

    information = load_information(estimator)
    columns = Columns(codes[:sources], bins, bit_sets=suits_bit_sets(codes, bins))

    def block(tile: int) -> Floats:
        values = columns.estimate(codes[tile * LANES : (tile + 1) * LANES], information, tile + 1)
        return np.ascontiguousarray(values[:, :sources])

    return in_order(block, tiles, threads)
