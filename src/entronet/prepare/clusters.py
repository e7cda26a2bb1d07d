"""Find groups of samples that a gap separates. Samples that only vary by degrees are one group."""

import numpy as np

from entronet.core.arrays import Floats, Integers, Mask, means_by
from entronet.core.errors import MIN_SAMPLES
from entronet.prepare.axes import leading_axes
from entronet.prepare.variance import excess_variance

GENES = 2000
"""The most variable for their level are used."""
COMPONENTS = 30
FEWEST_SAMPLES = 3
LEAST_SHARE = 0.02
"""Of the components' variance, what a split must explain."""


def sample_components(values: Floats) -> tuple[Floats, Floats]:
    """The principal components, [component, sample], and their shares of the variance.

    They are scaled so that the variance of each is its share of all variance.
    """
    some = values[np.argsort(-excess_variance(values), kind="stable")[:GENES]]
    some = np.nan_to_num(some - np.nanmean(some, axis=1, keepdims=True)).astype(np.float32)
    axes, squares = leading_axes(some, COMPONENTS)
    shares = squares / np.sum(some**2, dtype=np.float64)
    lacking = (0, max(0, 2 - len(shares)))  # a figure needs two
    scores = (axes * np.sqrt(shares * len(axes))).T
    return np.pad(scores, (lacking, (0, 0))), np.pad(shares, lacking)


def find_clusters(components: Floats, individual: Integers | None = None) -> Integers:
    """Each sample's cluster, from 1 for the largest. Groups are halved while they have a gap.

    The samples of one individual vouch for a gap once, if that leaves enough to go by.
    """
    samples = components.shape[1]
    if individual is None or individual.max() + 1 < MIN_SAMPLES:
        individual = np.arange(samples)
    total = float(np.sum(components**2))
    waiting, found = [np.arange(samples)], []
    while waiting:
        members = waiting.pop()
        side = _split(
            components[:, members].T.astype(np.float64), individual[members], LEAST_SHARE * total
        )
        if side is None:
            found.append(members)
        else:
            waiting += [members[side], members[~side]]
    cluster = np.empty(samples, np.int32)
    for number, members in enumerate(sorted(found, key=lambda m: (-len(m), m[0])), 1):
        cluster[members] = number
    return cluster


def _split(points: Floats, individual: Integers, least_squares: float) -> Mask | None:
    """The split with the widest gap, of those that two-means finds from each leading axis."""
    if len(points) < 2 * FEWEST_SAMPLES:
        return None
    points = points - points.mean(axis=0)
    axes = np.linalg.svd(points, full_matrices=False)[2][:3]
    sides = [_two_means(points, axis) for axis in axes]
    sides = [side for side in sides if _between(points, side) > least_squares]
    gaps = [_gap(*(_means(points[own], individual[own]) for own in (s, ~s))) for s in sides]
    return sides[np.argmax(gaps)] if max(gaps, default=0) > 1 else None


def _two_means(points: Floats, direction: Floats) -> Mask:
    side, left = np.zeros(len(points), bool), np.arange(1, len(points))
    for _ in range(5):
        line = points @ direction
        order = np.argsort(line, kind="stable")
        between = np.cumsum(line[order])[:-1] ** 2 / (left * left[::-1])
        side = np.isin(np.arange(len(line)), order[: between.argmax() + 1])
        direction = points[side].mean(axis=0) - points[~side].mean(axis=0)
    return side


def _between(points: Floats, side: Mask) -> float:
    """The sum of squares that a split of centred points explains."""
    return float(sum(own.sum() * np.sum(points[own].mean(axis=0) ** 2) for own in (side, ~side)))


def _means(points: Floats, individual: Integers) -> Floats:
    return means_by(np.unique(individual, return_inverse=True)[1], points.T).T


def _gap(first: Floats, second: Floats) -> float:
    """How far apart the sides lie for their spreads, over how far those of one group could.

    The means of an even spread's halves differ by √3 times the sum of their standard deviations,
    and those of a bell or a skewed one by less. The term that falls with the samples is for chance.
    """
    step = first.mean(axis=0) - second.mean(axis=0)
    fewest = min(len(first), len(second))
    if fewest < FEWEST_SAMPLES:
        return 0
    # In many dimensions any split looks wide, unless each sample is left out of the line's making.
    places = []
    for own, sign in ((first, 1), (second, -1)):
        lines = step - sign * (own - own.mean(axis=0)) / (len(own) - 1)
        places.append(np.sum(own * lines, axis=1) / np.linalg.norm(lines, axis=1))
    spread = max(sum(each.std(ddof=1) for each in places), 1e-9)
    chance = 1 / np.sqrt(fewest) + 25 / (len(first) + len(second))
    return float((places[0].mean() - places[1].mean()) / spread / (np.sqrt(3) + chance))
