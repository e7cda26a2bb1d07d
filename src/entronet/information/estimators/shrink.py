"""The James-Stein shrinkage estimator (Hausser 2006, section 2.4)."""

from typing import Any

import numpy as np

from entronet.core.arrays import Floats
from entronet.information.estimators.estimator import mixture
from entronet.information.kernels.compile import inline, kernel


@inline
def intensity(n: float, squares: float, size: float) -> float:
    """Equation 13. It is 1 where the denominator vanishes: for n = 1, and for uniform counts."""
    spread = (n - 1) * (squares - n * n / size)
    return min(1.0, (n * n - squares) / spread) if spread > 0 else 1.0


@kernel
def _intensities(totals: Any, squares: Any, size: float) -> Floats:
    result = np.empty(len(totals))
    for item in range(len(totals)):
        result[item] = intensity(float(totals[item]), float(squares[item]), size)
    return result


SHRINK = mixture(_intensities, needs_whole_counts=True)
