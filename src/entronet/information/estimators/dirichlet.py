"""The entropy of the frequencies (count + a) / (n + K a), for a pseudocount a."""

from collections.abc import Callable
from typing import Any

import numpy as np

from entronet.core.arrays import Floats
from entronet.information.estimators.estimator import Estimator, mixture


def dirichlet(pseudocount: Callable[[Floats, float], Any]) -> Estimator:
    """The estimator whose pseudocount is this function of n and K."""

    def intensity(totals: Any, squares: Any, size: float) -> Floats:
        n = np.asarray(totals, np.float64)
        prior = size * pseudocount(n, size)
        return np.asarray(prior / np.maximum(n + prior, 1e-300))

    return mixture(intensity, needs_whole_counts=False)


ML = dirichlet(lambda n, size: 0)
JEFFREYS = dirichlet(lambda n, size: 1 / 2)
LAPLACE = dirichlet(lambda n, size: 1)
SCHURMANN_GRASSBERGER = dirichlet(lambda n, size: 1 / size)
MINIMAX = dirichlet(lambda n, size: np.sqrt(n) / size)
