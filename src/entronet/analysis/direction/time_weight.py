"""How far these time courses can be trusted to tell direction."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from entronet.analysis.direction.lag import (
    PAST,
    PRESENT,
    Intervals,
    blended,
    lag_scores,
    source_cost,
)
from entronet.core.arrays import Floats, Integers
from entronet.core.ranks import standardised
from entronet.core.threads import in_order

TRIED_TARGETS = 256
# Between each two values, a sign goes from counting for nothing to counting in full.
REPLICATED = (2.5, 5.0)
"""Drifting genes and bacteria have up to 3, and DREAM's simulations 18 to 38."""
AGREEING = (0.03, 0.15)
"""The targets that have one best source by past and present: 0.02 in bacteria, 0.2 in DREAM4."""
EXPLAINED = (0.2, 0.5)
"""What the past explains over what the present does: 0.2 to 0.4 in bacteria, 0.6 to 1 in DREAM4."""
OUTDONE = (1.2, 2.0)
"""The same ratio, where it needs no agreement. Chance gives about 1."""


def time_weight(intervals: Intervals, threads: int) -> float:
    """From 0 to 1, by a sample of the targets.

    If regulation is seen at work, the lags hold in both halves of the data. And the sources' past
    explains far more than their present, or else about as much and by the same sources. Where
    samples lie too far apart to show it, or genes only follow a common programme, lags mislead.
    """
    genes = intervals.values.shape[1]
    tried = np.argsort(intervals.values[0].var(axis=1))[:: genes // TRIED_TARGETS + 1]

    def beyond_chance(blend: Sequence[float]) -> Floats:
        scores = lag_scores(intervals, blended(intervals, blend), tried)
        return np.asarray(np.maximum(scores**2 - source_cost(intervals.sources), 0))

    if not (replicated := _ramp(_replication(intervals, tried, threads), REPLICATED)):
        return 0.0
    past, present = in_order(beyond_chance, (PAST, PRESENT), threads)
    is_explained = past.any(axis=1) & present.any(axis=1)
    agreeing = np.sum(is_explained & (past.argmax(axis=1) == present.argmax(axis=1)))
    # Neither share may rest on a few targets.
    share = agreeing / max(present.any(axis=1).sum(), len(tried) / 2)
    ratio = past.sum() / (present.sum() + 20 + len(tried) / 10)
    alike = min(_ramp(share, AGREEING), _ramp(ratio, EXPLAINED))
    return min(replicated, max(alike, _ramp(ratio, OUTDONE)))


def _ramp(value: float, ends: tuple[float, float]) -> float:
    return float(np.interp(value, ends, (0, 1)))


def _replication(intervals: Intervals, targets: Integers, threads: int) -> float:
    """How the best sources in each half of the intervals fare in the other, as a normal score.

    Genes that only drift explain one another too, but not the same ones in both halves.
    """

    def of_half(half: Integers) -> Floats:
        steps = standardised(intervals.steps[:, half])
        own = replace(intervals, values=intervals.values[..., half], steps=steps[steps.any(axis=1)])
        return lag_scores(own, blended(own, PAST), targets)

    halves = list(
        in_order(of_half, np.array_split(np.arange(intervals.steps.shape[1]), 2), threads)
    )
    surprises = []
    for one, other in halves, halves[::-1]:
        rows = np.flatnonzero(one.max(axis=1) ** 2 > source_cost(intervals.sources))
        places = np.searchsorted(np.sort(other, None), other[rows, one[rows].argmax(axis=1)])
        surprises += list(-np.log(1 - places / other.size))  # by chance, of mean and variance 1
    return float((np.sum(surprises) - len(surprises)) / np.sqrt(len(surprises) + 1))
