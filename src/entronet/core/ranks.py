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


def ranks_of(values: Floats) -> Floats:
    """Ranks from 0 in single precision. Tied values take their mean rank, and NaN stays.

    SciPy's `rankdata` takes nine times as long on 20,000 genes by 500 samples.
    """
    ranks = np.empty(values.shape, np.float32)
    places = np.arange(values.shape[1], dtype=np.float32)
    for rows in row_batches(values):
        order, ordered = sorted_rows(values[rows])
        order += np.arange(0, order.size, len(places))[:, None]
        is_first = np.ones(order.shape, bool)
        is_first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
        means: Floats = places
        if not is_first.all():
            firsts = np.flatnonzero(is_first)
            sizes = np.diff(firsts, append=order.size)
            means = np.repeat(firsts % len(places) + (sizes - 1) / 2, sizes).reshape(order.shape)
        ranks[rows].ravel()[order] = means
        ranks[rows][np.isnan(values[rows])] = np.nan
    return ranks


def standardised(values: Floats) -> Floats:
    """Rows of mean 0 and length 1, or of zeros if they are constant. A missing value becomes 0."""
    result = np.empty(values.shape, np.float32)
    for rows in row_batches(values):
        some, missing = values[rows], np.isnan(values[rows])
        if has_gaps := missing.any():
            some = np.where(missing, 0, some)
        counts = (
            (some.shape[1] - missing.sum(1, keepdims=True)).clip(1) if has_gaps else some.shape[1]
        )
        centred = some - some.sum(axis=1, keepdims=True, dtype=np.float64) / counts
        if has_gaps:
            centred[missing] = 0
        lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred)).clip(1e-300)
        np.multiply(centred, 1 / lengths[:, None], out=result[rows], casting="same_kind")
    return result
