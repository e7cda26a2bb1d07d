"""Set aside the samples and rows from which nothing can be learnt."""

import numpy as np

from entronet.core.arrays import MAX_SAMPLES
from entronet.core.dataset import Dataset
from entronet.core.errors import MIN_SAMPLES, InputError, a_few, counted
from entronet.core.size import pair_count

MOST_PAIRS = 2 * 10**10
"""Those of 200,000 genes, which take 80 GB of disk."""


def drop_total(dataset: Dataset) -> Dataset:
    """Drop the line that a spreadsheet adds below a table, which would be linked to every gene."""
    last = dataset.features[-1]
    if last.lower().rstrip(":s") not in ("total", "grand total", "sum", "mean", "average"):
        return dataset
    return dataset.keeping(np.arange(len(dataset.features) - 1), f"Dropped the last row, {last!r}.")


def drop_empty_samples(dataset: Dataset) -> Dataset:
    """Drop samples with no value, and check how many are left."""
    empty = np.isnan(dataset.values).all(axis=0)
    if empty.any():
        names = [dataset.samples[at] for at in np.flatnonzero(empty)]
        action = f"Dropped {counted(len(names), 'sample')} with no values: {a_few(names)}."
        dataset = dataset.of_samples(np.flatnonzero(~empty), action)
    if not MIN_SAMPLES <= len(dataset.samples) <= MAX_SAMPLES:
        raise InputError(
            f"The matrix has {counted(len(dataset.samples), 'sample')} (columns). "
            f"A network needs {MIN_SAMPLES} to {MAX_SAMPLES:,}."
        )
    return dataset


def check_pairs(dataset: Dataset) -> None:
    genes = len(dataset.features)
    sources = len(dataset.regulators or dataset.features)
    if (pairs := pair_count(genes, sources)) > MOST_PAIRS:
        raise InputError(
            f"{genes:,} genes make {pairs:,} pairs, and the limit is {MOST_PAIRS:,}. Give "
            "--regulators or --annotation, or set filter.most_variable."
        )


def drop_uninformative(dataset: Dataset) -> Dataset:
    """Drop rows that are mostly missing or constant, and check how many are left."""
    needed = max(MIN_SAMPLES, -(-len(dataset.samples) // 2))
    sparse = np.count_nonzero(~np.isnan(dataset.values), axis=1) < needed
    if sparse.any():
        action = f"Dropped {counted(sparse.sum(), 'row')} with fewer than {needed} values."
        dataset = dataset.keeping(np.flatnonzero(~sparse), action)
    constant = np.fmin.reduce(dataset.values, axis=1) == np.fmax.reduce(dataset.values, axis=1)
    if constant.any():
        action = f"Dropped {counted(constant.sum(), 'constant row')}."
        dataset = dataset.keeping(np.flatnonzero(~constant), action)
    if len(dataset.features) < 2:
        raise InputError(
            f"A network needs 2 genes, and the matrix is left with {len(dataset.features)}. "
            + " ".join(step["action"] for step in dataset.steps[-3:])
        )
    return dataset
