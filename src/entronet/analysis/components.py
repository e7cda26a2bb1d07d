"""The samples' principal components, and the characteristics that go with them."""

from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import Floats, row_batches
from entronet.core.characteristics import as_numbers, labels_of
from entronet.core.dataset import Dataset

GENES = 2000
"""The most variable are used."""
MOST_LEVELS = 24


@dataclass(frozen=True)
class Components:
    scores: Floats  # [component, sample]
    shares: Floats  # of the variance
    explained: dict[str, Floats]  # adjusted R² with each component, the most telling first


def components(dataset: Dataset) -> Components:
    """The first two."""
    spread = [np.nanvar(dataset.values[rows], axis=1) for rows in row_batches(dataset.values)]
    values = dataset.values[np.argsort(-np.concatenate(spread), kind="stable")[:GENES]]
    values = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))
    # Subspace iteration finds the first few at a small part of the cost of them all.
    basis = np.random.default_rng(0).standard_normal((values.shape[1], 8), np.float32)
    for _ in range(20):
        basis = np.linalg.qr(values.T @ (values @ basis))[0]
    _, singular, turn = np.linalg.svd(values @ basis, full_matrices=False)
    scores, shares = (singular[:, None] * turn @ basis.T)[:2], singular[:2] ** 2 / np.sum(values**2)
    found = {
        name: _explained(scores, labels_of(each)) for name, each in dataset.characteristics.items()
    }
    usable = {name: each for name, each in found.items() if each is not None}
    return Components(scores, shares, dict(sorted(usable.items(), key=lambda i: -i[1] @ shares)))


def _explained(scores: Floats, labels: list[str]) -> Floats | None:
    """None unless most samples have the characteristic, and it is a number or forms groups."""
    if 2 * labels.count("") > len(labels):
        return None
    if (numbers := as_numbers(labels)) is not None:
        known = np.isfinite(numbers)
        design = np.c_[np.ones(known.sum()), numbers[known] - numbers[known].mean()]
    else:
        known, levels = np.array(labels) != "", sorted(set(labels) - {""})
        if not 2 <= len(levels) <= min(MOST_LEVELS, known.sum() / 2):
            return None
        design = (np.array(labels)[known, None] == levels).astype(float)
    given = scores[:, known].T
    left = given - design @ np.linalg.lstsq(design, given)[0]
    noise = (left**2).sum(axis=0) / (len(design) - design.shape[1])
    return np.asarray(np.clip(1 - noise / given.var(axis=0, ddof=1).clip(1e-300), 0, 1))
