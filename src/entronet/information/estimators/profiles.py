"""Reduce tables to what an estimator needs: how many cells hold each count."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entronet.core.arrays import LANES, Floats, Integers
from entronet.information.kernels.compile import inline, kernel
from entronet.information.kernels.vectors import at_least, load, lowest_bit, repeat, store

LARGEST_COUNT = 1e15
WIDTH = 16
WAYS = 4
"""Tallies of each count. With one, every empty cell would wait for the one before to be added."""
SMALL = 256
"""Cells. Larger tables of a kernel that are mostly empty first lose their empty cells."""


@dataclass(slots=True)
class Profiles:
    """The occupied cells of some tables of one size."""

    size: float  # K, which includes the empty cells
    counts: Floats  # a count ...
    cells: Floats  # ... and the number of cells that hold it
    starts: Integers  # profile i has the entries from starts[i] to starts[i + 1]
    totals: Floats  # n
    squares: Floats  # the sum of the squared counts
    occupied: Floats  # m
    of_table: Integers  # each table's profile
    whole: bool  # whether all counts are whole numbers
    valid: bool  # whether all are from 0 to LARGEST_COUNT, and no table is empty


def are_of_kernel(tables: NDArray[Any]) -> bool:
    """Whether tables are laid out as the counting kernels give them."""
    return bool(
        tables.dtype == np.uint16 and tables.shape[-1] == LANES and tables.flags.c_contiguous
    )


def profile(tables: NDArray[Any], size: float | None = None, *, merge: bool = True) -> Profiles:
    """The profiles of `tables[batch, cell, lane]`. With `merge`, equal ones are kept once."""
    size, room = size or tables.shape[1], tables.size // tables.shape[1]
    is_large = are_of_kernel(tables) and tables.shape[1] > SMALL
    if is_large and 4 * np.count_nonzero(tables[0, :, 0]) < tables.shape[1]:
        tables = _occupied(tables)
    (counts, cells), sums = np.empty((2, tables.size + 1)), np.empty((3, room))
    starts, of_table = np.empty(room + 1, np.intp), np.empty(room, np.intp)
    found, whole, valid = _profile(tables, merge, counts, cells, starts, sums, of_table)
    stop = starts[found]
    return Profiles(
        float(size),
        counts[:stop],
        cells[:stop],
        starts[: found + 1],
        sums[0, :found],
        sums[1, :found],
        sums[2, :found],
        of_table,
        whole,
        valid,
    )


@kernel
def _occupied(tables: Integers) -> Integers:
    """`tables[batch, cell, lane]` with only as many cells as the fullest table occupies."""
    batches, size, _ = tables.shape
    result, filled = np.empty((size, batches, LANES), np.uint16), np.empty(LANES, np.intp)
    most = 0
    for batch in range(batches):
        filled[:] = 0
        for cell in range(size):
            bits = at_least(load(tables, (batch, cell, 0), LANES), np.uint16(1))
            while bits:
                lane = lowest_bit(bits)
                if filled[lane] == most:
                    result[most], most = 0, most + 1
                result[filled[lane], batch, lane] = tables[batch, cell, lane]
                filled[lane] += 1
                bits &= bits - np.uint64(1)
    result[most:1] = 0
    return np.ascontiguousarray(result[: max(most, 1)].transpose(1, 0, 2))


@inline
def _range(table: NDArray[Any], limit: int) -> tuple[int, int, bool]:
    """The lowest and highest count, and whether all are whole numbers from 0 to below `limit`."""
    low, top, whole = np.int32(limit), np.int32(0), True
    for cell in range(len(table)):
        small = np.int32(table[cell])
        low, top = min(low, small), max(top, small)
        whole &= small == table[cell]
    return int(low), int(top), bool(whole and low >= 0 and top < limit)


@inline
def _tally(table: NDArray[Any], low: int, top: int, ways: Integers, tally: Integers) -> None:
    """Count the cells that hold each count from `low` to `top`. `ways` is left as zeros."""
    even = len(table) - len(table) % WAYS
    for cell in range(0, even, WAYS):
        for way in range(WAYS):
            ways[way, np.uintp(table[np.uintp(cell + way)])] += 1
    for cell in range(even, len(table)):
        ways[0, np.uintp(table[cell])] += 1
    for count in range(low, top + 1, WIDTH):
        total = nothing = repeat(np.uint32(0), WIDTH)
        for way in range(WAYS):
            total += load(ways, (way, count), WIDTH)
            store(ways, (way, count), nothing)
        store(tally, (count,), total)


@inline
def _equal(counts: Floats, cells: Floats, one: int, other: int, length: int) -> bool:
    at = 0
    while (
        at < length
        and counts[one + at] == counts[other + at]
        and cells[one + at] == cells[other + at]
    ):
        at += 1
    return at == length


@kernel
def _profile(
    tables: NDArray[Any],
    merge: bool,
    counts: Floats,
    cells: Floats,
    starts: Integers,
    sums: Floats,
    of_table: Integers,
) -> tuple[int, bool, bool]:
    batches, size, lanes = tables.shape
    # Small whole counts are tallied. Each other one gets an entry of its own.
    limit = min(size, 2**16) + 64
    table, tally = np.empty(size, tables.dtype), np.empty(limit + WIDTH, np.uint32)
    ways = np.zeros((WAYS, limit + WIDTH), np.uint32)
    slots = np.full(1 << int(np.log2(len(of_table)) + 2), -1, np.int32)  # profiles by their hash
    found, stop, whole, valid = 0, 0, True, True
    starts[0] = 0
    for batch in range(batches):
        for lane in range(lanes):
            for cell in range(size):
                table[cell] = tables[batch, cell, lane]
            first, n, squares = stop, 0.0, 0.0
            low, top, all_small = _range(table, limit)
            if not all_small:
                for cell in range(size):
                    count = float(table[cell])
                    if not 0 <= count < limit or np.floor(count) != count:
                        counts[stop], cells[stop], table[cell] = count, 1, 0
                        stop, n, squares = stop + 1, n + count, squares + count * count
                        whole &= np.floor(count) == count
                        valid &= 0 <= count <= LARGEST_COUNT
                low, top, _ = _range(table, limit)
            _tally(table, low, top, ways, tally)

            occupied, mass, square, digest = stop - first, 0, 0, 0
            for small in range(max(low, 1), top + 1):
                holding: Any = np.intp(tally[np.uintp(small)])
                counts[np.uintp(stop)], cells[np.uintp(stop)] = small, holding
                stop += holding > 0
                occupied += holding
                mass += holding * small
                square += holding * small * small
                digest += occupied * occupied
            n, squares = n + mass, squares + square
            valid &= n > 0

            digest = (digest * 1021 + int(min(squares, 1e18))) * 0x2545F4914F6CDD1D
            slot = (digest >> 36) & (len(slots) - 1)
            twin = slots[slot] if merge else -1
            same = twin >= 0 and starts[twin + 1] - starts[twin] == stop - first
            if same and _equal(counts, cells, starts[twin], first, stop - first):
                stop = first
            else:
                sums[0, found], sums[1, found], sums[2, found] = n, squares, occupied
                slots[slot] = twin = found
                found += 1
                starts[found] = stop
            of_table[batch * lanes + lane] = twin
    return found, whole, valid
