"""Reduce tables to what an estimator needs: how many cells hold each count."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entronet.arrays import Floats, Integers
from entronet.kernels.compile import inline, kernel

LARGEST_COUNT = 1e15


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
    entries, sums = np.empty((2, tables.size + 1)), np.empty((3, room))
    starts, of_table = np.empty(room + 1, np.intp), np.empty(room, np.intp)
    found, whole, valid = _profile(tables, merge, entries, starts, sums, of_table)
    stop = starts[found]
    return Profiles(
        float(size or tables.shape[1]),
        entries[0, :stop],
        entries[1, :stop],
        starts[: found + 1],
        sums[0, :found],
        sums[1, :found],
        sums[2, :found],
        of_table,
        whole,
        valid,
    )


@inline
def _same(entries: Floats, first: int, stop: int, tally: Integers) -> bool:
    same = True
    for entry in range(first, stop):
        same &= tally[np.uintp(entries[0, entry])] == entries[1, entry]
    return same


@kernel
def _profile(
    tables: NDArray[Any],
    merge: bool,
    entries: Floats,
    starts: Integers,
    sums: Floats,
    of_table: Integers,
) -> tuple[int, bool, bool]:
    batches, size, lanes = tables.shape
    # Whole counts below the limit are tallied. Each other one gets an entry of its own.
    limit = np.uintp(min(max(256, tables.size // 8), 2**16))
    tally, seen = np.zeros(limit, np.uint32), np.empty(min(size, 2**16) + 1, np.uint32)
    slots = np.full(1 << int(np.log2(len(of_table)) + 2), -1, np.int32)
    found, stop, whole, valid = 0, 0, True, True
    starts[0] = 0
    for batch in range(batches):
        for lane in range(lanes):
            first, distinct = stop, np.uintp(0)
            for cell in range(size):
                count = tables[batch, cell, lane]
                small = np.uintp(np.intp(count))
                if small < limit and np.intp(small) == count:
                    seen[distinct] = small
                    distinct += np.uintp(tally[small] == 0)
                    tally[small] += 1
                else:
                    entries[0, stop], entries[1, stop] = count, 1
                    stop += 1
                    whole &= np.floor(count) == count
                    valid &= 0 <= count <= LARGEST_COUNT
            can_merge, digest = merge and stop == first, 0
            for small in seen[:distinct]:
                entries[0, stop], entries[1, stop] = small, tally[small]
                stop += small > 0
                mixed = (np.intp(small) * 65_537 + np.intp(tally[small])) * 0x2545F4914F6CDD1D
                digest += mixed ^ (mixed >> 29)
            slot = (digest >> 20) & (len(slots) - 1)
            twin = slots[slot] if can_merge else -1
            if (
                twin >= 0
                and starts[twin + 1] - starts[twin] == stop - first
                and _same(entries, starts[twin], starts[twin + 1], tally)
            ):
                stop = first
            else:
                n = squares = occupied = 0.0
                for entry in range(first, stop):
                    n += entries[1, entry] * entries[0, entry]
                    squares += entries[1, entry] * entries[0, entry] ** 2
                    occupied += entries[1, entry]
                sums[0, found], sums[1, found], sums[2, found] = n, squares, occupied
                valid &= n > 0
                if can_merge:
                    slots[slot] = found
                twin, found = found, found + 1
                starts[found] = stop
            of_table[batch * lanes + lane] = twin
            for small in seen[:distinct]:
                tally[small] = 0
    return found, whole, valid
