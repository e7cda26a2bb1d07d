"""The tables of many genes against many, by whichever way of counting is faster."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from entronet.core.arrays import LANES, MISSING, Codes, Floats, Information, Tables
from entronet.information.kernels import bitsets, nibbles
from entronet.information.kernels.vectors import empty_tables

MOST_BINS_FOR_BIT_SETS = 4
# Cells counted in one call: they should still be in the CPU's cache when they are estimated.
BATCH_CELLS = 2**19


class Columns:
    """Genes laid out in tiles, ready to be counted against other genes."""

    def __init__(self, codes: Codes, bins: int, *, bit_sets: bool = False) -> None:
        self.bins, self.bit_sets = bins, bit_sets
        by_gene = bitsets.bit_sets(codes, bins) if bit_sets else codes
        # The last tile is filled up with copies of the first genes.
        padded = np.resize(by_gene, (-(-len(codes) // LANES), LANES, *by_gene.shape[1:]))
        self.tiles = np.ascontiguousarray(np.moveaxis(padded, 1, -1))

    def tables(self, rows: Codes, row_bins: int, tiles: int | None = None) -> Iterator[Tables]:
        """Batches of tables against the first `tiles` tiles, ordered by tile and then by row.

        Each batch overwrites the one before.
        """
        step = max(1, BATCH_CELLS // (len(rows) * row_bins * self.bins * LANES))
        space = empty_tables(step * len(rows), 1, row_bins, self.bins)
        if self.bit_sets:
            count = partial(bitsets.count_pairs, bitsets.bit_sets(rows, row_bins))
        else:
            count = partial(nibbles.count_pairs, *nibbles.samples_by_bin(rows, row_bins))
        wanted = self.tiles[:tiles]
        for first in range(0, len(wanted), step):
            some = wanted[first : first + step]
            tables = space[: len(some) * len(rows)]
            count(some, tables)
            yield tables

    def estimate(self, rows: Codes, information: Information, tiles: int | None = None) -> Floats:
        """The information of each row with each gene of the first `tiles` tiles."""
        result, done = np.empty((len(rows), len(self.tiles[:tiles]), LANES), np.float32), 0
        for tables in self.tables(rows, self.bins, tiles):
            by_tile = information(tables).reshape(-1, len(rows), LANES)
            result[:, done : done + len(by_tile)] = by_tile.swapaxes(0, 1)
            done += len(by_tile)
        return result.reshape(len(rows), -1)


def suits_bit_sets(codes: Codes, bins: int) -> bool:
    """Whether pairs of these genes are best counted with bit sets."""
    return bins <= MOST_BINS_FOR_BIT_SETS and bool(codes.max() != MISSING)
