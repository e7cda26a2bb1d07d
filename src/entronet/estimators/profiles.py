"""Reduce tables to what an estimator needs: how many cells hold each count."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entronet.arrays import Floats, Integers
from entronet.kernels.compile import kernel
from entronet.kernels.vectors import load, repeat, store

LARGEST_COUNT = 1e15
WIDTH = 16
WAYS = 4
"""Tallies of each count. With one, every empty cell would wait for the one before to be added."""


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


def profile(tables: NDArray[Any], size: float | None = None, *, merge: bool = True) -> Profiles:
    """The profiles of `tables[batch, cell, lane]`. With `merge`, equal ones are kept once."""
    room = tables.size // tables.shape[1]
    (counts, cells), sums = np.empty((2, tables.size + 1)), np.empty((3, room))
    starts, of_table = np.empty(room + 1, np.intp), np.empty(room, np.intp)
    found, whole, valid = _profile(tables, merge, counts, cells, starts, sums, of_table)
    stop = starts[found]
    return Profiles(
        float(size or tables.shape[1]),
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
    # Whole counts below the limit are tallied. Each other one gets an entry of its own.
    limit = min(max(256, tables.size // 32), 2**16)
    ways = np.zeros((WAYS, limit + WIDTH), np.uint32)
    tally, nothing = np.empty(limit + WIDTH, np.uint32), repeat(np.uint32(0), WIDTH)
    slots = np.full(1 << int(np.log2(len(of_table)) + 2), -1, np.int32)
    found, stop, whole, valid = 0, 0, True, True
    starts[0] = 0
    table = np.zeros(-(-size // WAYS) * WAYS, tables.dtype)
    for batch in range(batches):
        for lane in range(lanes):
            for cell in range(size):
                table[cell] = tables[batch, cell, lane]
            first, low, top, plain = stop, limit, 0, True
            for cell in range(size):
                small = np.int32(table[cell])
                low, top = min(low, small), max(top, small)
                plain &= small == table[cell]
            n = squares = occupied = 0.0
            if not plain or low < 0 or top >= limit:
                low, top = 0, 0
                for cell in range(size):
                    count = table[cell]
                    if not 0 <= count < limit or np.floor(count) != count:
                        counts[stop], cells[stop], table[cell] = count, 1, 0
                        stop += 1
                        n, squares, occupied = n + count, squares + float(count) ** 2, occupied + 1
                        whole &= np.floor(count) == count
                        valid &= 0 <= count <= LARGEST_COUNT
                    top = max(top, np.intp(table[cell]))
            for cell in range(0, len(table), WAYS):
                for way in range(WAYS):
                    ways[way, np.uintp(table[cell + way])] += 1
            for small in range(low, top + 1, WIDTH):
                total = nothing
                for way in range(WAYS):
                    total += load(ways, (way, small), WIDTH)
                    store(ways, (way, small), nothing)
                store(tally, (small,), total)
            held = mass = square = digest = 0
            for small in range(max(low, 1), top + 1):
                holding = np.intp(tally[np.uintp(small)])
                counts[np.uintp(stop)], cells[np.uintp(stop)] = small, holding
                stop += holding > 0
                held += holding
                mass += holding * small
                square += holding * small * small
                digest += held * held
            n, squares, occupied = n + mass, squares + square, occupied + held
            valid &= n > 0

            slot = ((digest * 1021 + square) * 0x2545F4914F6CDD1D >> 36) & (len(slots) - 1)
            twin, entry = slots[slot] if merge else -1, first
            same = twin >= 0 and starts[twin + 1] - starts[twin] == stop - first
            while same and entry < stop:
                other = starts[twin] + entry - first
                same = counts[other] == counts[entry] and cells[other] == cells[entry]
                entry += 1
            if same:
                stop = first
            else:
                sums[0, found], sums[1, found], sums[2, found] = n, squares, occupied
                slots[slot] = twin = found
                found += 1
                starts[found] = stop
            of_table[batch * lanes + lane] = twin
    return found, whole, valid
