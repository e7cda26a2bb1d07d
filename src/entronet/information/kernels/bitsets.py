"""Count tables with bit sets.

Each bin of each gene is a bit set over the samples, and a cell of a joint table is the population
count of an AND. The innermost dimension runs across genes, so one instruction serves many tables.
"""

import numpy as np

from entronet.core.arrays import LANES, Bits, Codes, Integers, Tables
from entronet.information.kernels.compile import kernel
from entronet.information.kernels.vectors import (
    aligned,
    convert,
    empty_tables,
    load,
    popcount,
    repeat,
    store,
)

# Half a tile of 64-bit sums fits the registers of AVX2.
HALF = LANES // 2


def bit_sets(codes: Codes, bins: int) -> Bits:
    """[gene, bin, word], with a bit for each sample. A missing value is in no bin."""
    genes, samples = codes.shape
    packed = np.zeros((genes, bins, -(-samples // 64) * 8), np.uint8)
    for level in range(bins):
        packed[:, level, : -(-samples // 8)] = np.packbits(codes == level, axis=1)
    return packed.view(np.uint64)


@kernel
def count_pairs(rows: Bits, tiles: Bits, tables: Tables) -> None:
    """Count genes `rows[gene, bin, word]` against `tiles[tile, bin, word, lane]`.

    No value may be missing: the last row and column are what the margins leave.
    """
    genes, bins, words = rows.shape
    last = bins - 1
    margin = np.empty((bins, HALF), np.uint16)
    row_margins = np.empty((genes, bins), np.uint16)
    for gene in range(genes):
        for x in range(bins):
            total = repeat(np.uint64(0), 1)
            for word in range(words):
                total += popcount(load(rows, (gene, x, word), 1))
            store(row_margins, (gene, x), convert(total, np.uint16))
    for tile in range(len(tiles)):
        for lane in range(0, LANES, HALF):
            for y in range(bins):
                count = repeat(np.uint64(0), HALF)
                for word in range(words):
                    count += popcount(load(tiles, (tile, y, word, lane), HALF))
                store(margin, (y, 0), convert(count, np.uint16))
            for gene in range(genes):
                batch = tile * genes + gene
                for x in range(last):
                    rest = repeat(row_margins[gene, x], HALF)
                    for y in range(last):
                        count = repeat(np.uint64(0), HALF)
                        for word in range(words):
                            column = load(tiles, (tile, y, word, lane), HALF)
                            count += popcount(column & rows[gene, x, word])
                        store(tables, (batch, 0, x, y, lane), convert(count, np.uint16))
                        rest -= convert(count, np.uint16)
                    store(tables, (batch, 0, x, last, lane), rest)
                for y in range(bins):
                    rest = load(margin, (y, 0), HALF)
                    for x in range(last):
                        rest -= load(tables, (batch, 0, x, y, lane), HALF)
                    store(tables, (batch, 0, last, y, lane), rest)


@kernel
def _gather(sets: Bits, genes: Integers, tile: Bits) -> None:
    """Four genes at a time, which spares three quarters of the loop's own work."""
    size, last = sets[0].size, len(genes) - 1
    for lane in range(0, len(genes), 4):
        a, b = genes[lane], genes[min(lane + 1, last)]
        c, d = genes[min(lane + 2, last)], genes[min(lane + 3, last)]
        for at in range(size):
            store(tile, (0, 0, at * HALF + lane), load(sets, (a, 0, at), 1))
            store(tile, (0, 0, at * HALF + lane + 1), load(sets, (b, 0, at), 1))
            store(tile, (0, 0, at * HALF + lane + 2), load(sets, (c, 0, at), 1))
            store(tile, (0, 0, at * HALF + lane + 3), load(sets, (d, 0, at), 1))


@kernel
def count_triplets(ends: Bits, given: Bits, xs: Integers, ys: Integers, zs: Integers) -> Tables:
    """The tables of any triplets: X and Y from the bit sets `ends`, Z from `given`."""
    _, bins, words = ends.shape
    strata = given.shape[1]
    tables = empty_tables(-(-len(xs) // LANES), strata, bins, bins)
    space = aligned((2 * bins + strata + 1) * words * HALF * 8)
    tiles = space.view(np.uint64).reshape(-1, words, HALF)
    both, x_tile, y_tile, z_tile = tiles[0], tiles[1:], tiles[1 + bins :], tiles[1 + 2 * bins :]
    for first in range(0, len(tables) * LANES, HALF):
        _gather(ends, xs[first : first + HALF], x_tile)
        _gather(ends, ys[first : first + HALF], y_tile)
        _gather(given, zs[first : first + HALF], z_tile)
        for x in range(bins):
            for y in range(bins):
                for word in range(words):
                    pair = load(x_tile, (x, word, 0), HALF) & load(y_tile, (y, word, 0), HALF)
                    store(both, (word, 0), pair)
                for z in range(strata):
                    count = repeat(np.uint64(0), HALF)
                    for word in range(words):
                        pair = load(both, (word, 0), HALF)
                        count += popcount(pair & load(z_tile, (z, word, 0), HALF))
                    store(
                        tables, (first // LANES, z, x, y, first % LANES), convert(count, np.uint16)
                    )
    return tables
