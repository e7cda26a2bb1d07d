"""Quantile normalisation."""

import numpy as np

from entronet.core.arrays import Floats
from entronet.core.ranks import mean_ranks, sorted_rows
from entronet.prepare.ties import keeping_floor


def quantiles(values: Floats, outer: int = 0) -> Floats:
    """Give each sample the mean distribution, as limma's normalizeQuantiles does.

    At either end values lie so far apart that they would only swap ranks with their neighbours,
    which links them. So the `outer` highest and lowest are shifted like the value next to them.
    """
    by_sample = np.array(values.T, np.float32, order="C")
    positions, counts = np.linspace(0, 1, len(values)), np.sum(~np.isnan(by_sample), axis=1)
    target, orders = np.zeros(len(values)), np.empty(by_sample.shape, np.int32)
    for sample, count, order in zip(by_sample, counts, orders, strict=True):
        order[:] = sorted_rows(sample[None])[0]
        if count == len(values):
            target += sample[order]
        elif count:
            target += np.interp(positions, np.linspace(0, 1, count), sample[order[:count]])
    target /= np.count_nonzero(counts)
    halves = np.interp(np.linspace(0, 1, 2 * len(values) - 1), positions, target)
    for sample, count, order in zip(by_sample, counts, orders, strict=True):
        rows = order[:count].astype(np.intp)
        old = sample[rows]
        if count == len(values):  # a mean rank is then a place in the target, or halfway to one
            new = halves[(2 * mean_ranks(old)).astype(np.intp)]
        else:
            new = np.interp(mean_ranks(old) / np.float64(max(count - 1, 1)), positions, target)
        if 0 < 2 * outer < count:
            new[:outer] = old[:outer] + (new[outer] - old[outer])
            new[-outer:] = old[-outer:] + (new[-outer - 1] - old[-outer - 1])
        sample[rows] = new
    return keeping_floor(values, by_sample.T)
