"""Evidence from time: what a source's past says of a target's next value (Granger 1969)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.core.ranks import standardised
from entronet.prepare.times import Course

FEWEST_INTERVALS = 8
LAGGED, PAST, PRESENT = (0.15, 0.5, 0.35), (0, 0.7, 0.3), (1, 0, 0)
"""Ways to blend a source at the end of an interval, at its start, and one time before."""
MOST_SOURCES, MOST_STEPS = 256, 300
"""The most sources and steps in one target's regression."""
RIDGE = 0.04
STEP_COST = 14.0
"""In units of chi squared, as is a source's cost, which grows with the number of sources."""
BURN_IN, SWEEPS = 10, 110


@dataclass(frozen=True)
class Intervals:
    """From each time of a course to the next. Replicates are averaged."""

    values: Floats  # [end, start or one before; gene; interval]
    sources: int
    steps: Floats  # [step, interval]: "this course up to this time", for stimuli that are unknown
    draws: Floats


def intervals_of(
    values: Floats, sources: int, courses: Sequence[Course], seed: int
) -> Intervals | None:
    """The intervals of all courses, or None if they are too few."""
    means = [_means(values, course) for course in courses if len(course) > 1]
    lengths = np.array([each.shape[1] - 1 for each in means], int)
    if lengths.sum() < FEWEST_INTERVALS:
        return None
    shifted = [[m[:, 1:], m[:, :-1], np.hstack([m[:, :1], m[:, :-2]])] for m in means]
    course, place = np.repeat(np.arange(len(means)), lengths), np.arange(lengths.sum())
    ends = np.unique(np.linspace(0, len(place) - 1, MOST_STEPS).round().astype(int))[:, None]
    steps = standardised(((course == course[ends]) & (place <= ends)).astype(float))
    draws = np.random.default_rng(seed).logistic(size=(SWEEPS, MOST_SOURCES + MOST_STEPS))
    return Intervals(np.concatenate(shifted, axis=2), sources, steps, draws)


def _means(values: Floats, course: Course) -> Floats:
    """[gene, time]. A missing value is the gene's mean in the course, or else in all samples."""

    def mean(some: Floats, otherwise: Floats) -> Floats:
        known = np.sum(~np.isnan(some), axis=1)
        return np.where(known, np.nansum(some, axis=1) / known.clip(1), otherwise)

    usual = mean(values[:, np.concatenate(course)], np.zeros(len(values)))
    return np.column_stack([mean(values[:, members], usual) for members in course])


def blended(intervals: Intervals, blend: Sequence[float]) -> Floats:
    """[source, interval]: each source's blend of its three times, standardised."""
    return standardised(np.tensordot(blend, intervals.values[:, : intervals.sources], axes=1))


def lag_scores(intervals: Intervals, sources: Floats, targets: Integers) -> Floats:
    """[target, source]: the root of 2n I(source; target's next value | the other terms).

    That is about the size of a normal score, and 1 by chance. The other terms are the target's own
    value, and those sources and steps that a sparse regression draws.
    """
    from entronet.information.kernels.selection import added_information

    count = sources.shape[1]
    ends, starts = (standardised(each[targets]).astype(float) for each in intervals.values[:2])
    changes = standardised(ends - starts * np.sum(ends * starts, axis=1, keepdims=True))
    promise = (changes @ sources.T) ** 2 / (1 + RIDGE - (starts @ sources.T) ** 2)
    scores = np.ones(promise.shape, np.float32)
    for row in np.flatnonzero(changes.any(axis=1)):
        others = np.flatnonzero(np.arange(len(sources)) != targets[row])
        if len(others) > MOST_SOURCES:
            best = np.argpartition(-promise[row, others], MOST_SOURCES)[:MOST_SOURCES]
            others = others[np.sort(best)]
        columns = np.vstack([sources[others], intervals.steps, changes[row]], dtype=float)
        columns -= np.outer(columns @ starts[row], starts[row])
        products = columns @ columns.T + np.diag(np.r_[np.full(len(columns) - 1, RIDGE), 0])
        costs = np.full(len(columns) - 1, STEP_COST)
        costs[: len(others)] = source_cost(len(sources))
        most = min(count // 3, 40)
        added = added_information(products, costs, float(count), most, intervals.draws, BURN_IN)
        scores[row, others] = np.sqrt(added[: len(others)])
    return scores


def source_cost(sources: int) -> float:
    """A little more than chance gives the best of so many."""
    return float(2 * np.log(max(sources, 20)) + 1)
