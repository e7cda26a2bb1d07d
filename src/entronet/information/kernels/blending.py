"""Blend the neighbouring bins of tables."""

import numpy as np

from entronet.core.arrays import LANES, Floats, Tables
from entronet.information.kernels.compile import kernel
from entronet.information.kernels.vectors import aligned, convert, load, repeat, store


@kernel
def blend(tables: Tables, weights: Floats) -> tuple[Floats, Floats]:
    """W' T W for each square table T, and its sum. A knot's bins in `W[bin, knot]` are adjacent."""
    batches, strata = tables.shape[:2]
    bins, knots = weights.shape
    reach = np.empty((knots, 2), np.intp)
    for knot in range(knots):
        near = np.flatnonzero(weights[:, knot])
        reach[knot, 0], reach[knot, 1] = near[0], near[-1] + 1
    blended = np.empty((batches, strata, knots, knots, LANES), np.float32)
    totals = np.empty((batches, LANES), np.float32)
    half = aligned(bins * LANES * 4).view(np.float32).reshape(bins, LANES)
    nothing = repeat(np.float32(0), LANES)
    for batch in range(batches):
        total = nothing
        for z in range(strata):
            for b in range(knots):
                for x in range(bins):
                    cell = nothing
                    for y in range(reach[b, 0], reach[b, 1]):
                        count = convert(load(tables, (batch, z, x, y, 0), LANES), np.float32)
                        cell += count * weights[np.uintp(y), b]
                    store(half, (x, 0), cell)
                for a in range(knots):
                    cell = nothing
                    for x in range(reach[a, 0], reach[a, 1]):
                        cell += load(half, (x, 0), LANES) * weights[np.uintp(x), a]
                    store(blended, (batch, z, a, b, 0), cell)
                    total += cell
        store(totals, (batch, 0), total)
    return blended, totals
