"""Decide which pairs are significant, from their histogram and its null."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from entronet.arrays import Floats, Integers
from entronet.kernels import grid
from entronet.null import PairNull


@dataclass(frozen=True)
class Threshold:
    """The relevance network, as a rule for each pair of margin classes."""

    cutoff: Floats  # [class, class]: the least significant information, or infinity
    bias: Floats  # [class, class]: the null mean, less the lowest one if that is positive
    q_values: Floats  # [class, class, step]
    observed: Integers  # pairs at or above each step
    expected: Floats  # the same if all genes were independent
    significant: int
    false: float  # how many of those chance is expected to give, at most


def threshold(histograms: Iterable[grid.Histogram], null: PairNull, fdr: float) -> Threshold:
    """Benjamini and Hochberg's procedure. A pair takes the p-value of its step's lower edge."""
    histogram = reduce(np.add, (chunk.counts for chunk in histograms))
    p_values, place = np.unique(null.p_values, return_inverse=True)
    ranks = np.bincount(place.ravel(), histogram.ravel()).cumsum()
    adjusted = np.where(ranks > 0, p_values * histogram.sum() / np.maximum(ranks, 1), 1)
    q_values = np.minimum.accumulate(adjusted[::-1])[::-1][place]
    bias = (null.means - max(null.means.min(), 0)).astype(np.float32)
    passes = (q_values <= fdr) & (bias[..., None] < grid.LOWER_EDGES)
    digit = 10 ** (np.floor(np.log10(q_values)) - 2)  # the null is good to three digits at most
    return Threshold(
        cutoff=np.where(passes, grid.LOWER_EDGES, np.float32(np.inf)).min(axis=2),
        bias=bias,
        q_values=(np.rint(q_values / digit) * digit).astype(np.float32),
        observed=histogram.sum(axis=(0, 1))[::-1].cumsum()[::-1],
        expected=(histogram.sum(axis=2, keepdims=True) * null.p_values).sum(axis=(0, 1)),
        significant=int(histogram[passes].sum()),
        false=float(np.sum(histogram.sum(axis=2) * (null.p_values * passes).max(axis=2))),
    )
