"""Count the tables of triplets in many samples, with vectors that run along the samples.

`bitsets.count_triplets` first lays 32 triplets side by side. From a few hundred samples on that
takes longer than the counting, and no longer fits the CPU's cache. Here the bit sets are read where
they lie.

A stratum of Z has few of the bits in each word. So its words are *folded*: each is rotated until
its bits fall between those of the words before, and the cells are counted once for them all. X and
Y have three bins, so a row of a table is three 16-bit fields of one number.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from entronet.core.arrays import LANES, Bits, Codes, Integers, Tables
from entronet.information.kernels import bitsets
from entronet.information.kernels.compile import inline, kernel
from entronet.information.kernels.vectors import (
    aligned,
    convert,
    empty_tables,
    lane_sum,
    load,
    popcount,
    repeat,
    rotated,
    store,
)

BINS = 3
WORDS = 8
"""Of 64 samples each, in a vector."""
MANY_SAMPLES = 700
"""From about here on this way of counting is the faster."""


class Folds(NamedTuple):
    """How to fold the samples of each [gene, stratum]."""

    turns: Integers  # [.., word]: the bits by which it is rotated
    masks: Bits  # [.., word]: the stratum's samples, once rotated
    stops: Integers  # [.., vector]: if a fold starts here, the vector after its last


def triplet_counter(
    ends: Codes, bins: int, given: Codes, strata: int
) -> Callable[[Integers, Integers, Integers], Tables]:
    """A function of the genes X, Y and Z, by whichever way of counting is faster."""
    sets = bitsets.bit_sets(ends, bins), bitsets.bit_sets(given, strata)
    if bins != BINS or ends.shape[1] < MANY_SAMPLES:
        return partial(bitsets.count_triplets, *sets)
    # A bin is two bits, which the last bin has both of, and a missing value neither.
    planes = sets[0][:, :2] | sets[0][:, 2:]
    return partial(_count, _in_vectors(planes), _folds(_in_vectors(sets[1])))


def _in_vectors(sets: Bits) -> Bits:
    """Filled up with zeros, so that each set starts a cache line."""
    genes, bins, words = sets.shape
    size = genes * bins * (words + -words % WORDS)
    space = np.zeros(size + WORDS, np.uint64)
    result = space[-space.ctypes.data % 64 // 8 :][:size].reshape(genes, bins, -1)
    result[..., :words] = sets
    return result


@kernel
def _folds(masks: Bits) -> Folds:
    """Rotates `masks` in place. A new fold starts where a word finds no room."""
    genes, strata, words = masks.shape
    turns = np.zeros((genes, strata, words), np.uint8)
    stops = np.zeros((genes, strata, words // WORDS), np.uint8)
    taken = np.empty(WORDS, np.uint64)
    for gene in range(genes):
        for stratum in range(strata):
            own, turn = masks[gene, stratum], turns[gene, stratum]
            start, taken[:] = 0, 0
            for vector in range(words // WORDS):
                first = vector * WORDS
                for lane in range(WORDS):
                    turn[first + lane] = _room(own[first + lane], taken[lane])
                    if turn[first + lane] == 64:
                        start, taken[:], turn[first : first + WORDS] = vector, 0, 0
                        break
                placed = rotated(load(own, (first,), WORDS), load(turn, (first,), WORDS))
                store(own, (first,), placed)
                store(taken, (0,), load(taken, (0,), WORDS) | placed)
                stops[gene, stratum, start] = vector + 1
    return Folds(turns, masks, stops)


@inline
def _room(word: Any, taken: Any) -> int:
    """The least rotation that puts no bit of a word on a taken one, or 64 if there is none."""
    for turn in range(64):
        if not word & taken:
            return turn
        word = word << np.uint64(1) | word >> np.uint64(63)
    return 64


@inline
def _folded(planes: Bits, gene: Any, folds: Folds, z: Any, stratum: int, start: Any) -> Any:
    """Both of a gene's bits for the samples of one fold."""
    low = high = repeat(np.uint64(0), WORDS)
    for vector in range(start, folds.stops[z, stratum, start]):
        word = np.uintp(vector * WORDS)
        turn = load(folds.turns, (z, stratum, word), WORDS)
        mask = load(folds.masks, (z, stratum, word), WORDS)
        low = low | rotated(load(planes, (gene, 0, word), WORDS), turn) & mask
        high = high | rotated(load(planes, (gene, 1, word), WORDS), turn) & mask
    return low, high


@inline
def _row(x: Any, low: Any, high: Any) -> Any:
    """How many of these samples have Y's low bit, its high bit, and both."""
    return popcount(x & low) + (popcount(x & high) << 16) + (popcount(x & low & high) << 32)


@kernel
def _count(planes: Bits, folds: Folds, xs: Integers, ys: Integers, zs: Integers) -> Tables:
    """While Y and Z stay the same, Y is folded once."""
    _, strata, vectors = folds.stops.shape
    tables = empty_tables(-(-len(xs) // LANES), strata, BINS, BINS)
    rows = np.zeros((strata, BINS, WORDS), np.uint64)
    of_y = aligned(strata * vectors * 2 * 64).view(np.uint64).reshape(-1, 2, WORDS)
    nothing = repeat(np.uint64(0), WORDS)
    for item in range(len(tables) * LANES):
        lane = np.uintp(item % WORDS)
        if item < len(xs):
            x, y, z = np.uintp(xs[item]), np.uintp(ys[item]), np.uintp(zs[item])
            is_new, fold = item == 0 or ys[item] != ys[item - 1] or zs[item] != zs[item - 1], 0
            for stratum in range(strata):
                a = b = c = nothing
                start = np.uint8(0)
                while start < vectors:
                    if is_new:
                        low, high = _folded(planes, y, folds, z, stratum, start)
                        store(of_y, (fold, 0, 0), low)
                        store(of_y, (fold, 1, 0), high)
                    bits = load(of_y, (fold, 0, 0), WORDS), load(of_y, (fold, 1, 0), WORDS)
                    low, high = _folded(planes, x, folds, z, stratum, start)
                    a, b, c = (
                        a + _row(low, *bits),
                        b + _row(high, *bits),
                        c + _row(low & high, *bits),
                    )
                    start, fold = folds.stops[z, stratum, start], fold + 1
                rows[stratum, 0, lane], rows[stratum, 1, lane] = lane_sum(a - c), lane_sum(b - c)
                rows[stratum, 2, lane] = lane_sum(c)
        if lane == WORDS - 1:
            batch, first = item // LANES, item % LANES - (WORDS - 1)
            for stratum in range(strata):
                for row in range(BINS):
                    fields = load(rows, (stratum, row, 0), WORDS)
                    both = fields >> 32
                    for column, cells in enumerate((fields - both, (fields >> 16) - both, both)):
                        store(
                            tables, (batch, stratum, row, column, first), convert(cells, np.uint16)
                        )
    return tables
