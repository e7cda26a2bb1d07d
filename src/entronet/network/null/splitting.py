"""The permutation null of mutual information, far into its tail.

A genome has 10^8 pairs, so p-values near 10^-10 decide the network, and no number of shuffles
reaches them. Multilevel splitting does: keep the shuffled tables above a level, copy them, let the
copies wander under the permutation distribution without falling below it, and raise the level.
A p-value is the product of the shares that passed each level.
"""

from math import lgamma

import numpy as np

from entronet.core.arrays import LANES, Codes, Floats, Information, Integers, Tables
from entronet.information.kernels import grid
from entronet.information.kernels.bitsets import bit_sets, count_triplets
from entronet.information.kernels.tables import Columns
from entronet.information.kernels.wander import wander

SMALLEST_P = 1e-13
PASSING = 0.25
"""The share of tables that pass a level."""
ROUNDS = 10
"""Estimates of each wandering table at each level."""
MOST_LEVELS = 64


def shuffled_null(
    rows: Codes, columns: Codes, bins: int, information: Information, rng: np.random.Generator
) -> tuple[Floats, float]:
    """The p-value of each step and the mean: from all shuffled pairs, then from the highest."""
    size, samples = rows.shape
    tiles = Columns(columns, bins)
    values = np.concatenate(
        [tiles.estimate(some, information) for some in np.split(rows, size // LANES)]
    )
    steps = grid.step_of(values).ravel()
    p_values = _reaching(np.bincount(steps, minlength=grid.STEPS))

    wanderers = 3 * size
    level = int(min(np.sum(p_values > wanderers / steps.size), steps.max()))
    xs, ys = np.divmod(_copies(steps, level, wanderers, rng).astype(np.int32), size)
    # Missing values get a bin of their own, so that moves also change which samples a pair shares.
    codes = np.minimum(np.concatenate([rows, columns]), bins)
    sets = bit_sets(codes, bins + int(codes.max() == bins))
    tables = count_triplets(sets, bit_sets(0 * rows[:1], 1), xs, ys + size, 0 * xs)

    def of_shared(tables: Tables) -> Floats:
        return information(np.ascontiguousarray(tables[:, :, :bins, :bins]))

    _fill_tail(p_values, level, tables, samples, of_shared, rng)
    return p_values, float(values.mean(dtype=np.float64))


def _fill_tail(
    p_values: Floats,
    level: int,
    tables: Tables,
    samples: int,
    information: Information,
    rng: np.random.Generator,
) -> None:
    """Replace the p-values above `level`, starting from shuffled tables that reach it."""
    log_factorials = np.array([lgamma(count + 1) for count in range(samples + 1)])
    for _ in range(MOST_LEVELS):
        steps, visits = grid.step_of(information(tables)), np.zeros(grid.STEPS, np.int64)
        # Short walks stay above the level, and long ones are needed to stir a large table.
        for moves in np.geomspace(1, 2 * tables.shape[2], ROUNDS).round().astype(int):
            moved = tables.copy()
            wander(moved, rng.random((*steps.shape, moves, 4)), log_factorials)
            new = grid.step_of(information(moved))
            tables += (moved - tables) * (new >= level)[:, None, None, None]
            steps = np.where(new >= level, new, steps)
            visits += np.bincount(steps.ravel(), minlength=grid.STEPS)
        reaching = _reaching(visits)
        p_values[level:] = p_values[level] * reaching[level:]
        higher = int(np.argmax(reaching <= PASSING))
        if p_values[higher] < SMALLEST_P or reaching[-1] > PASSING:
            break  # deep enough, or no table with these margins holds more information
        if steps.max() >= higher:
            level = higher
            batch, lane = np.divmod(_copies(steps.ravel(), level, steps.size, rng), LANES)
            copied = tables[batch.reshape(steps.shape), ..., lane.reshape(steps.shape)]
            tables = np.ascontiguousarray(np.moveaxis(copied, 1, -1))


def _reaching(counts: Integers) -> Floats:
    """The share at or above each step, where a step that none reached is as rare as the highest.

    It may be no rarer: margins that were not drawn, or have died out, can go higher.
    """
    return np.asarray(
        np.maximum(counts[::-1].cumsum()[::-1], counts[counts > 0][-1]) / counts.sum()
    )


def _copies(steps: Integers, level: int, size: int, rng: np.random.Generator) -> Integers:
    """`size` places among those that reach the level, each about equally often."""
    return np.resize(rng.permutation(np.flatnonzero(steps >= level)), size)
