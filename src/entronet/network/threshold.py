"""Decide which pairs are significant, from their histogram and its null."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.core.stage import Output, Parent, stage
from entronet.information.kernels import grid
from entronet.network.null.pairs import PairNull


@dataclass(frozen=True)
class Threshold:
    """The relevance network, as a rule for each pair of margin classes."""

    cutoff: Floats  # [class, class]: the least significant information, or infinity
    bias: Floats  # [class, class]: the null mean, less the lowest one if that is positive
    chance: Floats  # [class, class, step]: the p-value times the number of pairs
    q_values: Floats  # the same shape
    observed: Integers  # pairs at or above each step
    expected: Floats  # the same if all genes were independent
    significant: int
    false: float  # how many of those chance is expected to give, at most


@stage(
    parents={"histograms": Parent("pairs", "histogram"), "null": Parent("pair_null")},
    settings=["network.fdr"],
    outputs={"threshold": Output("threshold.npz", place="evidence")},
)
def threshold(histograms: Iterable[grid.Histogram], null: PairNull, fdr: float) -> Threshold:
    """Benjamini and Hochberg's procedure. A pair takes the p-value of its step's lower edge."""
    histogram = reduce(np.add, (chunk.counts for chunk in histograms))
    chance = (null.p_values * histogram.sum()).astype(np.float32)
    levels, place = np.unique(chance, return_inverse=True)
    q_values = false_discovery_rates(levels, np.bincount(place.ravel(), histogram.ravel()))[place]
    bias = (null.means - max(null.means.min(), 0)).astype(np.float32)
    passes = (q_values <= fdr) & (bias[..., None] < grid.LOWER_EDGES)
    return Threshold(
        cutoff=np.where(passes, grid.LOWER_EDGES, np.float32(np.inf)).min(axis=2),
        bias=bias,
        chance=chance,
        q_values=rounded(q_values),
        observed=histogram.sum(axis=(0, 1))[::-1].cumsum()[::-1],
        expected=(histogram.sum(axis=2, keepdims=True) * null.p_values).sum(axis=(0, 1)),
        significant=int(histogram[passes].sum()),
        false=float(chance[passes & (histogram > 0)].max(initial=0)),
    )


def raised(rule: Threshold, most_chance: float) -> Threshold:
    """With cutoffs that pass only the pairs within `most_chance`, and any witnesses of those."""
    least = np.where(rule.chance <= most_chance, grid.LOWER_EDGES, np.inf).min(axis=2)
    weakest = (np.maximum(least, rule.cutoff) - rule.bias).min()
    near = 1e-4  # nats: ample for a witness that ties
    return replace(
        rule, cutoff=np.maximum(rule.cutoff, weakest - near + rule.bias, dtype=np.float32)
    )


def false_discovery_rates(chance: Floats, pairs: Floats | Integers) -> Floats:
    """The lowest rate of any list that reaches each level of significance.

    `chance` rises, and is how many of all tested pairs would reach each level by chance. `pairs`
    are how many of the list are at that level.
    """
    listed = pairs.cumsum()
    rates = np.where(listed > 0, chance.astype(np.float64) / np.maximum(listed, 1), 1)
    return np.minimum.accumulate(np.minimum(rates, 1)[::-1])[::-1]


def rounded(rates: Floats) -> Floats:
    """To three digits, as the null is good to no more."""
    digit = 10 ** (np.floor(np.log10(rates)) - 2)
    return np.asarray(np.rint(rates / digit) * digit, np.float32)
