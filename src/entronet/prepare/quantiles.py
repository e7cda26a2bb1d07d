"""Quantile normalisation."""

import numpy as np

from entronet.core.arrays import Floats
from entronet.prepare.ties import keeping_floor, mean_ranks


def quantiles(values: Floats, outer: int = 0) -> Floats:
    """Give each sample the mean distribution, as limma's normalizeQuantiles does.

    At either end values lie so far apart that they would only swap ranks with their neighbours,
    which links them. So the `outer` highest and lowest are shifted like the value next to them.
    """
    by_sample = np.ascontiguousarray(values.T)
    positions = np.linspace(0, 1, len(values))
    target = np.zeros(len(values))
    ranked = []
    for sample in by_sample:
        rows = np.flatnonzero(~np.isnan(sample))
        if len(rows):
            rows = rows[np.argsort(sample[rows])].astype(np.int32)
            target += np.interp(positions, np.linspace(0, 1, len(rows)), sample[rows])
        ranked.append(rows)
    target /= sum(len(rows) > 0 for rows in ranked)
    result = np.full(by_sample.shape, np.nan, np.float32)
    for sample, rows, normalised in zip(by_sample, ranked, result, strict=True):
        old = sample[rows]
        new = np.interp(mean_ranks(old) / max(len(rows) - 1, 1), positions, target)
        if 0 < 2 * outer < len(rows):
            new[:outer] = old[:outer] + (new - old)[outer]
            new[-outer:] = old[-outer:] + (new - old)[-outer - 1]
        normalised[rows] = new
    return keeping_floor(values, result.T)
