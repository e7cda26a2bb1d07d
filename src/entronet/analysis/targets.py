"""Each regulator's likeliest targets. docs/regulators.md has the method."""

import numpy as np

from entronet.analysis.space import Space, whitened
from entronet.core.arrays import Floats, Integers

AT_ONCE = 128
"""Regulators that are compared with all genes in one product."""


def best_targets(
    ranks: Floats, space: Space, regulators: Integers, count: int
) -> tuple[Integers, Floats, Floats]:
    """[regulator, place]: the targets, the best first, their Spearman's correlation with the
    regulator, and their partial correlation over that of the best. `ranks` are standardised."""
    points = whitened(space, len(space.squares), float(space.squares.mean()))
    count, parts = min(count, len(ranks) - 1), []
    for first in range(0, len(regulators), AT_ONCE):
        own = regulators[first : first + AT_ONCE]
        likeness = points[own] @ points.T
        np.abs(likeness, out=likeness)
        likeness[np.arange(len(own)), own] = -1
        best = np.sort(np.argpartition(likeness, -count, axis=1)[:, -count:], axis=1)
        order = np.argsort(-np.take_along_axis(likeness, best, axis=1), axis=1, kind="stable")
        best = np.take_along_axis(best, order, axis=1)
        sizes = np.take_along_axis(likeness, best, axis=1).clip(1e-12)
        spearman = np.array([ranks[row] @ ranks[gene] for gene, row in zip(own, best, strict=True)])
        parts.append((best, spearman, sizes / sizes[:, :1]))
    targets, signs, likelihood = map(np.concatenate, zip(*parts, strict=True))
    return targets, signs.round(4) + 0, likelihood.round(4)
