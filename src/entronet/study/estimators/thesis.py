"""The experiments behind figures 3 to 7 of Hausser's thesis."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from timeit import repeat

import numpy as np
from numpy.random import Generator
from scipy.special import entr
from scipy.stats import nbinom, poisson

from entronet.core.arrays import Floats, Integers
from entronet.information.counts import entropy, estimate
from entronet.settings.estimators import ESTIMATORS

CELLS, REPETITIONS = 100, 4000
SAMPLES = (5, 10, 20, 30, 50, 100, 300, 1000)
NAMES = list(ESTIMATORS)


def true_entropy(probabilities: Floats) -> Floats:
    return np.asarray(entr(probabilities).sum(axis=-1) / np.log(2))


def _dirichlet(a: float, rng: Generator, cells: int, draws: int) -> Floats:
    return rng.dirichlet(np.full(cells, a), draws)


def _half_dirichlet(rng: Generator, cells: int, draws: int) -> Floats:
    return np.pad(_dirichlet(10, rng, cells // 2, draws), ((0, 0), (0, cells // 2)))


def _zipf(rng: Generator, cells: int, draws: int) -> Floats:
    weights = 1 / np.arange(1, cells + 1)
    return np.tile(weights / weights.sum(), (draws, 1))


DISTRIBUTIONS: dict[str, Callable[[Generator, int, int], Floats]] = {
    **{f"Dirichlet({a})": partial(_dirichlet, a) for a in (0.005, 1, 10, 15)},
    "Half-Dirichlet(10)": _half_dirichlet,
    "Zipf": _zipf,
}


@dataclass(frozen=True)
class Errors:
    """Figures 3, 6 and 7. Arrays are [distribution, estimator, samples]."""

    mse: Floats
    mse_se: Floats
    bias: Floats
    frequency_mse: Floats  # NaN for an estimator with no frequencies
    typical: Floats  # [distribution, cell]
    zinb_against_zip: Integers  # tables where its q is higher, its entropy lower, and all tables

    def of(self, quantity: str, distribution: str, estimator: str) -> Floats:
        """One curve over SAMPLES."""
        place = list(DISTRIBUTIONS).index(distribution), NAMES.index(estimator)
        return np.asarray(getattr(self, quantity)[place])


def errors(seed: int) -> Errors:
    rng = np.random.default_rng(seed)
    mse, mse_se, bias, frequency_mse = np.full(
        (4, len(DISTRIBUTIONS), len(NAMES), len(SAMPLES)), np.nan
    )
    typical, against = [], np.zeros(3, int)
    for row, draw in enumerate(DISTRIBUTIONS.values()):
        for column, n in enumerate(SAMPLES):
            probabilities = draw(rng, CELLS, REPETITIONS)
            counts, truth = rng.multinomial(n, probabilities), true_entropy(probabilities)
            found = {name: estimate(counts, name, unit="bits") for name in NAMES}
            for at, each in enumerate(found.values()):
                place, error = (row, at, column), each.entropy - truth
                mse[place], bias[place] = np.mean(error**2), error.mean()
                mse_se[place] = np.std(error**2) / np.sqrt(REPETITIONS)
                if each.frequencies is not None:
                    frequency_mse[place] = (
                        np.sum((each.frequencies - probabilities) ** 2) / REPETITIONS
                    )
            zinb, zip_ = (
                np.array([found[name].structural_zeros, -found[name].entropy])
                for name in ("zinbshrink", "zipshrink")
            )
            against += [*np.sum(zinb > zip_ + 1e-9, axis=1), REPETITIONS]
        typical.append(probabilities[np.argsort(truth)[REPETITIONS // 2]])
    return Errors(mse, mse_se, bias, frequency_mse, np.array(typical), against)


@dataclass(frozen=True)
class Fits:
    """Figure 4: 60 samples in 40 cells. Arrays start with the distribution, then ZIP or ZINB."""

    distributions: list[str]
    probabilities: Floats
    observed: Floats  # the share of cells with each count, in one table
    fitted: Floats
    structural_zeros: Floats
    mean_structural_zeros: Floats  # over many tables


def fits(seed: int) -> Fits:
    rng, samples, cells = np.random.default_rng(seed), 60, 40
    counts, mean = np.arange(samples + 1), samples / cells
    distributions = ["Half-Dirichlet(10)", "Dirichlet(10)"]
    probabilities = np.array(
        [DISTRIBUTIONS[name](rng, cells, REPETITIONS) for name in distributions]
    )
    tables = rng.multinomial(samples, probabilities)
    zeros = np.stack(
        [
            np.asarray(estimate(tables, name).structural_zeros)
            for name in ("zipshrink", "zinbshrink")
        ],
        1,
    )
    observed = np.array(
        [np.bincount(table, minlength=len(counts)) / cells for table in tables[:, 0]]
    )
    fitted = []
    for shares, (q_zip, q_zinb) in zip(observed, zeros[..., 0], strict=True):
        # The estimator needs only q. For the picture, the dispersion is found again on a grid.
        alpha = np.geomspace(1e-6, 10, 400)[:, None]
        drawn = nbinom.pmf(counts, 1 / alpha, 1 / (1 + alpha * mean / (1 - q_zinb)))
        options = (1 - q_zinb) * drawn + q_zinb * (counts == 0)
        best = options[np.argmax(np.log(options) @ shares)]
        fitted.append(
            [(1 - q_zip) * poisson.pmf(counts, mean / (1 - q_zip)) + q_zip * (counts == 0), best]
        )
    return Fits(
        distributions,
        probabilities[:, 0],
        observed,
        np.array(fitted),
        zeros[..., 0],
        zeros.mean(axis=2),
    )


@dataclass(frozen=True)
class Priors:
    """Figure 5, right: the entropies of distributions drawn from Dirichlet(a), [a, draw]."""

    pseudocounts: list[float]
    entropies: Floats


def priors(seed: int) -> Priors:
    rng, pseudocounts = np.random.default_rng(seed), [0.005, 0.02, 0.1, 0.4, 1, 5]
    draws = [true_entropy(_dirichlet(a, rng, CELLS, 10_000)) for a in pseudocounts]
    return Priors(pseudocounts, np.array(draws))


@dataclass(frozen=True)
class Timings:
    """Figure 5, left: seconds an estimate, on batches drawn from Dirichlet(0.02)."""

    seconds: dict[str, float]


def timings(seed: int) -> Timings:
    rng = np.random.default_rng(seed)
    batches = [rng.multinomial(n, _dirichlet(0.02, rng, CELLS, 5000)) for n in (5, 35, 100, 1000)]

    def seconds(name: str) -> float:
        runs = repeat(lambda: [entropy(batch, name) for batch in batches], number=1, repeat=5)
        return min(runs) / sum(map(len, batches))

    return Timings(
        {name: seconds(name) for name in ("ml", "shrink", "zipshrink", "zinbshrink", "nsb")}
    )
