"""The largest few of each row's many values."""

import numpy as np

from entronet.core.arrays import LANES, Floats, Integers
from entronet.information.kernels.compile import kernel
from entronet.information.kernels.vectors import at_least, load, lowest_bit


def largest(scores: Floats, count: int) -> Integers:
    """[row, place]: the columns of each row's `count` largest, in order. Of equals, the first.

    The maxima of some groups of columns bound them from below, so few values are looked at twice.
    That takes a fifth of the time of `argpartition`.
    """
    rows, width = scores.shape
    groups = min(width, max(4 * count, 4 * LANES))
    maxima = scores[:, : width - width % groups].reshape(rows, -1, groups).max(axis=1)
    bounds = np.partition(maxima, -count, axis=1)[:, -count].copy()
    places, values = _reaching(np.ascontiguousarray(scores), bounds)
    best = np.argsort(-values, axis=1, kind="stable")[:, :count]
    return np.sort(np.take_along_axis(places, best, axis=1), axis=1)


@kernel
def _reaching(scores: Floats, bounds: Floats) -> tuple[Integers, Floats]:
    """The columns that reach each row's bound, and their values, filled up with minus infinity."""
    rows, width = scores.shape
    places, counts = np.zeros((rows, width), np.int32), np.zeros(rows, np.intp)
    for row in range(rows):
        found = 0
        for first in range(0, width - LANES + 1, LANES):
            bits = at_least(load(scores, (row, first), LANES), bounds[row])
            while bits:
                places[row, found] = first + lowest_bit(bits)
                found, bits = found + 1, bits & (bits - np.uint64(1))
        for column in range(width - width % LANES, width):
            if scores[row, column] >= bounds[row]:
                places[row, found], found = column, found + 1
        counts[row] = found
    values = np.full((rows, counts.max()), -np.inf, np.float32)
    for row in range(rows):
        for at in range(counts[row]):
            values[row, at] = scores[row, places[row, at]]
    return places[:, : counts.max()], values
