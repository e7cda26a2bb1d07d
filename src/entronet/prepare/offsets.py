"""Each sample's overall level, from the genes that tell it best."""

import numpy as np

from entronet.core.arrays import Floats, Mask, variances
from entronet.core.dataset import Dataset
from entronet.core.errors import counted
from entronet.core.ranks import standardised
from entronet.prepare.draws import draws
from entronet.prepare.ties import tied_floor

FEWEST_GENES = 20
"""With fewer, the genes' own variation cannot be told from the samples'."""
MANY_GENES = 1000
"""With so many, no programme is a large part of them."""
ROUNDS = 4


def offsets_of(logs: Floats) -> tuple[Floats, Floats]:
    """What each sample adds to all genes, and the variance that each gene lacks: see `weigh`."""
    centred = logs - np.nanmean(logs, axis=1, keepdims=True)
    known = (~np.isnan(centred)).astype(np.float32)
    offsets = np.nansum(centred, axis=0) / known.sum(axis=0).clip(1)
    for _ in range(ROUNDS):
        residuals = centred - offsets
        residuals -= np.nanmean(residuals, axis=1, keepdims=True)
        weights, lacking = weigh(residuals)
        # A gene that is often missing is seen only where it is high, and understates the level.
        weights *= known.mean(axis=1) ** 20
        offsets += weights @ np.nan_to_num(residuals) / (weights @ known).clip(1e-300)
    return offsets - np.median(offsets), lacking


def weigh(residuals: Floats) -> tuple[Floats, Floats]:
    """Each gene's weight in the samples' levels, and the variance that it lacks.

    Genes weigh by their precision, and in a small panel those that vary together share one weight.
    An error in a level is common to all genes, and would link the few that are steadier than it.
    With the variance that they lack, their correlation is 1 / sqrt(samples), which goes unnoticed.
    """
    samples = residuals.shape[1]
    own = variances(residuals).astype(np.float64).clip(1e-12)
    precision = 1 / own
    for _ in range(20):
        cap = max(precision.sum() / np.sqrt(samples), 2 * np.median(precision))
        precision = np.minimum(precision, cap)
    lacking = (1 / precision - own).clip(0) * (precision < 1 / own)
    if len(residuals) < MANY_GENES:
        genes = standardised(residuals)
        precision /= 1 + np.sum((genes @ genes.T - 2 / np.sqrt(samples)).clip(0), axis=1)
    return precision / precision.sum(), lacking


def with_noise(dataset: Dataset, lacking: Floats) -> Dataset:
    """Give the genes the variance that `weigh` found them to lack. Among many genes, none does."""
    rows = np.flatnonzero(lacking)
    if not len(rows):
        return dataset
    uniform = draws([dataset.features[row] for row in rows], dataset.samples, "steady")
    values = dataset.values.copy()
    values[rows] += (uniform - 0.5) * np.sqrt(12 * lacking[rows, None])
    genes = counted(len(rows), "gene")
    action = f"Added noise to {genes} so steady that errors in the samples' levels would link them."
    return dataset.after(action, values=values)


def moves_all(values: Floats) -> bool:
    """Whether nine in ten of these genes rise with the others, as under a technical cause."""
    genes = standardised(values)
    with_others = genes @ genes.sum(axis=0) - np.einsum("gs,gs->g", genes, genes)
    return bool(np.mean(with_others > 0) >= 0.9)


def spared(before: Floats, after: Floats) -> tuple[Mask, str]:
    """The genes that are better left as they were, [gene, 1], and the words for that.

    Where the samples really differ in level, normalising steadies three genes in four. Otherwise it
    follows the biology, and would link the genes that it makes more variable to that.
    """
    is_worse = (variances(after) > variances(before))[:, None]
    is_telling = tied_floor(before).mean(axis=1) < 0.1  # zeros stay zeros at any level
    is_worse[~is_telling] = False
    is_worse &= 4 * is_worse.sum() > is_telling.sum()
    rows = counted(int(is_worse.sum()), "row")
    return is_worse, f", but for {rows} that it would make more variable" if is_worse.any() else ""


def has_offsets(logs: Floats) -> bool:
    """Whether the samples' levels can and should be made equal."""
    return len(logs) >= MANY_GENES or (len(logs) >= FEWEST_GENES and moves_all(logs))
