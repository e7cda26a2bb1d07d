"""Make a gene's distribution the same in each of some groups of samples."""

import numpy as np

from entronet.core.arrays import Floats, Integers, Mask, row_batches
from entronet.core.ranks import ranks_of, standardised

SMALLEST_STRATUM = 8


def equalised(
    values: Floats, levels: Integers, draws: Floats, keys: Floats | None = None
) -> Floats:
    """Each gene's own values, dealt out again by each sample's rank within its level.

    Samples are ranked by `keys`, or else by their values, and ties fall by the uniform `draws`.
    """
    result = np.empty_like(values)
    groups = np.split(np.argsort(levels, kind="stable"), np.bincount(levels).cumsum()[:-1])
    for rows in row_batches(values):
        some, drawn = values[rows], draws[rows].astype(np.float64)
        ranked = np.nan_to_num((values if keys is None else keys)[rows], nan=1e30) + 1e-8 * drawn
        # A rank stands for an interval. Its middle would always favour the largest level.
        jitter, shares = (drawn * 4097) % 1, np.empty(some.shape)
        for members in groups:
            known = np.sum(~np.isnan(some[:, members]), axis=1, keepdims=True)
            order = ranked[:, members].argsort(axis=1)
            shares[:, members] = (order.argsort(axis=1) + jitter[:, members]) / known.clip(1)
        order = np.where(np.isnan(some), np.inf, shares + 1e-9 * ranked).argsort(axis=1)
        np.put_along_axis(result[rows], order, np.sort(some, axis=1), axis=1)
    return result


def differs_by_level(values: Floats, levels: Integers) -> Mask:
    """Pearson's test of the levels against each gene's outer quarters and middle, at about 3%."""
    low, high = np.nanquantile(values, [0.25, 0.75], axis=1, keepdims=True)
    parts = values <= low, (values > low) & (values <= high), values > high
    counts = np.array(parts, np.float32) @ np.eye(levels.max() + 1, dtype=np.float32)[levels]
    expected = counts.sum(0) * counts.sum(2, keepdims=True) / counts.sum((0, 2))[:, None]
    statistics = ((counts - expected) ** 2 / np.maximum(expected, 1e-9)).sum((0, 2))
    freedom = (counts.any(2).sum(0) - 1) * int(levels.max())
    return np.asarray(statistics > freedom + 2 * np.sqrt(2 * freedom) + 1)


def dependence(values: Floats, nuisance: Floats) -> Floats:
    """The R² of each gene's ranks with those of a number, plus the R² of their spread."""
    ranks = ranks_of(values)
    middle = (np.sum(~np.isnan(ranks), axis=1, keepdims=True) - 1) / 2
    place = standardised(np.where(np.isnan(ranks), np.nan, ranks_of(nuisance[None])))
    parts = standardised(ranks), standardised(abs(ranks - middle))
    return np.asarray(sum(np.einsum("gs,gs->g", part, place) ** 2 for part in parts))


def strata(nuisance: Floats, least_gap: float = 0) -> Integers:
    """Groups of samples that are alike in a number. Each split is the one that explains most of it,
    so a gap is never straddled and a long tail is cut finer. The means of a split's sides differ by
    `least_gap` or more."""
    ordered, cuts = np.sort(nuisance), [0, len(nuisance)]
    sums = np.r_[0, np.cumsum(ordered - ordered.mean())]
    places = np.flatnonzero(np.diff(ordered)) + 1
    for _ in range(round(np.sqrt(len(ordered)) * 2 / 3) - 1):
        after = np.searchsorted(cuts, places)
        start, stop = np.take(cuts, after - 1), np.take(cuts, after)
        left, right = places - start, (stop - places).clip(1)
        gap = (sums[stop] - sums[places]) / right - (sums[places] - sums[start]) / left
        allowed = (np.fmin(left, right) >= SMALLEST_STRATUM) & (gap >= least_gap)
        gains = np.where(allowed, gap**2 * left * right / (left + right), 0)
        if not gains.any():
            break
        cuts = sorted([*cuts, int(places[gains.argmax()])])
    return np.searchsorted(ordered[cuts[1:-1]], nuisance, side="right")
