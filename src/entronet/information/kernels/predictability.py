"""How well Z predicts X and Y, which is what the null of I(X;Y|Z) depends on."""

import numpy as np

from entronet.core.arrays import LANES, Floats, Tables
from entronet.information.kernels.compile import kernel
from entronet.information.kernels.vectors import convert, load, repeat, store


@kernel
def predictability(tables: Tables) -> tuple[Floats, Floats]:
    """For X and for Y, [end, batch, lane], and the number of samples, [batch, lane].

    It is the chance that two samples from one bin of Z share a bin of X, rescaled to run from 0
    (even bins, whatever Z) to 1 (Z fixes X). Both a strong link and tied values raise it.
    """
    batches, strata, bins, _, _ = tables.shape
    result = np.zeros((2, batches, LANES), np.float32)
    totals = np.zeros((batches, LANES), np.float32)
    sums = np.empty((3, LANES), np.float32)
    one = np.float32(1)
    for batch in range(batches):
        for z in range(strata):
            size = x_squares = y_squares = repeat(np.float32(0), LANES)
            for a in range(bins):
                row = column = repeat(np.uint16(0), LANES)
                for b in range(bins):
                    row += load(tables, (batch, z, a, b, 0), LANES)
                    column += load(tables, (batch, z, b, a, 0), LANES)
                size += convert(row, np.float32)
                x_squares += convert(row, np.float32) * convert(row, np.float32)
                y_squares += convert(column, np.float32) * convert(column, np.float32)
            store(sums, (0, 0), x_squares)
            store(sums, (1, 0), y_squares)
            store(sums, (2, 0), size)
            for lane in range(LANES):
                totals[batch, lane] += sums[2, lane]
            for end in range(2):
                for lane in range(LANES):
                    result[end, batch, lane] += sums[end, lane] / max(sums[2, lane], one)
        for end in range(2):
            for lane in range(LANES):
                chance = result[end, batch, lane] / max(totals[batch, lane], one)
                result[end, batch, lane] = np.sqrt(max((bins * chance - 1) / (bins - 1), 0))
    return result, totals
