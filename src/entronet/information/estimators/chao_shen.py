"""Chao and Shen (2003): frequencies scaled by coverage, weighted by the chance to be seen."""

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.information.estimators.estimator import Estimator
from entronet.information.kernels.compile import kernel


@kernel
def _entropy(counts: Floats, cells: Floats, starts: Integers, totals: Floats) -> Floats:
    result = np.zeros(len(totals))
    for item, n in enumerate(totals):
        singletons = 0.0
        for entry in range(starts[item], starts[item + 1]):
            singletons += cells[entry] * (counts[entry] == 1)
        coverage = 1 - min(singletons, n - 1) / n
        for entry in range(starts[item], starts[item + 1]):
            p = coverage * counts[entry] / n
            if p < 1:
                result[item] += cells[entry] * p * np.log(p) / np.expm1(n * np.log1p(-p))
    return result


CHAO_SHEN = Estimator(lambda p: _entropy(p.counts, p.cells, p.starts, p.totals))
