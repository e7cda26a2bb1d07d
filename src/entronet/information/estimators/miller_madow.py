"""The plug-in estimate with its first-order bias added back (Miller 1955)."""

import numpy as np

from entronet.core.arrays import Floats
from entronet.information.estimators.dirichlet import ML
from entronet.information.estimators.estimator import Estimator
from entronet.information.estimators.profiles import Profiles


def entropy(profiles: Profiles) -> Floats:
    """ML + (m - 1) / 2n, for m occupied cells."""
    bias = np.maximum(profiles.occupied - 1, 0) / np.maximum(2 * profiles.totals, 1)
    return np.asarray(ML.entropy(profiles) + bias)


MILLER_MADOW = Estimator(entropy)
