"""The test of whether X and Y are still linked given Z."""

from collections.abc import Callable

import numpy as np

from entronet.core.arrays import LANES, Integers, Mask
from entronet.information.kernels.predictability import predictability
from entronet.information.kernels.triplets import MANY_SAMPLES, triplet_counter
from entronet.network.discretize import Binned
from entronet.network.null.chains import conditional_information
from entronet.network.null.triplets import TripletNull

BATCH_STRATA = 2**15
"""Triplets times their strata in one call, whose tables stay in the CPU's cache."""


def conditional_test(
    binned: Binned, null: TripletNull, estimator: str
) -> Callable[[Integers, Integers, Integers], Mask]:
    """A function of the genes X, Y and Z of any number of triplets."""
    information = conditional_information(binned, estimator)
    tables_of = triplet_counter(
        binned.end_codes, binned.end_bins, binned.witness_codes, binned.witness_bins
    )
    batch = BATCH_STRATA // binned.witness_bins // LANES * LANES
    side = null.critical.shape[1]
    offsets = null.classes.astype(np.int32) * side**2

    def dependent(xs: Integers, ys: Integers, zs: Integers) -> Mask:
        result = np.empty(len(zs), bool)
        for first in range(0, len(zs), batch):
            some = slice(first, first + batch)
            tables, count = tables_of(xs[some], ys[some], zs[some]), len(zs[some])
            predictable, samples = predictability(tables)
            x, y = np.rint(predictable.reshape(2, -1)[:, :count] * (side - 1))
            places = (x * side + y).astype(np.int32) + offsets.take(zs[some])
            statistics = (samples * information(tables)).ravel()[:count]
            result[some] = statistics > null.critical.take(places)
        return result

    def by_witness(xs: Integers, ys: Integers, zs: Integers) -> Mask:
        """In many samples, fetching the bit sets of Z takes as long as counting with them."""
        order = np.sort(zs.astype(np.int64) << 32 | np.arange(len(zs))) & (2**32 - 1)
        result = np.empty(len(zs), bool)
        result[order] = dependent(xs[order], ys[order], zs[order])
        return result

    return dependent if binned.end_codes.shape[1] < MANY_SAMPLES else by_witness
