"""The permutation null of mutual information, far into its tail.

A genome has 10^8 pairs, so p-values near 10^-10 decide the network, and no number of shuffles
reaches them. Multilevel splitting does: keep the shuffled tables above a level, copy them, let the
copies wander under the permutation distribution without falling below it, and raise the level.
A p-value is the product of the shares that passed each level.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import lgamma
from typing import Any

import numpy as np

from entronet.core.arrays import (
    LANES,
    MISSING,
    Codes,
    Floats,
    Information,
    Integers,
    Tables,
    margins,
)
from entronet.information.kernels import grid
from entronet.information.kernels.tables import Columns
from entronet.information.kernels.wander import swap, tables_of, wander

SMALLEST_P = 1e-13
PASSING = 0.25
"""The share of tables that pass a level."""
ROUNDS = 10
"""Estimates of each wandering table at each level."""
MOST_LEVELS = 64


@dataclass(frozen=True)
class Walk:
    """Shuffled pairs, and moves that keep the permutation distribution."""

    start: Integers  # [batch, ..., lane]
    move: Callable[[Any, int], None]  # in place, so many times
    longest: int  # moves between two estimates
    tables: Callable[[Any], Tables]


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
    xs, ys = np.divmod(_copies(steps, level, wanderers, rng), size)
    start = _swapping if is_sparse(bins, samples) else _wandering
    _fill_tail(p_values, level, start(rows[xs], columns[ys], bins, rng), information, rng)
    return p_values, float(values.mean(dtype=np.float64))


def is_sparse(bins: int, samples: int) -> bool:
    """Whether tables are large and mostly empty, as `freedman_diaconis` can make them."""
    return bins**2 > max(samples, 256)


def _wandering(xs: Codes, ys: Codes, bins: int, rng: np.random.Generator) -> Walk:
    """Pairs of genes as their tables, in which a move can shift many samples at once."""
    # Missing values get a bin of their own, so that moves also change which samples a pair shares.
    side = bins + int(max(xs.max(), ys.max()) == MISSING)
    cells = np.minimum(xs, bins).astype(np.uint16) * np.uint16(side) + np.minimum(ys, bins)
    tables = margins(cells, side**2)[:, :-1].reshape(-1, LANES, 1, side, side)
    log_factorials = np.array([lgamma(count + 1) for count in range(xs.shape[1] + 1)])
    return Walk(
        np.moveaxis(tables, 1, -1).astype(np.uint16, order="C"),
        lambda at, moves: wander(at, rng.random((len(at), LANES, moves, 4)), log_factorials),
        2 * side,
        lambda at: np.ascontiguousarray(at[:, :, :bins, :bins]),
    )


def _swapping(xs: Codes, ys: Codes, bins: int, rng: np.random.Generator) -> Walk:
    """Pairs of genes as their samples. In a sparse table nearly every move would find nothing."""
    samples = xs.shape[1]
    by_lane = np.stack([xs, ys], axis=1).reshape(-1, LANES, 1, 2, samples)
    return Walk(
        np.ascontiguousarray(np.moveaxis(by_lane, 1, -1)),
        lambda at, moves: swap(at, rng.integers(samples, size=(len(at), moves, LANES, 2))),
        max(2, samples // 8),
        lambda at: tables_of(at, bins),
    )


def _fill_tail(
    p_values: Floats, level: int, walk: Walk, information: Information, rng: np.random.Generator
) -> None:
    """Replace the p-values above `level`, starting from shuffled pairs that reach it."""
    at, steps = walk.start, grid.step_of(information(walk.tables(walk.start)))
    # Short walks stay above the level, and long ones are needed to stir a large table.
    lengths = np.geomspace(1, walk.longest, ROUNDS).round().astype(int)
    for _ in range(MOST_LEVELS):
        visited = []
        for moves in lengths:
            moved = at.copy()
            walk.move(moved, moves)
            new = grid.step_of(information(walk.tables(moved)))
            at += (moved - at) * (new >= level).astype(at.dtype)[:, None, None, None]
            steps = np.where(new >= level, new, steps)
            visited.append(steps)
        reaching = _reaching(np.bincount(np.ravel(visited), minlength=grid.STEPS))
        p_values[level:] = p_values[level] * reaching[level:]
        higher = int(np.argmax(reaching <= PASSING))
        if p_values[higher] < SMALLEST_P or reaching[-1] > PASSING:
            break  # deep enough, or no table with these margins holds more information
        if steps.max() >= higher:
            level = higher
            copies = _copies(steps.ravel(), level, steps.size, rng).reshape(steps.shape)
            batch, lane = np.divmod(copies, LANES)
            at = np.ascontiguousarray(np.moveaxis(at[batch, ..., lane], 1, -1))
            steps = steps[batch, lane]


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
