"""Spearman's correlation of chosen pairs."""

import numpy as np

from entronet.core.arrays import Floats, Integers, Mask
from entronet.information.kernels.compile import inline, kernel, reordering_kernel


@reordering_kernel
def _correlation(x: Floats, y: Floats) -> float:
    """Of ranks from 0, none of which is missing."""
    middle = np.float32((len(x) - 1) / 2)
    xy = xx = yy = np.float32(0)
    for sample in range(len(x)):
        a, b = x[sample] - middle, y[sample] - middle
        xy, xx, yy = xy + a * b, xx + a * a, yy + b * b
    return float(xy / np.sqrt(xx * yy)) if xx * yy > 0 else 0.0


@inline
def _rank_again(ranks: Floats, other: Floats, result: Floats, below: Integers) -> Floats:
    """The ranks among the samples that both genes have."""
    below[:], shared = 0, 0
    for sample in range(len(ranks)):
        if not np.isnan(ranks[sample] + other[sample]):
            result[shared] = ranks[sample]
            below[int(ranks[sample]) + 1] += 1  # distinct mean ranks differ by 1 or more
            shared += 1
    for rank in range(len(ranks)):
        below[rank + 1] += below[rank]
    for sample in range(shared):
        rank = int(result[sample])
        result[sample] = (below[rank] + below[rank + 1] - 1) / 2
    return result[:shared]


def complete_genes(ranks: Floats) -> Mask:
    """The genes that miss no value."""
    return np.asarray(~np.isnan(ranks.sum(axis=1)))


@kernel
def spearman(ranks: Floats, complete: Mask, xs: Integers, ys: Integers) -> Floats:
    """Over the samples that both genes have."""
    result = np.empty(len(xs), np.float32)
    space, below = np.empty((2, ranks.shape[1]), np.float32), np.empty(ranks.shape[1] + 1, np.int32)
    for pair in range(len(xs)):
        x, y = ranks[xs[pair]], ranks[ys[pair]]
        if not (complete[xs[pair]] and complete[ys[pair]]):
            x, y = _rank_again(x, y, space[0], below), _rank_again(y, x, space[1], below)
        result[pair] = np.rint(_correlation(x, y) * 1e4) / 1e4
    return result
