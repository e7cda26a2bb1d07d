"""The permutation null of mutual information."""

from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import LANES, Floats, margins
from entronet.core.errors import MIN_SAMPLES
from entronet.core.stage import Output, Parent, stage
from entronet.core.threads import in_order
from entronet.information.estimators import load_information
from entronet.information.kernels import grid
from entronet.network import costs
from entronet.network.discretize import Binned
from entronet.network.discretize.margins import drawn_like

SOME_GENES = 1000
"""Enough of a class to know its margins."""


@dataclass(frozen=True)
class PairNull:
    """The permutation distribution of I(X;Y), for each pair of margin classes."""

    p_values: Floats  # [class, class, step]: the chance of reaching that step of the grid
    means: Floats  # [class, class]


@stage(
    parents={"binned": Parent("discretize")},
    settings=["entropy.estimator", "seed"],
    outputs={"null": Output("null.npz")},
    cost=costs.of_null,
)
def pair_null(binned: Binned, estimator: str, seed: int, threads: int) -> PairNull:
    """The null of each pair of margin classes, over shuffles of genes drawn from them.

    Genes from which the same effects were removed agree by chance as if they had fewer samples. As
    chance gives information in inverse proportion to the samples, the null is stretched by that.
    """
    from entronet.network.null.splitting import is_sparse, shuffled_null

    shares = np.bincount(binned.classes) / len(binned.classes)
    count = len(shares)
    class_pairs = [(a, b) for a in range(count) for b in range(a + 1)]
    information, filled = load_information(estimator), margins(binned.codes, binned.bins)
    fewest = 1 if is_sparse(binned.bins, binned.codes.shape[1]) else 2

    def of_classes(pair: tuple[int, int]) -> tuple[Floats, float]:
        rng = np.random.default_rng([seed, *pair])
        # The classes that hold most pairs get most effort. Errors in the others average out.
        tiles = max(fewest, round(12 * np.sqrt(shares[list(pair)].prod())))
        counts = [filled[binned.classes == own] for own in pair]
        if binned.present is not None:  # which samples a pair shares is then no matter of chance
            shared = binned.present[list(pair)].all(axis=0)
            if shared.sum() < MIN_SAMPLES:
                return np.ones(grid.STEPS), 0
            genes = (binned.codes[binned.classes == own][:SOME_GENES, shared] for own in pair)
            counts = [margins(some, binned.bins) for some in genes]
        drawn = (drawn_like(each, tiles * LANES, rng) for each in counts)
        rows, columns = (rng.permuted(genes, axis=1) for genes in drawn)
        return shuffled_null(rows, columns, binned.bins, information, rng)

    null = PairNull(np.empty((count, count, grid.STEPS)), np.empty((count, count)))
    stretched = grid.step_of(grid.LOWER_EDGES * np.float32(binned.freedom))
    if not binned.freedom:  # nothing can be significant: the lowest step has a p-value of 1
        stretched[:] = 0
    results = in_order(of_classes, class_pairs, threads)
    for (a, b), (p_values, mean) in zip(class_pairs, results, strict=True):
        null.p_values[a, b] = null.p_values[b, a] = p_values[stretched]
        null.means[a, b] = null.means[b, a] = mean
    return null
