"""Test whether two genes are linked differently in two groups. See docs/regulators.md."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from entronet.analysis.groups import FEWEST_FOR_LINKS, Groups
from entronet.core.arrays import LANES, Floats, Integers, row_batches
from entronet.core.ranks import ranks_of, standardised

SAMPLED_PAIRS, FEWEST_PAIRS = 10_000, 100
"""The pairs that are drawn to learn the null's spread, and the fewest that can show it."""


@dataclass(frozen=True)
class Side:
    """One group of a contrast, with its genes ready to be correlated."""

    scores: Floats  # [gene, observation]: normal scores in rows of length 1, and 0 where missing
    present: Floats | None  # 1 or 0 for each of those, if any is missing
    freedom: float  # the share of the observations' degrees of freedom that preparation left

    def precision(self, observations: Floats | int) -> Floats:
        """One over the variance of Fisher's z."""
        return np.asarray(np.maximum(np.multiply(observations, self.freedom) - 3, 1e-3))


def sides_of(values: Floats, groups: Groups, freedom: float) -> list[Side]:
    observed, sides = groups.observed(values), []
    for own in (groups.is_first, ~groups.is_first):
        ranks = ranks_of(observed[:, own])
        present = ~np.isnan(ranks)
        scores = standardised(ndtri((ranks + 1) / (present.sum(axis=1, keepdims=True) + 1)))
        sides.append(Side(scores, None if present.all() else present.astype(np.float32), freedom))
    return sides


def compare(sides: list[Side], source: Integers, target: Integers) -> tuple[Floats, Floats]:
    """Each pair's correlation in each group, [group, pair], and the z score of their difference."""
    links, scores = np.empty((2, len(source)), np.float32), np.empty(len(source))
    longest = max(side.scores.shape[1] for side in sides)
    for some in row_batches(np.broadcast_to(0, (len(source), longest))):
        r, counts, spreads = np.swapaxes(
            [_link(s, source[some], target[some]) for s in sides], 0, 1
        )
        variances = np.array([1 / s.precision(n) for s, n in zip(sides, counts, strict=True)])
        # A few samples can carry a link. Then it varies more than normal data would let it.
        pooled = np.sum(counts * spreads, axis=0) / counts.sum(axis=0).clip(1)
        variance = np.sum(variances * np.maximum(spreads, np.maximum(pooled, 1)), axis=0)
        difference = np.arctanh(r[0]) - np.arctanh(r[1])
        is_known = np.all((counts >= FEWEST_FOR_LINKS) & (spreads > 0), axis=0)
        links[:, some], scores[some] = r, np.where(is_known, difference / np.sqrt(variance), 0)
    return links, scores


def _link(side: Side, source: Integers, target: Integers) -> tuple[Floats, Floats, Floats]:
    """The correlation, its observations, and the variance of its z over that for normal data."""
    x, y = side.scores[source], side.scores[target]
    count: Floats = np.full(len(x), x.shape[1], np.float32)
    if side.present is not None:
        both = side.present[source] * side.present[target]
        x, y = (standardised(np.where(both, each, np.nan)) for each in (x, y))
        count = both.sum(axis=1)
    products = x * y
    r = products.sum(axis=1).clip(-0.99, 0.99)
    influence = products - r[:, None] / 2 * (x * x + y * y)
    spread = count * np.einsum("ij,ij->i", influence, influence) / (1 - r**2) ** 2
    return r, count, np.where(x.any(axis=1) & y.any(axis=1), spread + 1e-9, 0)


@dataclass(frozen=True)
class Null:
    """The z scores of pairs that did not change: Student's t, scaled."""

    scale: float
    freedom: float

    def p_values(self, scores: Floats) -> Floats:
        return np.asarray(2 * stdtr(self.freedom, -abs(scores) / self.scale))

    def score(self, p_value: float) -> float:
        return float(-stdtrit(self.freedom, p_value / 2) * self.scale)


def null_of(sides: list[Side], sources: int) -> Null:
    """Groups that are whole batches differ a little in all links, which widens the null.

    Fisher's z has an excess kurtosis of about 2 / n, and t one of 6 / (freedom - 4).
    """
    genes = len(sides[0].scores)
    variances = np.array([1 / side.precision(side.scores.shape[1]) for side in sides])
    freedom = 4 + 3 * variances.sum() ** 2 / np.sum(variances**3)
    width = 1.0
    if sources * (genes - 1) >= 2 * FEWEST_PAIRS:
        source, step = np.random.default_rng(0).integers(
            [[sources], [genes - 1]], size=(2, SAMPLED_PAIRS)
        )
        scores = abs(compare(sides, source, (source + step + 1) % genes)[1])
        if scores.any():
            width = max(width, float(np.median(scores[scores > 0]) / ndtri(0.75)))
    return Null(width * float(np.sqrt(1 - 2 / freedom)), float(freedom))


def screen(sides: list[Side], sources: int, tile: int, least: float) -> tuple[Integers, Integers]:
    """The pairs of a tile's targets and earlier sources whose z score could reach `least`."""
    first = tile * LANES
    targets, earlier = slice(first, first + LANES), slice(min(sources, first + LANES))
    one, other = (_correlations(side, targets, earlier) for side in sides)
    variance = sum(1 / side.precision(side.scores.shape[1]) for side in sides)
    bound = np.float32(np.tanh(least * np.sqrt(variance)))
    # tanh(atanh a - atanh b) = (a - b) / (1 - a b)
    target, source = np.divmod(
        np.flatnonzero(abs(one - other) > bound * (1 - one * other)), one.shape[1]
    )
    is_pair = source < target + first
    return source[is_pair], target[is_pair] + first


def _correlations(side: Side, rows: slice, columns: slice) -> Floats:
    """Where values are missing, as if each gene's mean were the same over the shared ones."""
    x, y = side.scores[rows], side.scores[columns]
    if side.present is None:
        return x @ y.T
    squares = (x * x @ side.present[columns].T) * (side.present[rows] @ (y * y).T)
    return np.asarray(x @ y.T / np.sqrt(squares + np.float32(1e-12)))
