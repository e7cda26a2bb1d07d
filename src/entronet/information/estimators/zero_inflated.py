"""ZIPshrink and ZINBshrink (Hausser 2006, section 2.4.3).

The K counts are taken as draws that are 0 with probability q, and otherwise Poisson or negative
binomial with mean mu and variance mu + alpha mu^2. Shrinkage then runs over the support (1 - q) K,
which at the maximum of the likelihood is min(K, n / mu). It is not rounded.
"""

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.information.estimators.estimator import Estimator, mixture_entropy
from entronet.information.estimators.profiles import Profiles
from entronet.information.estimators.shrink import intensity
from entronet.information.kernels.compile import inline, kernel, reordering_kernel

TERMS = 32
"""Terms of the likelihood's slope that are summed. The rest follow from Euler and Maclaurin."""


@inline
def _mean(ratio: float, alpha: float, mu: float) -> float:
    """The root of mu = (n / m) (1 - P(0)). Newton's method descends to it from any `mu` above."""
    for _ in range(100):
        log_zero = -np.log1p(alpha * mu) / alpha if alpha > 0 else -mu
        seen = 1 - np.exp(log_zero) if log_zero < -0.1 else -np.expm1(log_zero)
        step = (mu - ratio * seen) / (1 - ratio * (1 - seen) / (1 + alpha * mu))
        mu -= step
        if abs(step) < 1e-5 * mu:  # what is left is the square of that
            break
    return mu


@inline
def _bend(x: float) -> float:
    """(x - ln(1 + x)) / x^2."""
    if x < 1e-3:
        return 1 / 2 - x * (1 / 3 - x * (1 / 4 - x / 5))
    return float((x - np.log1p(x)) / (x * x))


@inline
def _partial_sum(k: float, alpha: float) -> float:
    """The sum of j / (1 + j alpha) over j < k, up to a constant, for k of at least TERMS."""
    r = 1 / (1 + k * alpha)
    return k * k * _bend(k * alpha) - k * r / 2 + r * r / 12 - (alpha * r * r) ** 2 / 120


@reordering_kernel
def _slope(
    counts: Floats, cells: Floats, above: Floats, n: float, alpha: float, mu: float
) -> float:
    """The slope in alpha of the profile log-likelihood. `above[j]` cells hold more than j."""
    total = -n * mu * _bend(alpha * mu)
    for j in range(len(above)):
        total += j * above[j] / (1 + j * alpha)
    for entry in range(len(counts)):
        if counts[entry] > TERMS:
            rest = _partial_sum(counts[entry], alpha) - _partial_sum(TERMS, alpha)
            total += cells[entry] * rest
    return total


@inline
def _overdispersed_mean(
    counts: Floats, cells: Floats, n: float, ratio: float, least: float, mu: float, slope: float
) -> float:
    """Follow alpha up from the Poisson fit `mu`, to the maximum or until mu is at its `least`."""
    above = np.zeros(int(min(counts.max(), TERMS)))
    for entry in range(len(counts)):
        above[int(min(counts[entry], TERMS)) - 1] += cells[entry]
    for j in range(len(above) - 1, 0, -1):
        above[j - 1] += above[j]
    # The root is sought in the slope times (1 + alpha mu)^2, which is close to a straight line.
    scale = guess = high_mu = mu
    low, high, high_slope = 0.0, np.inf, 0.0
    alpha, rose = 2 * slope / (n * mu), True
    for _ in range(200):
        new = _mean(ratio, alpha, guess)
        here = _slope(counts, cells, above, n, alpha, new) * (1 + alpha * scale) ** 2
        if here > 0 and new <= least:
            return least
        if here > 0 and high == np.inf:  # aim a little past where the line meets 0
            ahead = (alpha - low) * here / (slope - here) if here < slope else np.inf
            low, slope, mu, guess = alpha, here, new, new
            alpha += min(1.2 * ahead, 2 * alpha) + 1e-3 * alpha
            continue
        # Regula falsi, with Anderson and Bjorck's weights on an end that stays.
        if here > 0:
            high_slope *= max(1 - here / slope, 0.1) if rose else 1
            low, slope, mu = alpha, here, new
        else:
            slope *= 1 if rose else max(1 - here / high_slope, 0.1)
            high, high_slope, high_mu = alpha, here, new
        rose, share = here > 0, slope / (slope - high_slope)
        alpha, guess = low + share * (high - low), mu + share * (high_mu - mu)
        if abs(guess - new) < 5e-8 * new:
            break
    return guess


@kernel
def _fit(
    counts: Floats,
    cells: Floats,
    starts: Integers,
    totals: Floats,
    squares: Floats,
    occupied: Floats,
    size: float,
    negative_binomial: bool,
) -> tuple[Floats, Floats]:
    """Each profile's shrinkage intensity and support."""
    weights, supports = np.empty(len(totals)), np.full(len(totals), size)
    for item, n in enumerate(totals):
        if occupied[item] < min(n, size):  # otherwise the maximum is at q = 0
            ratio, least = n / occupied[item], n / size
            mu = _mean(ratio, 0.0, min(ratio, 2 * (ratio - 1)))
            slope = (squares[item] - n - n * mu) / 2
            if negative_binomial and mu > least and slope > 0:
                own = slice(starts[item], starts[item + 1])
                mu = _overdispersed_mean(counts[own], cells[own], n, ratio, least, mu, slope)
            # The support exceeds m, if only by less than rounding shows.
            supports[item] = min(size, max(n / mu, occupied[item] * (1 + 1e-15)))
        weights[item] = intensity(n, squares[item], supports[item])
    return weights, supports


def _estimator(negative_binomial: bool) -> Estimator:
    def fit(p: Profiles) -> tuple[Floats, Floats]:
        sums = p.totals, p.squares, p.occupied
        return _fit(p.counts, p.cells, p.starts, *sums, p.size, negative_binomial)

    def details(profiles: Profiles) -> dict[str, Floats]:
        weights, supports = fit(profiles)
        return {"intensity": weights, "structural_zeros": 1 - supports / profiles.size}

    return Estimator(lambda profiles: mixture_entropy(profiles, *fit(profiles)), details)


ZIPSHRINK = _estimator(negative_binomial=False)
ZINBSHRINK = _estimator(negative_binomial=True)
