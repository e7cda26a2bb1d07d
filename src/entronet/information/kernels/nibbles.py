"""Count tables with counters of a few bits.

Bit sets cost bins squared. Here the bits run across bins instead: a byte marks which of four bins a
sample is in, with two bits for each, and adding up the bytes of the samples in one bin of X gives
four cells of a table. That costs bins, not bins squared, and a missing value simply adds nothing.

Before a counter can overflow it is emptied into a wider one: two bits into a nibble after 3
samples, that into a byte after 15, and that into the cell after 255.
"""

from typing import Any

import numpy as np

from entronet.core.arrays import LANES, Codes, Integers, Tables
from entronet.information.kernels.compile import inline, kernel
from entronet.information.kernels.vectors import aligned, convert, load, repeat, store

TWO_BITS, NIBBLE, BYTE = 3, 15, 255


@kernel
def samples_by_bin(codes: Codes, bins: int) -> tuple[Integers, Integers]:
    """Each gene's samples in the order of their bins, and where each bin starts among them.

    The missing ones are a last bin. Each bin is filled up to a multiple of three with the sample
    after the last, which has no marks.
    """
    genes, samples = codes.shape
    order = np.full((genes, samples + TWO_BITS * (bins + 1)), samples * LANES, np.uint32)
    starts = np.zeros((genes, bins + 2), np.intp)
    for gene in range(genes):
        ends = starts[gene]
        for code in codes[gene]:
            ends[min(code, bins) + 1] += 1
        for x in range(bins + 1):
            ends[x + 1] += ends[x] + -ends[x + 1] % TWO_BITS
        places = ends.copy()
        for sample in range(samples):
            x = min(codes[gene, sample], bins)
            order[gene, places[x]] = sample * LANES
            places[x] += 1
    return order, starts


@inline
def _three(marks: Codes, order: Integers, gene: int, at: int) -> Any:
    total = load(marks, (order[gene, np.uintp(at)],), LANES)
    total += load(marks, (order[gene, np.uintp(at + 1)],), LANES)
    return total + load(marks, (order[gene, np.uintp(at + 2)],), LANES)


@inline
def _four_cells(marks: Codes, order: Integers, gene: int, at: int, stop: int) -> Any:
    """The sums of the four marks over the samples from `at` to `stop`.

    Of two counters that share a wider one, only the upper is taken out each time. The lower is what
    that leaves of their sum, which may wrap round meanwhile.
    """
    nothing = repeat(np.uint8(0), LANES)
    first = second = third = fourth = convert(nothing, np.uint16)
    while at < stop:
        a = b = c = d = nothing
        full = min(stop, at + BYTE)
        while at < full:
            every = odd = nothing
            if at + NIBBLE <= full:  # a constant bound, which LLVM unrolls
                for step in range(0, NIBBLE, TWO_BITS):
                    three = _three(marks, order, gene, at + step)
                    every, odd = every + three, odd + (three >> 2 & 0x33)
                at += NIBBLE
            else:
                while at < full:
                    three = _three(marks, order, gene, at)
                    every, odd, at = every + three, odd + (three >> 2 & 0x33), at + TWO_BITS
            even = every - (odd << 2)
            a, b, c, d = a + even, b + odd, c + (even >> 4), d + (odd >> 4)
        first += convert(a - (c << 4), np.uint16)
        second += convert(b - (d << 4), np.uint16)
        third += convert(c, np.uint16)
        fourth += convert(d, np.uint16)
    return first, second, third, fourth


@kernel
def count_pairs(order: Integers, starts: Integers, tiles: Codes, tables: Tables) -> None:
    """Count the genes of `samples_by_bin` against `tiles[tile, sample, lane]`."""
    genes, samples = len(order), tiles.shape[1]
    rows, columns = tables.shape[2:4]
    marks = aligned((samples + 1) * LANES)
    for tile in range(len(tiles)):
        codes = tiles[tile].reshape(-1)
        for y in range(0, columns, 4):
            for item in range(len(codes)):
                own = np.uint8(codes[item] - y)
                marks[item] = (own == 0) + 4 * (own == 1) + 16 * (own == 2) + 64 * (own == 3)
            for gene in range(genes):
                batch = tile * genes + gene
                for x in range(rows):
                    cells = _four_cells(marks, order, gene, starts[gene, x], starts[gene, x + 1])
                    for k in range(4):
                        if y + k < columns:
                            store(tables, (batch, 0, x, y + k, 0), cells[k])
