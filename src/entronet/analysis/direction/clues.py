"""Gather all kinds of evidence on each target's best sources."""

from dataclasses import dataclass

import numpy as np

from entronet.analysis.direction.effect import Effects, effect_scores
from entronet.analysis.direction.lag import LAGGED, Intervals, blended, lag_scores
from entronet.core.arrays import LANES, Floats, Integers, Mask, concatenate
from entronet.core.threads import in_order

CHANCE_EFFECT = 0.8
"""The mean size of a normal score."""
TRUSTED = 0.5
"""The weight from which a kind of evidence is said to tell a direction."""
UNRELATED = -1.0
"""The ranking's score, without its source's part, of a pair that was no candidate."""


@dataclass(frozen=True)
class Clues:
    """[target, candidate]: each target's best sources. Lag and effect are normal scores."""

    source: Integers
    static: Floats
    lag: Floats
    effect: Floats


def clues_of(
    candidate: Integers,
    candidate_score: Floats,
    intervals: Intervals | None,
    effects: Effects | None,
    lag_weight: float,
    effect_weights: Floats,
    kept: int,
    threads: int,
) -> Clues:
    """Each target's `kept` best sources by all the evidence, the best first."""
    genes, sources = len(candidate), len(effect_weights)
    lagged = blended(intervals, LAGGED) if intervals else np.empty(0)

    def of_tile(first: int) -> Clues:
        targets = np.arange(first, min(first + LANES, genes))
        static, lag, effect = (
            np.full((len(targets), sources), usual, np.float32)
            for usual in (UNRELATED, 1, CHANCE_EFFECT)
        )
        np.put_along_axis(static, candidate[targets], candidate_score[targets], axis=1)
        if intervals:
            lag[:] = lag_scores(intervals, lagged, targets)
        if effects:
            effect[:, effects.sources] = effect_scores(effects, targets)
        total = static + lag_weight * lag + effect_weights * (effect - CHANCE_EFFECT)
        total[targets[:, None] == np.arange(sources)] = -np.inf
        best = np.argpartition(total, -kept, axis=1)[:, -kept:]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(total, best, 1)), 1)
        return Clues(best, *(np.take_along_axis(each, best, 1) for each in (static, lag, effect)))

    return concatenate(in_order(of_tile, range(0, genes, LANES), threads))


def evidence_of(clues: Clues, places: Integers, by_time: float, trust: Floats) -> Integers:
    """Places in EVIDENCE. A kind counts if chance gives its score to less than one target, and it
    exceeds that of the reverse edge by 1.
    """
    genes, kept = clues.source.shape
    source, target = clues.source.flat[places], places // kept
    keys = (np.arange(genes)[:, None] * genes + clues.source).ravel()
    order = np.argsort(keys)
    reverse = order[np.searchsorted(keys, source * genes + target, sorter=order) % len(keys)]
    has_reverse = keys[reverse] == source * genes + target
    least = max(3.0, np.sqrt(2 * np.log(genes)))

    def tells(scores: Floats) -> Mask:
        theirs = np.where(has_reverse, scores.flat[reverse], 0)
        return np.asarray(scores.flat[places] > np.maximum(least, theirs + 1))

    by_lag = tells(clues.lag) & (by_time >= TRUSTED)
    by_effect = tells(clues.effect) & (trust[source] >= TRUSTED)
    return np.select([by_lag & by_effect, by_effect, by_lag], [3, 2, 1])
