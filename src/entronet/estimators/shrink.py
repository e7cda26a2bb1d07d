"""The James-Stein shrinkage estimator (Hausser 2006, section 2.4)."""

import numpy as np

from entronet.arrays import Floats, Integers, Tables
from entronet.estimators.joint import mixture_information, moments
from entronet.kernels.compile import inline, kernel


@inline
def intensity(n: float, squares: float, cells: float) -> float:
    """The weight of the uniform target, from the sum of the counts and of their squares."""
    spread = (n - 1) * (cells * squares - n * n)
    return min(1.0, cells * (n * n - squares) / spread) if spread > 0 else 1.0


@kernel
def _intensities(totals: Integers, squares: Integers, cells: int) -> Floats:
    result = np.empty(totals.shape, np.float32)
    for batch in range(len(totals)):
        for lane in range(totals.shape[1]):
            n = float(totals[batch, lane])
            result[batch, lane] = intensity(n, float(squares[batch, lane]), float(cells))
    return result


def information(tables: Tables) -> Floats:
    """I(X;Y|Z) of the shrunk frequencies."""
    totals, squares = moments(tables)
    cells = tables.size // totals.size
    return mixture_information(tables, totals, _intensities(totals, squares, cells))
