"""Moves among the tables that shuffling can give: those with the same margins."""

import numpy as np

from entronet.core.arrays import LANES, MISSING, Codes, Floats, Integers, Tables
from entronet.information.kernels.compile import inline, kernel
from entronet.information.kernels.vectors import empty_tables


@inline
def _two_of(choices: Integers, axis: int, count: int, draw: float) -> tuple[int, int]:
    one = int(draw * count)
    other = int((draw * count - one) * (count - 1))
    return choices[axis, one], choices[axis, other + (other >= one)]


@kernel
def wander(tables: Tables, random: Floats, log_factorials: Floats) -> None:
    """Move the tables of pairs in place. `random[batch, lane, move]` holds four uniform numbers.

    A move adds to two opposite corners of a rectangle of cells and takes as much from the others.
    Metropolis's rule accepts it: a table's probability is proportional to 1 / product(count!).
    """
    bins = tables.shape[2]
    filled = np.empty((2, bins, LANES), np.uint16)
    choices, counts = np.empty((2, bins), np.int64), np.empty(2, np.int64)
    for batch in range(len(tables)):
        table = tables[batch, 0]
        filled[:] = 0
        for x in range(bins):
            for y in range(bins):
                for lane in range(LANES):
                    filled[0, x, lane] |= table[x, y, lane]
                    filled[1, y, lane] |= table[x, y, lane]
        for lane in range(LANES):
            for axis in range(2):
                counts[axis] = 0
                for level in range(bins):
                    choices[axis, counts[axis]] = level
                    counts[axis] += filled[axis, level, lane] > 0
            if counts[0] < 2 or counts[1] < 2:
                continue
            for move in range(random.shape[2]):
                top, bottom = _two_of(choices, 0, counts[0], random[batch, lane, move, 0])
                left, right = _two_of(choices, 1, counts[1], random[batch, lane, move, 1])
                a, b = np.int64(table[top, left, lane]), np.int64(table[top, right, lane])
                c, d = np.int64(table[bottom, left, lane]), np.int64(table[bottom, right, lane])
                # Up to two standard deviations, which the move itself does not change.
                deviation = np.sqrt(
                    (a + b) * (c + d) * (a + c) * (b + d) / (a + b + c + d + 1) ** 3
                )
                amount = 1 + int(2 * deviation * random[batch, lane, move, 2])
                if amount > min(b, c):
                    continue
                gain = 0.0
                for count, change in ((a, amount), (b, -amount), (c, -amount), (d, amount)):
                    gain += log_factorials[count] - log_factorials[count + change]
                if random[batch, lane, move, 3] < np.exp(gain):
                    table[top, left, lane], table[top, right, lane] = a + amount, b - amount
                    table[bottom, left, lane], table[bottom, right, lane] = c - amount, d + amount


@kernel
def swap(pairs: Codes, samples: Integers) -> None:
    """In `pairs[batch, 0, gene, sample, lane]`, swap the Y of `samples[batch, move, lane]`."""
    for batch in range(len(pairs)):
        y = pairs[batch, 0, 1]
        for move in range(samples.shape[1]):
            for lane in range(LANES):
                one, other = samples[batch, move, lane, 0], samples[batch, move, lane, 1]
                y[one, lane], y[other, lane] = y[other, lane], y[one, lane]


@kernel
def tables_of(pairs: Codes, bins: int) -> Tables:
    """Of `pairs[batch, 0, gene, sample, lane]`."""
    tables = empty_tables(len(pairs), 1, bins, bins)
    for batch in range(len(pairs)):
        tables[batch].reshape(-1)[:] = 0
        for sample in range(pairs.shape[3]):
            for lane in range(LANES):
                x, y = pairs[batch, 0, 0, sample, lane], pairs[batch, 0, 1, sample, lane]
                if max(x, y) != MISSING:
                    tables[batch, 0, x, y, lane] += 1
    return tables
