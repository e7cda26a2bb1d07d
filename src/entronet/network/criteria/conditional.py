"""The test of whether X and Y are still linked given Z."""

from collections.abc import Callable

import numpy as np

from entronet.core.arrays import Integers, Mask
from entronet.information.kernels.bitsets import bit_sets, count_triplets
from entronet.information.kernels.predictability import predictability
from entronet.network.discretize import Binned
from entronet.network.null.chains import conditional_information
from entronet.network.null.triplets import TripletNull

BATCH = 4096
"""Triplets counted in one call, whose tables stay in the CPU's cache."""


def conditional_test(
    binned: Binned, null: TripletNull, estimator: str
) -> Callable[[Integers, Integers, Integers], Mask]:
    """A function of the genes X, Y and Z of any number of triplets."""
    information = conditional_information(binned, estimator)
    ends = bit_sets(binned.end_codes, binned.end_bins)
    given = bit_sets(binned.witness_codes, binned.witness_bins)
    side = null.critical.shape[1]
    offsets = null.classes.astype(np.int32) * side**2

    def dependent(xs: Integers, ys: Integers, zs: Integers) -> Mask:
        result = np.empty(len(zs), bool)
        for first in range(0, len(zs), BATCH):
            some = slice(first, first + BATCH)
            tables, count = count_triplets(ends, given, xs[some], ys[some], zs[some]), len(zs[some])
            predictable, samples = predictability(tables)
            x, y = np.rint(predictable.reshape(2, -1)[:, :count] * (side - 1))
            places = (x * side + y).astype(np.int32) + offsets.take(zs[some])
            statistics = (samples * information(tables)).ravel()[:count]
            result[some] = statistics > null.critical.take(places)
        return result

    return dependent
