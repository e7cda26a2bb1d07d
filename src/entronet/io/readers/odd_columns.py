"""Columns whose values show that they are no samples, whatever they are called."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from entronet.core.arrays import Floats, Mask
from entronet.core.dataset import Dataset
from entronet.core.errors import a_few, counted

FEWEST_ROWS, MOST_ROWS = 30, 300
FEWEST_VALUES = 20
"""Other than 0, for a column's kind to be told."""


def without_odd_columns(dataset: Dataset) -> Dataset:
    """Set aside a second measure, p-values, positions and other statistics, with a warning."""
    values = dataset.values[:: len(dataset.values) // MOST_ROWS + 1]
    if len(values) < FEWEST_ROWS or values.shape[1] < 4:
        return dataset
    values = np.nan_to_num(values, posinf=0, neginf=0)
    is_clear = np.count_nonzero(values, axis=0) >= FEWEST_VALUES
    signs: dict[str, Callable[[Floats], Mask]] = {
        "hold fractions where the others hold counts": _fractions_among_counts,
        "lie between 0 and 1 as the others do not": _shares,
        "are neither named like the others nor follow them": lambda v: _strangers(
            v, dataset.samples
        ),
    }
    for sign, find in signs.items():
        if (odd := find(values) & is_clear).any():
            names = a_few(dataset.samples[at] for at in np.flatnonzero(odd))
            action = (
                f"Set aside {counted(int(odd.sum()), 'column')}, of those that {sign}: {names}."
            )
            kept = dataset.of_samples(np.flatnonzero(~odd), action)
            return without_odd_columns(
                kept.warned(f"{action} If they are samples, add --measure all.")
            )
    return dataset


def _fraction_share(values: Floats) -> Floats:
    """Of each column's values other than 0."""
    return np.asarray(
        np.sum(values != np.rint(values), axis=0) / np.count_nonzero(values, axis=0).clip(1)
    )


def _fractions_among_counts(values: Floats) -> Mask:
    shares = _fraction_share(values)
    are_counts = (shares == 0) & (values.min(axis=0) >= 0) & (values.max(axis=0) > 1)
    is_divided = np.all((shares == 0) | (shares > 0.8))
    return np.asarray((shares > 0.8) & is_divided & (are_counts.sum() >= max(4, len(shares) / 4)))


def _shares(values: Floats) -> Mask:
    are_shares = (values.min(axis=0) >= 0) & (values.max(axis=0) <= 1)
    is_divided = np.all(are_shares | (values.max(axis=0) > 5)) and 0.25 < are_shares.mean() <= 0.5
    return np.asarray(are_shares & is_divided & (_fraction_share(values) > 0))


def _strangers(values: Floats, names: list[str]) -> Mask:
    """Samples agree on which genes are high, and their names differ mostly in numbers."""
    shapes = [re.sub(r"\d+", "0", name) for name in names]
    times = Counter(shapes)
    is_lone = np.array([times[shape] == 1 and "0" not in shape for shape in shapes])
    if not 0 < is_lone.mean() <= 0.25:
        return np.zeros(len(names), bool)
    # Ties get one rank, so that the rows' order makes no columns alike.
    ranks = np.array([np.sort(column).searchsorted(column) for column in values.T], float)
    ranks -= ranks.mean(axis=1, keepdims=True)
    ranks /= np.linalg.norm(ranks, axis=1, keepdims=True).clip(1e-9)
    usual = ranks[~is_lone].mean(axis=0)
    agreement = ranks @ usual / max(np.linalg.norm(usual), 1e-9)
    are_whole = _fraction_share(values) == 0
    stands_out = np.median(agreement[~is_lone]) > 0.7 or (are_whole & ~are_whole[~is_lone].any())
    return np.asarray(is_lone & (agreement < 0.4) & stands_out)
