"""Put each cohort's values of a gene on a scale that all cohorts share."""

from collections.abc import Mapping, Sequence
from statistics import NormalDist

import numpy as np

from entronet.core.arrays import Floats, Integers, Mask, row_batches
from entronet.core.dataset import Dataset
from entronet.prepare.draws import draws

MOST_PATTERNS = 12
"""The sets of cohorts that a gene may be known in. Each pair of such sets needs a null."""


def rows_in(part: Dataset, genes: Sequence[str]) -> Integers:
    """Each gene's row in a cohort, or -1."""
    row = {gene: at for at, gene in enumerate(part.features)}
    return np.array([row.get(gene, -1) for gene in genes], int)


def common_scale(parts: Sequence[Dataset], genes: Sequence[str]) -> Floats:
    """The cohorts' values, each gene with its average level and spread in all, or NaN.

    A platform's own level is not the gene's, so levels are counted from the commonest genes.
    """
    rows = np.array([rows_in(part, genes) for part in parts])
    weights = (rows >= 0) * np.array([[len(part.samples)] for part in parts])
    means, spreads = (
        np.array([each(part.values, axis=1)[own] for part, own in zip(parts, rows, strict=True)])
        for each in (np.nanmean, np.nanstd)
    )
    cohorts = (rows >= 0).sum(axis=0)
    usual = [own & (cohorts == cohorts[own].max()) for own in rows >= 0]
    offsets = np.array([[np.median(mean[some])] for mean, some in zip(means, usual, strict=True)])
    level = offsets.mean() + _shared_levels(means - offsets, weights)[:, None]
    spread = np.average(spreads, axis=0, weights=weights)[:, None]
    blocks = []
    for part, own, mean, sd in zip(parts, rows, means, spreads, strict=True):
        scaled = level + spread * (part.values[own] - mean[:, None]) / sd[:, None]
        blocks.append(np.where(own[:, None] >= 0, scaled, np.nan).astype(np.float32))
    return np.hstack(blocks)


def _shared_levels(levels: Floats, weights: Integers) -> Floats:
    """Each gene's mean over [cohort, gene], shrunk by the share of it that the cohorts repeat.

    The ranking favours well-expressed regulators, and must not take a probe's offset for that.
    """
    mean, cohorts = np.average(levels, axis=0, weights=weights), np.count_nonzero(weights, axis=0)
    several = cohorts > 1
    if not several.any():
        return np.asarray(mean)
    squares = np.where(weights, levels - mean, 0)[:, several] ** 2
    noise = squares.sum() / (cohorts[several] - 1).sum()
    signal = max(mean[several].var() - noise * np.mean(1 / cohorts[several]), 0)
    return np.asarray(mean * signal / (signal + noise / cohorts + 1e-30))


def scores_within(parts: Mapping[str, Dataset], genes: Sequence[str]) -> tuple[Floats, Integers]:
    """Each gene's normal scores within each cohort's independent samples, and each one's cohort.

    Ties and single missing values get ranks at random. Left as they were, they would mark their
    cohort, and so link the genes that have them there.
    """
    rows = np.array([rows_in(part, genes) for part in parts.values()])
    is_known = _few_patterns(rows >= 0)
    blocks = []
    for (name, part), own, known in zip(parts.items(), rows, is_known, strict=True):
        count = part.independent_values.shape[1]
        columns = part.samples if part.pooled is None else [f"{at:05}" for at in range(count)]
        quantiles = np.array([NormalDist().inv_cdf((at + 0.5) / count) for at in range(count)])
        block = np.full((len(genes), count), np.nan, np.float32)
        for some in (np.flatnonzero(known)[batch] for batch in row_batches(block[known])):
            values = np.where(own[some, None] >= 0, part.independent_values[own[some]], np.nan)
            ranks = _ranks(values, draws([genes[at] for at in some], columns, f"cohort {name}"))
            block[some] = quantiles[ranks]
        blocks.append(block)
    return np.hstack(blocks), np.repeat(range(len(blocks)), [b.shape[1] for b in blocks])


def _ranks(values: Floats, chance: Floats) -> Integers:
    """Ranks from 0 without ties. `chance` orders equal values, and places the missing ones."""
    order = np.lexsort((chance, values))  # the missing come last
    known = np.count_nonzero(~np.isnan(values), axis=1, keepdims=True).clip(1)
    shares = np.where(np.isnan(values), chance, (order.argsort() + 0.5) / known)
    return shares.argsort(kind="stable").argsort()


def _few_patterns(is_measured: Mask) -> Mask:
    """[cohort, gene]. A gene with a rare set of cohorts takes the next common set that holds it.

    In the cohorts that it gains it is noise, which costs it some power and links it to nothing.
    """
    patterns, which, genes = np.unique(
        is_measured.T, axis=0, return_inverse=True, return_counts=True
    )
    if len(patterns) <= MOST_PATTERNS:
        return is_measured
    common = patterns[np.argsort(-genes, kind="stable")[: MOST_PATTERNS - 1]]
    common = np.vstack([common, np.ones(len(is_measured), bool)])
    common = common[np.argsort(common.sum(axis=1), kind="stable")]
    holds = (patterns[:, None] <= common).all(axis=2)
    return np.asarray(common[holds.argmax(axis=1)][which.ravel()].T)
