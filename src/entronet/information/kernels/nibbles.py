"""Count tables with four-bit counters.

Bit sets cost bins squared. Here the bits run across bins instead: a byte marks which of two bins a
sample is in, one in each nibble, and adding up the bytes of the samples in one bin of X gives two
cells of a table. That costs bins, not bins squared, and a missing value simply adds nothing.
"""

import numpy as np

from entronet.core.arrays import LANES, Codes, Integers, Tables, margins
from entronet.information.kernels.compile import kernel
from entronet.information.kernels.vectors import aligned, convert, load, repeat, store

NIBBLE, BYTE = 15, 255


def samples_by_bin(codes: Codes, bins: int) -> tuple[Integers, Integers]:
    """Each gene's samples in the order of their bins, and where each bin starts among them."""
    order = np.argsort(codes, axis=1, kind="stable")
    sizes = margins(codes, bins)
    return order.astype(np.uint16), sizes.cumsum(axis=1) - sizes


@kernel
def count_pairs(order: Integers, starts: Integers, tiles: Codes, tables: Tables) -> None:
    """Count the genes of `samples_by_bin` against `tiles[tile, sample, lane]`."""
    genes, samples = order.shape
    columns = tables.shape[3]
    marks = aligned(samples * LANES)
    nothing = repeat(np.uint8(0), LANES)
    for tile in range(len(tiles)):
        codes = tiles[tile].reshape(-1)
        for y in range(0, columns, 2):
            even, odd = np.uint8(y), np.uint8(y + 1)
            for item in range(len(marks)):
                marks[item] = (codes[item] == even) + 16 * (codes[item] == odd)
            for gene in range(genes):
                for x in range(tables.shape[2]):
                    at, stop = starts[gene, x], starts[gene, x + 1]
                    evens = odds = convert(nothing, np.uint16)
                    # Nibbles are emptied into bytes, and bytes into cells, before they overflow.
                    while at < stop:
                        low = high = nothing
                        full = min(stop, at + BYTE)
                        while at < full:
                            both = nothing
                            if at + NIBBLE <= full:  # a constant bound, which LLVM unrolls
                                for step in range(NIBBLE):
                                    sample = order[gene, np.uintp(at + step)]
                                    both += load(marks, (sample * LANES,), LANES)
                            else:
                                for step in range(full - at):
                                    sample = order[gene, np.uintp(at + step)]
                                    both += load(marks, (sample * LANES,), LANES)
                            at += NIBBLE
                            low += both & NIBBLE
                            high += both >> 4
                        evens += convert(low, np.uint16)
                        odds += convert(high, np.uint16)
                    store(tables, (tile * genes + gene, 0, x, y, 0), evens)
                    if y + 1 < columns:
                        store(tables, (tile * genes + gene, 0, x, y + 1, 0), odds)
