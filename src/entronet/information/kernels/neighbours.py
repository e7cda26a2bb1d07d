"""Sums over each gene's nearest neighbours, and products of chosen pairs of vectors."""

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.information.kernels.compile import kernel, reordering_kernel


@kernel
def add_neighbours(vectors: Floats, neighbour: Integers, weights: Floats) -> Floats:
    """Each gene's vector plus its neighbours', by `weights[gene, neighbour]`."""
    result = vectors.copy()
    for gene in range(len(vectors)):
        for place in range(neighbour.shape[1]):
            own, other = result[gene], vectors[neighbour[gene, place]]
            weight = weights[gene, place]
            for dimension in range(len(own)):
                own[dimension] += weight * other[dimension]
    return result


@kernel
def neighbours_scores(
    source: Integers, scores: Floats, neighbour: Integers, weights: Floats
) -> Floats:
    """[target, candidate]: the weighted sum of what the target's neighbours score the source.

    `scores` has the first columns of `source`. Where a source is not among those, it counts as 0.
    """
    result = np.empty(source.shape, np.float32)
    sums = np.zeros(len(source), np.float32)
    for target in range(len(source)):
        for place, other in enumerate(neighbour[target]):
            for candidate in range(scores.shape[1]):
                sums[source[other, candidate]] += weights[target, place] * scores[other, candidate]
        for candidate in range(source.shape[1]):
            result[target, candidate] = sums[source[target, candidate]]
        for other in neighbour[target]:
            for candidate in range(scores.shape[1]):
                sums[source[other, candidate]] = 0
    return result


@reordering_kernel
def products(vectors: Floats, source: Integers) -> Floats:
    """[target, candidate]: the product of each gene's vector with those of its sources."""
    result = np.empty(source.shape, np.float32)
    for target in range(len(source)):
        for candidate in range(source.shape[1]):
            x, y, total = vectors[source[target, candidate]], vectors[target], np.float32(0)
            for dimension in range(len(x)):
                total += x[dimension] * y[dimension]
            result[target, candidate] = total
    return result
