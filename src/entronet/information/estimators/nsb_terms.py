"""The terms of NSB's integrand, at nodes kappa = K beta.

With a = count + beta for each of the K cells and A = n + kappa, the evidence and the moments of the
entropy under a Dirichlet(beta) prior are sums of one term a cell, and of terms in n alone.
"""

import numpy as np
from scipy.special import digamma, gammaln, zeta

from entronet.core.arrays import Floats


def _log_rising(x: Floats, k: Floats) -> Floats:
    """The sum of ln(1 + j / x) over j < k. At large x a difference of ln Gamma would lose it."""

    def stirling(z: Floats) -> Floats:
        r = 1 / z
        return r * (1 / 12 - r * r * (1 / 360 - r * r / 1260))

    large, small = np.maximum(x, 30), np.minimum(x, 30)
    series = (large + k - 0.5) * np.log1p(k / large) - k + stirling(large + k) - stirling(large)
    direct: Floats = gammaln(small + k) - gammaln(small) - k * np.log(small)
    return np.where(x > 30, series, direct)


def log_prior(kappa: Floats, size: float) -> Floats:
    """The prior density of ln kappa, which is flat in the expected entropy."""

    def rest(x: Floats) -> Floats:  # 1 - x trigamma(x + 1)
        r = 1 / np.maximum(x, 50)
        series = r * (1 / 2 - r * (1 / 6 - r * r * (1 / 30 - r * r / 42)))
        return np.where(x > 50, series, 1 - x * zeta(2, x + 1))

    beta = kappa / size
    direct = kappa * zeta(2, kappa + 1) - beta * zeta(2, beta + 1)
    return np.log(np.where(kappa < 1, direct, rest(beta) - rest(kappa)))


def cell_terms(counts: Floats, kappa: Floats, size: float) -> Floats:
    """[count, term, node]: of the log evidence, the mean entropy and its mean square."""
    beta = kappa / size
    a = counts[:, None] + beta
    psi = digamma(a + 1)
    square = a * (psi * (psi + 2) + 1 / (a + 1) + (a + 1) * zeta(2, a + 2))
    return np.stack([_log_rising(beta, counts[:, None]), a * psi, square], axis=1)


def total_terms(totals: Floats, kappa: Floats, log_weights: Floats) -> Floats:
    """[total, term, node]: the rest of the log weight, 1 / A, digamma(A + 1), trigamma(A + 2)."""
    mass = totals[:, None] + kappa
    log_weight = log_weights - _log_rising(kappa, totals[:, None])
    return np.stack([log_weight, 1 / mass, digamma(mass + 1), zeta(2, mass + 2)], axis=1)
