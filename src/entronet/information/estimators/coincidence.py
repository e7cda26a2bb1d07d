"""NSB's limit for an unbounded alphabet and few coincidences. It needs only their number."""

import numpy as np
from scipy.special import digamma, zeta

from entronet.core.arrays import Floats
from entronet.information.estimators.estimator import Estimator
from entronet.information.estimators.profiles import Profiles


def entropy(profiles: Profiles) -> Floats:
    """gamma - ln 2 + 2 ln n - digamma(n - m). It is too high unless n - m is far below n."""
    n = profiles.totals
    return np.asarray(np.euler_gamma + np.log(n * n / 2) - digamma(n - profiles.occupied))


COINCIDENCE = Estimator(entropy, lambda p: {"sd": np.sqrt(zeta(2, p.totals - p.occupied))})
