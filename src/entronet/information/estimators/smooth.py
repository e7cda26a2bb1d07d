"""The plug-in information of a table whose neighbouring bins are blended.

The other estimators give the same value for any order of the bins. This one spreads each bin over
the two nearest of half as many knots, as the linear B-splines of Daub et al. (2004) spread each
value. So a table has few free cells, and a sample in the next bin counts almost as one in the same.
"""

from functools import cache

import numpy as np

from entronet.core.arrays import Floats, Tables
from entronet.information.kernels.blending import blended_information


def knots(bins: int) -> int:
    """One for every two bins."""
    return max(2, (bins + 1) // 2)


@cache
def weights(bins: int) -> Floats:
    """[bin, knot]. A bin's weights are whole numbers, so that sums of them are exact."""
    span, last = max(bins - 1, 1), knots(bins) - 1
    distances = np.subtract.outer(np.arange(bins) * last, np.arange(last + 1) * span)
    return np.maximum(span - abs(distances), 0).astype(np.float32)


def smooth_information(tables: Tables) -> Floats:
    """I(X;Y|Z), with X and Y blended."""
    return blended_information(tables, weights(tables.shape[2]))
