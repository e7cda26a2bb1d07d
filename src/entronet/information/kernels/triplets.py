"""Count the tables of triplets in many samples, with vectors that run along the samples.

`bitsets.count_triplets` first lays 32 triplets side by side. From a few hundred samples on that
takes longer than the counting, and no longer fits the CPU's cache. Here the bit sets are read where
they lie. X and Y have three bins, so a row of a table is three 16-bit fields of one number.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from entronet.core.arrays import LANES, MISSING, Bits, Codes, Integers, Mask, Tables
from entronet.information.kernels import bitsets
from entronet.information.kernels.compile import inline, kernel
from entronet.information.kernels.vectors import (
    convert,
    empty_tables,
    lane_sum,
    load,
    popcount,
    repeat,
    store,
)

BINS, WORDS = 3, 8
MANY_SAMPLES = 700
"""From about here on this way of counting is the faster."""


def triplet_counter(
    ends: Codes, bins: int, given: Codes, strata: int
) -> Callable[[Integers, Integers, Integers], Tables]:
    """A function of the genes X, Y and Z, by whichever way of counting is faster."""
    sets = bitsets.bit_sets(ends, bins), bitsets.bit_sets(given, strata)
    if bins != BINS or ends.shape[1] < MANY_SAMPLES:
        return partial(bitsets.count_triplets, *sets)
    complete = ends.max(axis=1) != MISSING
    return partial(_count, _in_vectors(sets[0]), _in_vectors(sets[1]), complete)


def _in_vectors(sets: Bits) -> Bits:
    """Filled up with zeros, so that each set starts a cache line."""
    genes, bins, words = sets.shape
    size = genes * bins * (words + -words % WORDS)
    space = np.zeros(size + WORDS, np.uint64)
    result = space[-space.ctypes.data % 64 // 8 :][:size].reshape(genes, bins, -1)
    result[..., :words] = sets
    return result


@inline
def _add(sums: Any, row: Any, ends: Bits, y: int, word: int) -> Any:
    return (
        sums[0] + popcount(row & load(ends, (y, 0, word), WORDS)),
        sums[1] + popcount(row & load(ends, (y, 1, word), WORDS)),
        sums[2] + popcount(row & load(ends, (y, 2, word), WORDS)),
    )


@inline
def _packed(sums: Any) -> Any:
    return lane_sum(sums[0] + (sums[1] << 16) + (sums[2] << 32))


@kernel
def _count(
    ends: Bits, given: Bits, complete: Mask, xs: Integers, ys: Integers, zs: Integers
) -> Tables:
    """While Y and Z stay the same, their margin gives the last row of an X that misses no value."""
    _, strata, words = given.shape
    tables = empty_tables(-(-len(xs) // LANES), strata, BINS, BINS)
    rows, margins = np.zeros((strata, BINS, WORDS), np.uint64), np.empty(strata, np.uint64)
    nothing = repeat(np.uint64(0), WORDS)
    for item in range(len(tables) * LANES):
        lane = np.uintp(item % WORDS)
        if item < len(xs):
            x, y, z = xs[item], ys[item], zs[item]
            is_same = item > 0 and y == ys[item - 1] and z == zs[item - 1]
            is_known = is_same and complete[x] and complete[xs[item - 1]]
            for stratum in range(strata):
                a = b = c = nothing, nothing, nothing
                for vector in range(words // WORDS):
                    word = vector * WORDS
                    inside = load(given, (z, stratum, word), WORDS)
                    a = _add(a, load(ends, (x, 0, word), WORDS) & inside, ends, y, word)
                    b = _add(b, load(ends, (x, 1, word), WORDS) & inside, ends, y, word)
                    if not is_known:
                        c = _add(c, load(ends, (x, 2, word), WORDS) & inside, ends, y, word)
                first, second = _packed(a), _packed(b)
                if not is_known:
                    margins[stratum] = first + second + _packed(c)
                rows[stratum, 0, lane], rows[stratum, 1, lane] = first, second
                rows[stratum, 2, lane] = margins[stratum] - first - second
        if lane == WORDS - 1:
            for stratum in range(strata):
                for row in range(BINS):
                    for column in range(BINS):
                        cells = load(rows, (stratum, row, 0), WORDS) >> 16 * column
                        place = item // LANES, stratum, row, column, item % LANES - (WORDS - 1)
                        store(tables, place, convert(cells, np.uint16))
    return tables
