"""What regression leaves of a covariate: genes that are silent or noisier in some levels."""

import numpy as np

from entronet.arrays import Floats, Integers, Mask


def equalise_levels(values: Floats, levels: Integers, rng: np.random.Generator) -> Mask:
    """Give each gene that differs between levels its overall distribution in each, in place.

    Samples keep their order within a level, and ties fall at random. Returns the genes changed.
    """
    differs = _differs(values, levels)
    for row in np.flatnonzero(differs):
        known = np.flatnonzero(~np.isnan(values[row]))
        gene, level = values[row, known], levels[known]
        order, sizes = np.lexsort((rng.random(len(gene)), gene, level)), np.bincount(level)
        ranks = np.arange(len(gene)) - np.repeat(sizes.cumsum() - sizes, sizes)
        shares = (ranks + rng.random(len(gene))) / np.repeat(sizes, sizes)
        values[row, known[order]] = np.sort(gene)[(shares * len(gene)).astype(int)]
    return differs


def _differs(values: Floats, levels: Integers) -> Mask:
    """Pearson's test of the levels against each gene's outer quarters and middle, at about 3%."""
    low, high = np.nanquantile(values, [0.25, 0.75], axis=1, keepdims=True)
    parts = values <= low, (values > low) & (values <= high), values > high
    counts = np.array(parts, np.float32) @ np.eye(levels.max() + 1, dtype=np.float32)[levels]
    expected = counts.sum(0) * counts.sum(2, keepdims=True) / counts.sum((0, 2))[:, None]
    statistics = ((counts - expected) ** 2 / np.maximum(expected, 1e-9)).sum((0, 2))
    freedom = (counts.any(2).sum(0) - 1) * int(levels.max())
    return np.asarray(statistics > freedom + 2 * np.sqrt(2 * freedom) + 1)
