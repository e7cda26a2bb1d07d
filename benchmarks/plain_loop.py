"""The obvious compiled way to a matrix of shrinkage MI, as a baseline."""

import math

import numba
import numpy as np

from entronet.core.arrays import Codes, Floats


def histogram_loop(codes: Codes, bins: int) -> Floats:
    """Count each pair's table, shrink it, and take its information."""
    genes, n = codes.shape
    cells = bins * bins
    result = np.zeros((genes, genes), np.float32)
    counts = np.empty(cells, np.int32)
    rows, columns = np.empty(bins), np.empty(bins)
    for x in range(genes):
        for y in range(x):
            counts[:] = 0
            for sample in range(n):
                counts[np.uintp(codes[x, sample] * bins + codes[y, sample])] += 1
            squares = 0.0
            for cell in range(cells):
                squares += (counts[cell] / n) ** 2
            misfit = (n - 1) * (squares - 1 / cells)
            intensity = min(1.0, (1 - squares) / misfit) if misfit > 0 else 1.0
            rows[:], columns[:], total = 0, 0, 0.0
            for a in range(bins):
                for b in range(bins):
                    p = intensity / cells + (1 - intensity) * counts[a * bins + b] / n
                    rows[a] += p
                    columns[b] += p
                    total += p * math.log(p) if p > 0 else 0
            for a in range(bins):
                total -= rows[a] * math.log(rows[a]) + columns[a] * math.log(columns[a])
            result[x, y] = total
    return result


plain_loop = numba.njit(fastmath=True, error_model="numpy")(histogram_loop)
