"""The ties that no step may break."""

import numpy as np

from entronet.core.arrays import Floats, Mask, row_batches


def tied_floor(values: Floats) -> Mask:
    """The values that are tied at their gene's lowest, such as zeros."""
    floor = values == np.fmin.reduce(values, axis=1, keepdims=True)
    floor[np.count_nonzero(floor, axis=1) < 2] = False
    return np.asarray(floor)


def keeping_floor(before: Floats, after: Floats) -> Floats:
    """`after`, in single precision, with what was tied at a gene's lowest still so.

    Otherwise each zero would become a label of its sample, shared by all genes that are zero there.
    """
    result = np.empty(after.shape, np.float32)
    for rows in row_batches(result):
        result[rows] = after[rows]
        lowest = np.fmin.reduce(result[rows], axis=1, keepdims=True)
        np.copyto(result[rows], lowest, where=tied_floor(before[rows]))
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
