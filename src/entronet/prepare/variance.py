"""How much a gene varies, beyond what its level predicts."""

import numpy as np

from entronet.core import arrays
from entronet.core.arrays import Floats

GENES_A_STEP, MOST_STEPS = 100, 30


def excess_variance(values: Floats) -> Floats:
    """The logarithm of each gene's variance, less the median of the genes of like mean.

    Faint genes are the noisiest, so by variance alone they would be chosen first.
    """
    return excess_over_like(arrays.means(values), arrays.variances(values))


def excess_over_like(means: Floats, variances: Floats) -> Floats:
    """`excess_variance`, from the genes' means and variances."""
    logs = np.log(variances.clip(1e-30))
    steps = np.array_split(np.argsort(means), np.clip(len(means) // GENES_A_STEP, 1, MOST_STEPS))
    centres, usual = ([np.median(each[step]) for step in steps] for each in (means, logs))
    return np.asarray(logs - np.interp(means, centres, usual))
