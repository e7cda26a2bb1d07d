"""Evidence from perturbations: how far a target moves in the samples where a source was changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import LANES, Floats, Integers
from entronet.core.ranks import standardised

RIDGE = 10.0
"""A pattern across samples is played down from where it has about ten times the usual variance."""
PRIOR_SAMPLES = 4
"""The weight of the usual gene's variance in a gene's own, as in limma (Smyth 2004)."""
MEDIAN_NORMAL = 0.6745
"""The median size of a normal score."""


@dataclass(frozen=True)
class Effects:
    """The perturbed sources and all genes, as vectors over whitened samples."""

    sources: Integers
    doses: Floats  # [perturbed source, dimension], of length 1
    genes: Floats  # [gene, dimension]
    priors: Floats  # the usual gene's sum of squares, in each gene's units
    scales: Floats  # of each perturbed source's scores
    weights: Floats  # from 0 to 1: how clearly each perturbation took


def effects_of(values: Floats, changed: Mapping[int, list[int]], sources: int) -> Effects | None:
    """`changed` has the samples in which each gene was changed. None if no source can be judged."""
    samples = values.shape[1]
    rows = np.array([gene for gene in sorted(changed) if gene < sources], int)
    natural = values.copy()
    for gene, members in changed.items():
        natural[gene, members] = np.nan  # a gene's own knock-out is no other gene's effect
    rows = rows[np.sum(~np.isnan(natural[rows]), axis=1) >= 2]
    if not len(rows):
        return None
    scores = standardised(natural) * np.float32(np.sqrt(samples))
    whiten = _whitening(scores)
    genes = whiten(scores)
    variances = np.nanvar(values, axis=1)
    priors = np.median(np.sum(genes**2, axis=1)) * np.median(variances) / variances

    is_changed = np.array([np.isin(np.arange(samples), changed[gene]) for gene in rows])
    means, spreads = (each(natural[rows], 1, keepdims=True) for each in (np.nanmean, np.nanstd))
    spreads = np.sqrt(spreads**2 + np.median(variances) / samples)
    shifts = np.where(is_changed, np.nan_to_num((values[rows] - means) / spreads), 0)
    moved = np.sqrt(np.sum(shifts**2, axis=1) / is_changed.sum(axis=1))
    # A knock-down weighs less than a knock-out, and overexpression counts the other way. Where the
    # source's own RNA does not move, as after some edits, all its samples weigh the same.
    graded = np.sign(shifts) * np.sqrt(abs(shifts))
    doses = whiten(standardised(np.where(moved[:, None] > 2, graded, is_changed)))
    doses /= np.linalg.norm(doses, axis=1, keepdims=True)

    medians = np.concatenate(
        [
            np.median(_sizes(genes, priors, doses[first : first + LANES]), axis=0)
            for first in range(0, len(rows), LANES)
        ]
    )
    # A perturbation that moves most genes does so indirectly.
    scales = np.maximum(medians, np.median(medians)).clip(MEDIAN_NORMAL / 4) / MEDIAN_NORMAL
    # In the genes' own units, so that a few that move far can show it.
    by_sample = standardised(genes.T * np.sqrt(variances))
    effective_genes = variances.sum() ** 2 / np.sum(variances**2)
    agreement = np.array([_agreement(by_sample[changed[gene]], effective_genes) for gene in rows])
    beyond_chance = moved - 1 - 1 / np.sqrt(is_changed.sum(axis=1))
    weights = np.maximum(beyond_chance, 10 * agreement).clip(0, 1)
    weights *= np.interp(weights.mean(), (0.05, 0.2), (0, 1))  # wrong labels give about 0.05
    return Effects(rows, doses, genes, priors, scales, weights)


def _whitening(scores: Floats) -> Callable[[Floats], Floats]:
    """Generalised least squares: what many genes do together, as in a batch, says little.

    The patterns come from the products of samples or of genes, whichever are fewer.
    """
    is_wide = scores.shape[1] > len(scores)
    sizes, axes = np.linalg.eigh(
        (scores @ scores.T if is_wide else scores.T @ scores).astype(float)
    )
    sizes, axes = sizes.clip(1e-3), axes.astype(np.float32)
    patterns = scores.T @ (axes / np.sqrt(sizes, dtype=np.float32)) if is_wide else axes
    removed = (1 - np.sqrt(RIDGE / (RIDGE + sizes / len(scores)))).astype(np.float32)
    return lambda rows: rows - (rows @ patterns * removed) @ patterns.T


def _agreement(replicates: Floats, genes: float) -> float:
    """Their mean correlation, less what chance may give."""
    count = len(replicates)
    if count < 2:
        return 0
    mean = (np.sum(replicates.sum(axis=0) ** 2) - count) / (count * (count - 1))
    return float(mean - 2 / np.sqrt(genes * count * (count - 1) / 2))


def _sizes(genes: Floats, priors: Floats, doses: Floats) -> Floats:
    """[gene, source]: the root of 2n I(dose; gene), which is about the size of a normal score."""
    samples = genes.shape[1]
    explained = (genes @ doses.T) ** 2
    total = np.sum(genes**2, axis=1) + priors * PRIOR_SAMPLES / samples
    return np.asarray(np.sqrt(-(samples + PRIOR_SAMPLES) * np.log1p(-explained / total[:, None])))


def effect_scores(effects: Effects, targets: Integers) -> Floats:
    """[target, perturbed source], of which half are below 0.67."""
    return _sizes(effects.genes[targets], effects.priors[targets], effects.doses) / effects.scales
