"""The permutation null of mutual information, far into its tail.

A genome has 10^8 pairs, so p-values near 10^-10 decide the network and no number of shuffles
reaches them. Multilevel splitting does (Cerou and Guyader 2007): keep the shuffled tables above a
level, copy them, let the copies wander under the permutation distribution without falling below
it, and raise the level. A p-value is the product of the shares that passed each level.
"""

from math import lgamma

import numpy as np

from entronet.arrays import LANES, Codes, Floats, Integers, Tables
from entronet.discretize import Binned
from entronet.estimators import Estimator, load_estimator
from entronet.kernels import grid
from entronet.kernels.tables import Columns
from entronet.kernels.wander import wander
from entronet.null import PairNull
from entronet.threads import in_order

SMALLEST_P = 1e-13
PASSING = 0.25
ROUNDS = 10
MOST_LEVELS = 64


def pair_null(binned: Binned, estimator: str, seed: int, threads: int) -> PairNull:
    """The null of each pair of classes, over shuffles of genes drawn from them."""
    count = int(binned.classes.max()) + 1
    class_pairs = [(a, b) for a in range(count) for b in range(a + 1)]
    # The errors of many classes average out, so each can do with fewer tables.
    batches = int(np.clip(192 // len(class_pairs), 6, 48))
    information = load_estimator(estimator)

    def one(pair: tuple[int, int]) -> tuple[Floats, float]:
        rng = np.random.default_rng([seed, *pair])
        rows, columns = (_shuffled(binned, number, rng) for number in pair)
        tables = next(Columns(columns, binned.bins).tables(rows, binned.bins))
        start = _pick(tables, rng.permutation(LANES * LANES)[: batches * LANES])
        p_values = _tail(start, binned.codes.shape[1], information, rng)
        return p_values, float(information(tables).mean())

    null = PairNull(np.empty((count, count, grid.STEPS)), np.empty((count, count)))
    results = in_order(one, class_pairs, threads)
    for (a, b), (p_values, mean) in zip(class_pairs, results, strict=True):
        null.p_values[a, b] = null.p_values[b, a] = p_values
        null.means[a, b] = null.means[b, a] = mean
    return null


def _shuffled(binned: Binned, number: int, rng: np.random.Generator) -> Codes:
    """A tile of shuffled genes of one class. Sorting first makes sample order irrelevant."""
    genes = rng.choice(np.flatnonzero(binned.classes == number), LANES)
    return rng.permuted(np.sort(binned.codes[genes], axis=1), axis=1)


def _pick(tables: Tables, numbers: Integers) -> Tables:
    """Whole batches of tables, chosen by their number batch * LANES + lane."""
    picked = np.moveaxis(tables, -1, 1)[np.divmod(numbers.reshape(-1, LANES), LANES)]
    return np.ascontiguousarray(np.moveaxis(picked, 1, -1))


def _tail(tables: Tables, samples: int, information: Estimator, rng: np.random.Generator) -> Floats:
    """The chance of reaching each step of the grid, starting from shuffled tables."""
    log_factorials = np.array([lgamma(count + 1) for count in range(samples + 1)])
    p_values = np.ones(grid.STEPS)
    steps: Integers = grid.step_of(information(tables))
    level, bins = 0, tables.shape[2]
    for _ in range(MOST_LEVELS):
        visits = np.zeros(grid.STEPS)
        for moves in np.geomspace(1, 2 * bins, ROUNDS).round().astype(int):
            moved = tables.copy()
            wander(moved, rng.random((*steps.shape, moves, 4)), log_factorials)
            new = grid.step_of(information(moved))
            tables += (moved - tables) * (new >= level)[:, None, None, None]
            steps = np.where(new >= level, new, steps)
            visits += np.bincount(steps.ravel(), minlength=grid.STEPS)
        # A step that no table reached is as rare as one visit: all that is known of it.
        reaching = np.maximum(visits[::-1].cumsum()[::-1], 1)
        p_values[level:] = p_values[level] * reaching[level:] / visits.sum()
        higher = int(np.argmax(reaching <= PASSING * visits.sum()))
        passed = np.flatnonzero(steps >= higher)
        if len(passed):
            level = higher
            if p_values[level] < SMALLEST_P:
                break
            copies = np.resize(rng.permutation(passed), steps.size)
            tables, steps = _pick(tables, copies), steps.ravel()[copies].reshape(steps.shape)
        elif reaching[higher] == 1:
            break  # no table with these margins holds more information
    return p_values
