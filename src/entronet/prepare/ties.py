"""Ranks with ties, and the ties that no step may break."""

import numpy as np

from entronet.core.arrays import Floats, Mask, row_batches


def mean_ranks(ordered: Floats) -> Floats:
    """The ranks, from 0, of sorted values. Tied values take their mean rank."""
    ranks = np.arange(len(ordered), dtype=float)
    is_tied = np.r_[False, ordered[1:] == ordered[:-1], False].view(np.int8)
    firsts, lasts = np.flatnonzero(np.diff(is_tied)).reshape(-1, 2).T
    ranks[(is_tied[:-1] | is_tied[1:]).view(bool)[: len(ranks)]] = np.repeat(
        (firsts + lasts) / 2, lasts - firsts + 1
    )
    return ranks


def tied_floor(values: Floats) -> Mask:
    """The values that are tied at their gene's lowest, such as zeros."""
    floor = values == np.fmin.reduce(values, axis=1, keepdims=True)
    return np.asarray(floor & (floor.sum(axis=1, keepdims=True) > 1))


def keeping_floor(before: Floats, after: Floats) -> Floats:
    """`after`, in single precision, with what was tied at a gene's lowest still so.

    Otherwise each zero would become a label of its sample, shared by all genes that are zero there.
    """
    result = np.empty(after.shape, np.float32)
    for rows in row_batches(result):
        lowest = np.fmin.reduce(after[rows], axis=1, keepdims=True)
        result[rows] = np.where(tied_floor(before[rows]), lowest, after[rows])
    return result


def limits(values: Floats) -> tuple[Mask, Mask]:
    """The values tied at the lowest and at the highest of the whole matrix, such as cycle 40."""
    low, high = values == np.nanmin(values), values == np.nanmax(values)
    return low & (low.sum() > 2), high & (high.sum() > 2)


def keeping_limits(before: Floats, after: Floats) -> Floats:
    """`after`, in single precision, with what was at a limit of detection still tied there."""
    low, high = limits(before)
    lowest, highest = (each.reduce(after, axis=1, keepdims=True) for each in (np.fmin, np.fmax))
    return np.where(low, lowest, np.where(high, highest, after)).astype(np.float32)


def decimals(values: Floats) -> int | None:
    """The decimal places to which values were rounded, if they are under three."""
    some = np.nan_to_num(values[:: values.size // 100_000 + 1]).astype(np.float64)
    fits = (np.allclose(some, some.round(places), rtol=2e-7, atol=0) for places in range(3))
    return next((places for places, fit in enumerate(fits) if fit), None)


def is_coarse(values: Floats) -> bool:
    """Whether rounding leaves the usual gene under ten steps to a standard deviation."""
    places = decimals(values)
    return places is not None and bool(np.median(np.nanstd(values, axis=1)) < 10 ** (1 - places))


def rounded_like(before: Floats, after: Floats) -> Floats:
    """`after`, in single precision, and rounded as `before` was.

    A shift too small to matter would otherwise sort the tied values of all genes by sample. Only
    where genes span few steps and the shifts are large is rounding again the greater error.
    """
    if (places := decimals(before)) is not None:
        spread, shift = (np.median(np.nanstd(each, axis=1)) for each in (after, after - before))
        if spread * 10**places > 2 or shift * 10**places < 1 / 3:
            after = after.round(places)
    return after.astype(np.float32)
