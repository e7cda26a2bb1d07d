"""The estimator of Nemenman, Shafee and Bialek (2002).

It is the posterior mean entropy under a mixture of Dirichlet priors that is flat in the expected
entropy: an integral over the pseudocount. Tables of ordinary size share its nodes, so their terms
are looked up. Larger ones each get nodes round their own peak.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from entronet.core.arrays import MAX_SAMPLES, Floats, Integers
from entronet.information.estimators.estimator import Estimator
from entronet.information.estimators.nsb_terms import cell_terms, log_prior, total_terms
from entronet.information.estimators.profiles import Profiles
from entronet.information.kernels.compile import reordering_kernel
from entronet.information.kernels.elementary import exp
from entronet.information.kernels.vectors import load, store

MOST_SHARED_CELLS = 4096
WIDTH = 32
"""Terms added at once. A count's terms at all nodes must be a multiple of it."""


def moments(profiles: Profiles, *, with_sd: bool = False) -> Floats:
    """The posterior mean and standard deviation, [2, profile]. The latter is 0 unless asked for."""
    if profiles.size == 1:
        return np.zeros((2, len(profiles.totals)))
    most = int(profiles.totals.max())
    if most > MAX_SAMPLES or profiles.size > MOST_SHARED_CELLS:
        return np.hstack([_alone(profiles, item, with_sd) for item in range(len(profiles.totals))])
    cell_row, total_row = _shared(profiles.size, max(1 << most.bit_length(), 64), with_sd)
    by_count, count_rows = _look_up(cell_row, profiles.counts)
    by_total, total_rows = _look_up(total_row, profiles.totals)
    empty = profiles.size - profiles.occupied
    return _integrate(
        by_count, count_rows, profiles.cells, profiles.starts, empty, by_total, total_rows, with_sd
    )


def _look_up(row: Callable[[int], Floats], values: Floats) -> tuple[Floats, Integers]:
    """The rows of 0 and of each distinct value, and the place of each value's row among them."""
    whole = values.astype(np.intp)
    present = np.bincount(whole, minlength=1) > 0
    present[0] = True
    rows = np.array([row(value) for value in np.flatnonzero(present).tolist()])
    return rows, (present.cumsum() - 1)[whole]


@lru_cache(32)
def _shared(size: float, most: int, with_sd: bool) -> tuple[Callable[[int], Floats], ...]:
    """Terms by count and by total at Gauss-Legendre nodes in s = kappa / (kappa + scale)."""
    # The peak lies near min(n, K), but far above it for nearly even counts with n much above K.
    reach = max(min(most, size) * max(1, most / 1024) ** 0.5, most / 32)
    points, weights = _legendre(16 * int(np.ceil(max(64, 6 * reach**0.5) / 16)) * (1 + with_sd))
    kappa = reach / 2 * (1 + points) / (1 - points)
    log_weights = np.log(weights / (1 - points**2)) + log_prior(kappa, size)
    return (
        lru_cache(2048)(lambda count: cell_terms(np.array([float(count)]), kappa, size)[0]),
        lru_cache(2048)(lambda total: total_terms(np.array([float(total)]), kappa, log_weights)[0]),
    )


_legendre = lru_cache(None)(np.polynomial.legendre.leggauss)


def _alone(profiles: Profiles, item: int, with_sd: bool) -> Floats:
    """One profile by the trapezoid rule in ln kappa, refined until it resolves the peak."""
    own, size = slice(*profiles.starts[item : item + 2]), profiles.size
    counts, cells = np.r_[0, profiles.counts[own]], profiles.cells[own]
    n, empty = profiles.totals[item : item + 1], size - profiles.occupied[item : item + 1]
    low, high = -32, np.log(size) + np.log(n[0] + 1) + 32
    nodes = (high - low) / 0.4
    while True:
        t = np.linspace(low, high, WIDTH * int(nodes / WIDTH + 1))
        kappa = np.exp(t)
        by_count = cell_terms(counts, kappa, size)
        by_total = total_terms(n, kappa, log_prior(kappa, size))
        log_weights = by_total[0, 0] + cells @ by_count[1:, 0]
        weights = np.exp(log_weights - log_weights.max())
        if weights.sum() > 8 or t[1] - t[0] < 1e-9:
            break
        kept = np.flatnonzero(weights > 1e-15)
        first, last = max(kept[0] - 1, 0), min(kept[-1] + 1, len(t) - 1)
        low, high, nodes = t[first], t[last], 3 * (last - first)
    rows, starts = np.arange(1, len(counts)), np.array([0, len(cells)])
    return _integrate(by_count, rows, cells, starts, empty, by_total, np.zeros(1, np.intp), with_sd)


@reordering_kernel
def _integrate(
    by_count: Floats,
    count_rows: Integers,
    cells: Floats,
    starts: Integers,
    empty: Floats,
    by_total: Floats,
    total_rows: Integers,
    with_sd: bool,
) -> Floats:
    nodes = by_count.shape[2]
    terms = by_count.reshape(len(by_count), -1)
    result, sums = np.zeros((2, len(empty))), np.empty((3 if with_sd else 2) * nodes)
    weights = np.empty(nodes)
    for item in range(len(empty)):
        for at in range(0, len(sums), WIDTH):
            some = load(terms, (0, at), WIDTH) * empty[item]
            for entry in range(np.uintp(starts[item]), np.uintp(starts[item + 1])):
                some += load(terms, (count_rows[entry], at), WIDTH) * cells[entry]
            store(sums, (at,), some)
        own, first = by_total[total_rows[item]], sums[nodes : 2 * nodes]
        peak = -1e300
        for node in range(nodes):
            weights[node] = sums[node] + own[0, node]
            peak = weights[node] if weights[node] > peak else peak
        total = mean = 0.0
        for node in range(nodes):
            weights[node] = exp(weights[node] - peak)
            total += weights[node]
            mean += weights[node] * (own[2, node] - first[node] * own[1, node])
        result[0, item] = mean = mean / total
        if with_sd:
            variance = 0.0
            for node in range(nodes):
                share, psi = own[1, node], own[2, node]  # 1 / A and digamma(A + 1)
                rest, average = share / (1 + share), first[node] * share
                spread = sums[2 * nodes + node] * share - average * (average + 2) - rest
                within = rest * spread - own[3, node]  # the variance at this pseudocount
                variance += weights[node] * (within + (psi - average - mean) ** 2)
            result[1, item] = np.sqrt(max(variance / total, 0.0))
    return result


NSB = Estimator(
    lambda profiles: moments(profiles)[0],
    lambda profiles: {"sd": moments(profiles, with_sd=True)[1]},
)
