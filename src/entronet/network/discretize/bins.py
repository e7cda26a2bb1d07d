"""Cut each gene's values into bins. Equal values always share a bin."""

import numpy as np

from entronet.core.arrays import MISSING, MOST_BINS, Codes, Floats, row_batches
from entronet.core.ranks import ranks_of


def equal_frequency(ranks: Floats, bins: int) -> Codes:
    """Bin floor(bins * rank / n)."""
    n = np.count_nonzero(~np.isnan(ranks), axis=1, keepdims=True)
    # Single precision is exact here: bins * rank is a multiple of a half, and under 2²².
    return _cut(ranks, np.zeros(n.shape, np.float32), n.astype(np.float32), bins)


def bin_codes(values: Floats, method: str, bins: int, ranks: Floats | None = None) -> Codes:
    """The bin of each value, or MISSING. `ranks` saves finding them again."""
    if method == "equal_frequency":
        return equal_frequency(ranks_of(values) if ranks is None else ranks, bins)
    low = np.fmin.reduce(values, axis=1, keepdims=True)
    high = np.fmax.reduce(values, axis=1, keepdims=True)
    if method == "freedman_diaconis":  # one grid for all genes
        low[:], high[:] = np.fmin.reduce(low), np.fmax.reduce(high)
    return _cut(values, low, high - low, bins)


def bins_for(samples: int, ordered: bool) -> int:
    """The cube root of the samples.

    Bins that will be blended are half as many again, and even, as they are counted in twos.
    """
    root = float(np.cbrt(samples))
    return max(8, 2 * round(0.75 * root)) if ordered else max(2, round(root))


def default_bins(values: Floats, method: str, ordered: bool) -> int:
    """From the number of samples, or Freedman and Diaconis's number for the whole matrix."""
    if method != "freedman_diaconis":
        return bins_for(values.shape[1], ordered)
    present = values[~np.isnan(values)]
    low, lower, upper, high = np.quantile(present if len(present) else 0, [0, 0.25, 0.75, 1])
    width = 2 * (upper - lower) / np.cbrt(max(len(present), 1))
    return int(np.clip(np.ceil((high - low) / width), 2, MOST_BINS)) if width else MOST_BINS


def _cut(values: Floats, low: Floats, span: Floats, bins: int) -> Codes:
    codes = np.empty(values.shape, np.uint8)
    span = np.where(span > 0, span, 1)
    for rows in row_batches(values):
        position = values[rows] - low[rows]
        position *= bins
        position /= span[rows]
        codes[rows] = np.fmin(position.clip(max=bins - 1), MISSING)
    return codes
