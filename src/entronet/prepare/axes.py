"""The directions in which the samples differ most."""

import numpy as np

from entronet.core.arrays import Floats, Mask, row_batches
from entronet.core.ranks import of_length_one, ranks_of, standardised

EXACT_UP_TO = 600
"""Samples. With more, the axes are sought in a random subspace (Halko et al. 2011)."""


def profiles(values: Floats, ranks: Floats | None = None) -> Floats:
    """Rows of mean 0 and length 1, halfway between the values and their ranks.

    Values show a gene that is on in a few samples, and ranks keep one outlier from ruling it.
    `ranks`, standardised, saves finding them again.
    """
    result = np.empty(values.shape, np.float32)
    for rows in row_batches(values):
        ranked = standardised(ranks_of(values[rows])) if ranks is None else ranks[rows]
        result[rows] = of_length_one(standardised(values[rows]) + ranked)
    return result


def standard_scores(rows: Floats, is_known: Mask) -> Floats:
    """From `profiles`: of variance 1 over the samples that have a value, however few those are."""
    return np.asarray(rows * np.sqrt(is_known.sum(axis=1, keepdims=True) - 1, dtype=np.float32))


def leading_axes(centred: Floats, count: int) -> tuple[Floats, Floats]:
    """Up to `count` principal axes, [sample, axis], and the sum of squares along each."""
    samples = centred.shape[1]
    if samples <= EXACT_UP_TO:
        basis, reduced = np.eye(samples, dtype=np.float32), centred
    else:
        basis = np.random.default_rng(0).standard_normal((samples, count + 20), np.float32)
        for _ in range(3):
            basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
        reduced = centred @ basis
    squares, turn = np.linalg.eigh((reduced.T @ reduced).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-5 * squares[-1])[::-1][:count]
    axes = (basis @ turn[:, kept]).astype(np.float32)
    # An axis has no sign of its own. This one does not depend on the order of genes or samples.
    return np.where((axes**3).sum(axis=0) < 0, -axes, axes), squares[kept].astype(np.float32)
