"""False discovery rates of a list of tests."""

import numpy as np

from entronet.core.arrays import Floats
from entronet.network.threshold import false_discovery_rates, rounded

SMALLEST = 1e-30
"""No null distribution is known further out."""


def q_values(p_values: Floats, tests: float | None = None) -> Floats:
    """Benjamini and Hochberg's. If there were more `tests`, these are the most significant."""
    order, found = np.argsort(p_values, kind="stable"), np.empty(len(p_values), np.float32)
    chance = p_values[order] * (tests or len(p_values))
    found[order] = rounded(false_discovery_rates(chance, np.ones(len(order))).clip(SMALLEST))
    return found
