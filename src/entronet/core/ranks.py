"""Each gene's values as ranks, and standardised."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from entronet.core.arrays import Floats, Integers, row_batches


def sorted_rows(values: Floats) -> tuple[Integers, NDArray[Any]]:
    """The order of each row, with NaN last, and in that order numbers that tie as its values do."""
    if values.dtype != np.float32:
        some = np.where(np.isnan(values), np.inf, values)  # NumPy's fast sort takes no NaN
        order = some.argsort(axis=1)
        return order, np.take_along_axis(some, order, axis=1)
    # Sorting keys that hold a value's bits and its place takes half as long as `argsort`.
    bits = np.fmin(values + np.float32(0), np.float32(np.inf), order="C").view(np.int32)
    keys = (bits ^ (bits >> 31 & 0x7FFFFFFF)).astype(np.int64) << 32
    keys |= np.arange(values.shape[1])
    keys.sort(axis=1)
    return keys & 0xFFFFFFFF, keys >> 32


def mean_ranks(ordered: NDArray[Any]) -> Floats:
    """The ranks, from 0, of a sorted row or of several. Tied values take their mean rank."""
    flat, width = ordered.ravel(), ordered.shape[-1]
    ranks = np.empty(ordered.shape, np.float32)
    ranks[:] = np.arange(width)
    repeats = np.r_[False, flat[1:] == flat[:-1], False]
    repeats[:: max(width, 1)] = False
    firsts, lasts = np.flatnonzero(repeats[1:] != repeats[:-1]).reshape(-1, 2).T
    means = (firsts % width + lasts % width) / 2
    ranks.ravel()[(repeats[:-1] | repeats[1:])[: len(flat)]] = means.repeat(lasts - firsts + 1)
    return ranks


def ranks_of(values: Floats) -> Floats:
    """Ranks from 0 in single precision. Tied values take their mean rank, and NaN stays.

    SciPy's `rankdata` takes over ten times as long on 20,000 genes by 500 samples.
    """
    ranks = np.empty(values.shape, np.float32)
    for rows in row_batches(values):
        order, ordered = sorted_rows(values[rows])
        order += np.arange(0, order.size, values.shape[1])[:, None]
        ranks[rows].ravel()[order.ravel()] = mean_ranks(ordered).ravel()
        if (missing := np.isnan(values[rows])).any():
            ranks[rows][missing] = np.nan
    return ranks


def of_length_one(rows: Floats) -> Floats:
    """Rows of zeros stay so."""
    return np.asarray(rows / np.sqrt(np.vecdot(rows, rows)).clip(1e-12)[:, None])


def standardised(values: Floats) -> Floats:
    """Rows of mean 0 and length 1, or of zeros if they are constant. A missing value becomes 0."""
    result = np.empty(values.shape, np.float32)
    for rows in row_batches(values):
        some, missing = values[rows].astype(np.float64), np.isnan(values[rows])
        counts: Integers | int = values.shape[1]
        if has_gaps := missing.any():
            some[missing], counts = 0, (counts - missing.sum(axis=1)).clip(1)
        some -= (np.einsum("ij->i", some) / counts)[:, None]
        if has_gaps:
            some[missing] = 0
        some *= 1 / np.sqrt(np.einsum("ij,ij->i", some, some)).clip(1e-300)[:, None]
        result[rows] = some
    return result
