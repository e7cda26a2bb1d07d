"""Each regulator's likeliest targets. docs/regulators.md has the method."""

import numpy as np

from entronet.analysis.space import Space, whitened
from entronet.core.arrays import LANES, Floats, Integers
from entronet.core.ranks import ranks_of, standardised


def best_targets(
    values: Floats, space: Space, regulators: Integers, count: int
) -> tuple[Integers, Floats, Floats]:
    """[regulator, place]: the targets, the best first, their Spearman's correlation with the
    regulator, and their partial correlation over that of the best."""
    points = whitened(space, len(space.squares), float(space.squares.mean()))
    ranks, count = standardised(ranks_of(values)), min(count, len(values) - 1)
    parts = []
    for first in range(0, len(regulators), LANES):
        own = regulators[first : first + LANES]
        likeness = abs(points[own] @ points.T)
        likeness[np.arange(len(own)), own] = -1
        best = np.sort(np.argpartition(likeness, -count, axis=1)[:, -count:], axis=1)
        order = np.argsort(-np.take_along_axis(likeness, best, axis=1), axis=1, kind="stable")
        best = np.take_along_axis(best, order, axis=1)
        sizes = np.take_along_axis(likeness, best, axis=1).clip(1e-12)
        spearman = np.array([ranks[row] @ ranks[gene] for gene, row in zip(own, best, strict=True)])
        parts.append((best, spearman, sizes / sizes[:, :1]))
    targets, signs, likelihood = map(np.concatenate, zip(*parts, strict=True))
    return targets, signs.round(4) + 0, likelihood.round(4)
