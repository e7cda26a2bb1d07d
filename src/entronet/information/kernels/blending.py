"""Blend the neighbouring bins of tables."""

import numpy as np

from entronet.core.arrays import LANES, Floats, Tables
from entronet.information.kernels.compile import HAS_AVX512, kernel
from entronet.information.kernels.mixture import WIDTH, mixed, room_for_margins, sum_margins
from entronet.information.kernels.vectors import aligned, convert, load, repeat, store

AT_ONCE = LANES if HAS_AVX512 else LANES // 2
"""The lanes whose running sums fit the registers."""


@kernel
def blended_information(tables: Tables, weights: Floats) -> Floats:
    """The plug-in information of W' T W, for each square table T.

    In `W[bin, knot]` a bin has weight at two neighbouring knots at most, which rise with it.
    """
    batches, strata = tables.shape[:2]
    bins, knots = weights.shape
    # The bins from starts[k] to starts[k + 1] lie between the knots k and k + 1.
    starts = np.full(knots, bins, np.uintp)
    for knot in range(knots - 1):
        starts[knot] = 0 if knot == 0 else np.flatnonzero(weights[:, knot - 1])[-1] + 1
    space = aligned((strata * knots + bins) * knots * LANES * 4).view(np.float32)
    half = space[: bins * knots * LANES].reshape(bins, knots, LANES)
    blended = space[half.size :].reshape(strata, knots, knots, LANES)
    cells, shape = blended.reshape(-1, LANES), blended.shape[:3]
    margins, shares = room_for_margins(cells, shape), np.zeros((2, LANES), np.float32)
    information = np.empty((batches, LANES), np.float32)
    nothing = repeat(np.float32(0), AT_ONCE)
    for batch in range(batches):
        for lane in range(0, LANES, AT_ONCE):
            total = nothing
            for z in range(strata):
                for x in range(bins):
                    upper = nothing
                    for b in range(knots - 1):
                        lower, upper = upper, nothing
                        for y in range(starts[b], starts[b + 1]):
                            count = load(tables, (batch, z, x, y, lane), AT_ONCE)
                            lower += convert(count, np.float32) * weights[y, b]
                            upper += convert(count, np.float32) * weights[y, b + 1]
                        store(half, (x, b, lane), lower)
                    store(half, (x, knots - 1, lane), upper)
                for b in range(knots):
                    upper = nothing
                    for a in range(knots - 1):
                        lower, upper = upper, nothing
                        for x in range(starts[a], starts[a + 1]):
                            cell = load(half, (x, b, lane), AT_ONCE)
                            lower += cell * weights[x, a]
                            upper += cell * weights[x, a + 1]
                        store(blended, (z, a, b, lane), lower)
                        total += lower
                    store(blended, (z, knots - 1, b, lane), upper)
                    total += upper
            store(shares, (1, lane), total)
        for lane in range(LANES):
            shares[1, lane] = np.float32(1) / max(shares[1, lane], np.float32(1))
        sum_margins(cells, 0, shape, margins)
        for lane in range(0, LANES, WIDTH):
            store(information, (batch, lane), mixed(cells, 0, shape, margins, shares, lane))
    return np.maximum(information, np.float32(0))
