"""Mutual information with soft bins (Daub et al. 2004), whose tables are matrix products.

A value belongs to the two bins next to it, the more so the closer it is. The last bin's share is
what the others leave, so it takes no product.
"""

import numpy as np

from entronet.core.arrays import LANES, Floats
from entronet.information.kernels.compile import kernel
from entronet.information.kernels.elementary import vector_log
from entronet.information.kernels.vectors import load, repeat, store, view

BINS = 5
WIDTH = LANES // 4


@kernel
def memberships(positions: Floats, margins: Floats) -> Floats:
    """[bin, gene, sample], from positions between 0 and 1.

    A missing value belongs to the bins as the gene does on the whole, and so tells nothing.
    """
    genes, samples = positions.shape
    result = np.empty((BINS - 1, genes, samples), np.float32)
    for level in range(BINS - 1):
        for gene in range(genes):
            usual = margins[level, gene]
            for sample in range(samples):
                distance = abs(positions[gene, sample] * np.float32(BINS - 1) - np.float32(level))
                share = max(np.float32(1) - distance, np.float32(0))
                result[level, gene, sample] = usual if np.isnan(distance) else share
    return result


@kernel
def soft_information(joint: Floats, x_margins: Floats, y_margins: Floats) -> Floats:
    """[x, y], from `joint[x's bin, x, y's bin, y]` and `margins[bin, gene]`. A tile has the ys."""
    result = np.empty((joint.shape[1], LANES), np.float32)
    rest_of_column = np.empty((BINS, WIDTH), np.float32)
    for lane in range(0, LANES, WIDTH):
        y_entropy = repeat(np.float32(0), WIDTH)
        for b in range(BINS):
            p = load(y_margins, (b, lane), WIDTH)
            y_entropy -= p * vector_log(p)
        for x in range(len(result)):
            total = y_entropy
            for b in range(BINS):
                store(rest_of_column, (b, 0), load(y_margins, (b, lane), WIDTH))
            for a in range(BINS):
                rest = repeat(x_margins[a, x], WIDTH)
                total -= rest * vector_log(rest)
                for b in range(BINS):
                    if b == BINS - 1:
                        p = rest
                    elif a == BINS - 1:
                        p = load(rest_of_column, (b, 0), WIDTH)
                    else:
                        p = load(joint, (a, x, b, lane), WIDTH)
                    rest -= p
                    store(rest_of_column, (b, 0), load(rest_of_column, (b, 0), WIDTH) - p)
                    # Rounding can leave an empty cell just below 0, so the sign bit is cleared.
                    total += p * vector_log(view(view(p, np.int32) & 0x7FFFFFFF, np.float32))
            store(result, (x, lane), total)
    return result
