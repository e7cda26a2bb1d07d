"""The plug-in, or maximum likelihood, estimator."""

import numpy as np

from entronet.arrays import Floats, Tables
from entronet.estimators.joint import mixture_information, moments


def information(tables: Tables) -> Floats:
    """I(X;Y|Z) of the observed frequencies."""
    totals, _ = moments(tables)
    return mixture_information(tables, totals, np.zeros(totals.shape, np.float32))
