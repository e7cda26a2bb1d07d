"""Choose the genes of a large matrix of cells while it is still sparse."""

from dataclasses import replace
from typing import Any

import numpy as np

from entronet.core.arrays import Floats
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, counted
from entronet.genes.matching import match_names
from entronet.prepare.genes import collapse_to_genes
from entronet.prepare.perturbations import perturbations
from entronet.prepare.variance import excess_over_like

MOST_VALUES = 400_000_000
"""Preparing as many takes about 16 GiB."""
STEADY_GENES = 200
"""Abundant genes that are kept until the depth is known, as variable ones show the cell's type."""
ROWS_AT_ONCE = 1000


def densified(dataset: Dataset, most_variable: int | None, perturbed: str | None = None) -> Dataset:
    """A dense matrix. Its `wanted_genes` are the most variable ones, if a number is given."""
    values: Any = dataset.values
    needed = max(3, len(dataset.samples) // 100)
    seen, totals, means, variances = _moments(values)
    is_seen = seen >= needed
    action = f"Dropped {counted(int(np.sum(~is_seen)), 'row')} seen in fewer than {needed} samples."
    # A stand-in whose values are each row's total and place takes the names through every step.
    stand_in = replace(dataset, values=np.c_[totals, np.arange(len(totals)) / len(totals)])
    stand_in = stand_in.keeping(np.flatnonzero(is_seen), action)
    genes = collapse_to_genes(stand_in)
    rows = np.rint(genes.values[:, 1] * len(totals)).astype(int)
    names = np.array(genes.features)
    regulators = list(match_names(dataset.regulators or [], genes).values())
    is_chosen = np.ones(len(rows), bool)
    if dataset.wanted_genes is not None:
        is_chosen = np.isin(names, list(match_names(dataset.wanted_genes, genes).values()))
    excess = excess_over_like(means[rows], variances[rows]) if len(rows) else means[rows]
    wanted, action = dataset.wanted_genes, "Took the listed genes"
    if most_variable and most_variable < is_chosen.sum():
        order = np.lexsort((names, -excess, ~is_chosen))
        is_chosen = np.isin(np.arange(len(rows)), order[:most_variable])
        is_chosen |= np.isin(names, list(perturbations(genes, perturbed)[0]))
        wanted = names[is_chosen].tolist()
        action = f"Listed the {most_variable:,} genes that vary most for their level"
    is_kept = is_chosen | np.isin(names, regulators)
    is_kept[np.lexsort((-totals[rows], excess > 0))[:STEADY_GENES]] = True
    if is_kept.sum() * len(dataset.samples) > MOST_VALUES:
        raise InputError(
            f"{is_kept.sum():,} genes in {len(dataset.samples):,} cells are too many to hold. "
            "Choose genes, as with --set filter.most_variable=2000, or cells with --select."
        )
    if not is_kept.all():
        genes = genes.keeping(
            np.flatnonzero(is_kept), f"{action}, and kept steady ones too until the depth is known."
        )
    kept = rows[is_kept]
    return replace(
        genes,
        values=values[kept].astype(np.float32).toarray(),
        features=[dataset.features[row] for row in kept],
        symbols=[[gene] for gene in genes.features],
        wanted_genes=wanted,
    )


def _moments(values: Any) -> tuple[Floats, Floats, Floats, Floats]:
    """Each row's cells and total, and the mean and variance of its logarithms at one depth."""
    cells = values.shape[1]
    are_amounts = values.data.min(initial=0) >= 0 and (
        values.data.max(initial=0) > 30 or not np.any(values.data[:100_000] % 1)
    )
    depths = np.asarray(values.sum(axis=0), float).clip(1e-9)
    depths /= np.median(depths)
    parts = []
    for first in range(0, values.shape[0], ROWS_AT_ONCE):
        block = values[first : first + ROWS_AT_ONCE].astype(float)
        block.eliminate_zeros()
        totals = block.sum(axis=1)
        if are_amounts:
            block.data = np.log2(block.data / depths[block.indices] + 1)
        means = block.sum(axis=1) / cells
        parts.append(
            (np.diff(block.indptr), totals, means, block.power(2).sum(axis=1) / cells - means**2)
        )
    seen, totals, means, variances = map(np.concatenate, zip(*parts, strict=True))
    return seen, totals, means, variances
