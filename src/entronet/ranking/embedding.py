"""What the ranking needs to know of the whole matrix before it is cut into chunks."""

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.core.arrays import Floats, row_batches
from entronet.core.dataset import Dataset
from entronet.core.ranks import ranks_of, standardised
from entronet.core.size import Cost, Size
from entronet.core.stage import Output, Parent, Scope, stage
from entronet.ranking import Embedding

SHRINKAGE = 0.8
"""The weight of the identity in the correlation matrix (Schäfer and Strimmer 2005)."""
GENES_TO_COMPARE_SAMPLES = SAMPLES_TO_COMPARE_WITH = 5000


def _cost(size: Size, scope: Scope) -> Cost:
    seconds = size.values * (0.1 + min(size.samples, SAMPLES_TO_COMPARE_WITH) / 1e4)
    return Cost(
        seconds, 30 * size.values + min(size.samples, size.genes) ** 2 / 3e4, 12 * size.values
    )


@stage(
    parents={"dataset": Parent("prepare")},
    outputs={"embedding": Output("embedding.npz")},
    cost=_cost,
)
def embedding(dataset: Dataset, shrinkage: float = SHRINKAGE, *, weigh: bool = True) -> Embedding:
    """The arguments after the dataset are for benchmarks/accuracy.py."""
    order, sources = dataset.sources_first()
    values, ranks, positions = (np.empty(dataset.values.shape, np.float32) for _ in range(3))
    means, deviations = np.empty((2, len(values)))
    for rows in row_batches(values):
        some = dataset.values[order[rows]]
        means[rows], deviations[rows] = np.nanmean(some, axis=1), np.nanstd(some, axis=1)
        ranks[rows] = ranks_of(some)
        values[rows] = standardised(some)
        # Halfway between values, where a knock-out stands out, and ranks, which fill all bins.
        mixed = np.where(np.isnan(some), np.nan, values[rows] + standardised(ranks[rows]))
        mixed -= np.nanmin(mixed, axis=1, keepdims=True)
        positions[rows] = mixed / np.nanmax(mixed, axis=1, keepdims=True)
    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        weights = sample_weights(values) if weigh else np.ones_like(values[0])
        weights /= weights.sum()
        margins = np.hstack([_margins(positions[rows], weights) for rows in row_batches(values)])
        whitened = _whitened(values, weights, shrinkage)
    leverage = np.einsum("ij,ij->i", whitened, whitened)
    whitened /= np.sqrt(leverage)[:, None]
    genes, scales = [dataset.features[gene] for gene in order], np.sqrt(leverage / (1 - leverage))
    levels = (means - np.median(means)) / np.median(deviations)
    return Embedding(genes, sources, weights, ranks, positions, margins, whitened, scales, levels)


def sample_weights(values: Floats) -> Floats:
    """One over the number of samples like each, so that replicates count about once."""
    some = values[:: len(values) // GENES_TO_COMPARE_SAMPLES + 1]
    samples = standardised(np.ascontiguousarray(some.T))
    # Of very many cells, some stand for all.
    step = len(samples) // SAMPLES_TO_COMPARE_WITH + 1
    others = np.ascontiguousarray(samples[::step])
    alike = np.concatenate(
        [
            np.square(np.square(np.maximum(samples[first : first + 256] @ others.T, 0))).sum(axis=1)
            for first in range(0, len(samples), 256)
        ]
    )
    if step > 1:
        alike[::step] -= 1  # a sample's likeness to itself stands for no others
        alike = 1 + step * alike
    return np.asarray(1 / np.maximum(alike, 1))


def _margins(positions: Floats, weights: Floats) -> Floats:
    from entronet.information.kernels.softbins import BINS, memberships

    shares = memberships(positions, np.zeros((BINS, len(positions)), np.float32)) @ weights
    shares /= ~np.isnan(positions) @ weights
    return np.vstack([shares, np.maximum(1 - shares.sum(axis=0), 0)])


def _whitened(values: Floats, weights: Floats, shrinkage: float) -> Floats:
    """W such that 1 - W W' is, but for a factor, the inverse of the shrunk correlation matrix.

    By Woodbury's identity that takes no matrix of genes by genes. Overwrites `values`.
    """
    values -= (values @ weights)[:, None]
    values *= np.sqrt(weights)
    values /= np.sqrt(np.einsum("ij,ij->i", values, values))[:, None]
    if values.shape[1] > len(values):  # the same products in fewer dimensions
        parts = np.array_split(values, -(-values.shape[1] // 4096), axis=1)
        products = sum(part @ part.T for part in (each.astype(float) for each in parts))
        values = np.linalg.cholesky(products + 1e-9 * np.eye(len(values))).astype(np.float32)
    ridge = shrinkage / (1 - shrinkage) * np.eye(values.shape[1])
    root = np.linalg.cholesky(values.T @ values + ridge)
    return np.asarray(values @ np.linalg.inv(root).T.astype(np.float32))
