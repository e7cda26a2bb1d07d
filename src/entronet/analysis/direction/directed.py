"""Add the evidence from time and from perturbations to the ranking's, for each direction apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.analysis.direction import EVIDENCE, Directed
from entronet.analysis.direction.effect import Effects, effect_scores, effects_of
from entronet.analysis.direction.lag import (
    LAGGED,
    Intervals,
    blended,
    intervals_of,
    lag_scores,
)
from entronet.analysis.direction.summary import on_perturbations, on_time, summary
from entronet.analysis.direction.time_weight import time_weight
from entronet.core.arrays import LANES, Floats, Integers, Mask, columns, concatenate
from entronet.core.dataset import Dataset
from entronet.core.ranks import ranks_of, standardised
from entronet.core.size import Cost, Size
from entronet.core.stage import Output, Parent, Scope, stage
from entronet.core.threads import in_order
from entronet.io.tables import Numbered, write_table
from entronet.prepare.perturbations import perturbations
from entronet.prepare.times import time_courses
from entronet.ranking import Candidates, Embedding, candidate_count, millions_kept
from entronet.ranking.consensus import hub_scores, rounded, terms

LAG, EFFECT = 5.0, 5.0
"""The weights of a normal score from time and from a perturbation, where the data show most."""
HUB, HUB_BY_TIME, VOTE = 4.0, 7.0, 0.35
STEADY = 5.0
"""Where lags sort out the indirect links, the information counts this much more, times the share
of samples that stand in no course and so are independent."""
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


def directed_table(found: Directed) -> dict[str, Any]:
    """The columns of directed.tsv."""
    named = {end: Numbered(found.genes, getattr(found, end)) for end in ("source", "target")}
    return columns(found) | named | {"evidence": Numbered(EVIDENCE, found.evidence)}


def _cost(size: Size, scope: Scope) -> Cost:
    kept = millions_kept(size, scope["ranking.top"])
    regressions = size.genes * (2 + size.samples / 100) / 1e3 if scope["dataset.time"] else 0
    memory = 100 + 150 * kept + 60 * size.values + min(size.samples, size.genes) ** 2 / 3e4
    return Cost(kept + size.pairs / 20 + regressions, memory, scope["ranking.top"] / 1e4)


@stage(
    parents={
        "dataset": Parent("prepare"),
        "embedding": Parent("embedding"),
        "candidates": Parent("candidates"),
    },
    settings=[
        "dataset.time",
        "dataset.series",
        "dataset.unit",
        "dataset.perturbed",
        "ranking.top",
        "seed",
    ],
    outputs={
        "directed": Output("directed.npz"),
        "table": Output(
            "directed.tsv", lambda found, to: write_table(directed_table(found), to), ""
        ),
    },
    when=lambda scope: scope["dataset.time"] or scope["dataset.perturbed"],
    cost=_cost,
)
def directed(
    dataset: Dataset,
    embedding: Embedding,
    candidates: Iterable[Candidates],
    time: str | None,
    series: str | None,
    unit: str | None,
    perturbed: str | None,
    top: int,
    seed: int,
    threads: int,
) -> Directed:
    """The `top` edges. Both directions of a pair of sources may be among them."""
    from entronet.information.kernels.spearman import complete_genes, spearman

    found, sources = concatenate(candidates), embedding.sources
    values = _steadied(dataset.values[dataset.sources_first()[0]])
    by_name, unknown = perturbations(dataset, perturbed)
    changed = {at: by_name[gene] for at, gene in enumerate(embedding.genes) if gene in by_name}
    *own, hub = terms(found, embedding)
    priors, trust = np.zeros((2, sources))
    priors[found.source] = hub
    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        courses = time_courses(dataset, time, series, unit)
        intervals = intervals_of(values, sources, courses, seed)
        by_time = time_weight(intervals, threads) if intervals else 0.0
        if effects := effects_of(values, changed, sources):
            trust[effects.sources] = effects.weights
        weights = LAG * by_time, EFFECT * trust
        kept = candidate_count(len(values), sources, top)
        timed = sum(len(members) for course in courses if len(course) > 1 for members in course)
        own[0] = own[0] * (1 + STEADY * by_time * (1 - timed / values.shape[1]))
        static = found.source, np.sum(own, axis=0)
        used = intervals if by_time else None
        clues = _clues(*static, priors, used, effects, *weights, kept, threads)

    target = np.broadcast_to(np.arange(len(values))[:, None], clues.source.shape)
    lag = weights[0] * (clues.lag - 1)
    effect = weights[1][clues.source] * (clues.effect - CHANCE_EFFECT)
    is_pair = clues.source != target
    voting = np.s_[:, : candidate_count(len(values), sources)]
    ballots = VOTE * (clues.static + lag + effect)[voting]
    votes = hub_scores(clues.source[voting], ballots, is_pair[voting], sources)
    hub = ((HUB * max(by_time, trust.max()) + HUB_BY_TIME * by_time) * votes)[clues.source]
    parts = [clues.static + priors[clues.source], lag, effect, hub]
    score = np.sum(parts, axis=0)
    places = np.flatnonzero(is_pair)
    places = places[np.argsort(-score.flat[places], kind="stable")[:top]]
    ends = [each.flat[places].astype(np.int32) for each in (clues.source, target)]
    evidence = _evidence(clues, places, by_time, trust)
    warnings = [
        *(on_time(intervals, by_time) if time else ()),
        *(on_perturbations(embedding, changed, unknown, trust) if perturbed else ()),
    ]
    fields: list[Any] = [
        *ends,
        *(rounded(column.flat[places]) for column in (score, *parts)),
        rounded(spearman(embedding.ranks, complete_genes(embedding.ranks), *ends)),
        evidence,
        embedding.genes,
        summary(evidence, by_time if time else None, effects, warnings),
    ]
    return Directed(*fields)


def _steadied(values: Floats) -> Floats:
    """Square roots where noise grows with the level, as on a linear scale. Means become 0."""
    medians = np.nanmedian(values, axis=1, keepdims=True)
    spreads = np.nanmedian(abs(values - medians), axis=1)
    levels, noise = standardised(ranks_of(np.array([medians[:, 0], spreads])))
    # Logarithms of counts also start at 0, but there the noise falls.
    if np.nanmin(values) >= 0 and levels @ noise > 0.1:
        values = np.sqrt(values)
    return np.asarray(values - np.nanmean(values, axis=1, keepdims=True), np.float32)


def _clues(
    candidate: Integers,
    candidate_score: Floats,
    priors: Floats,
    intervals: Intervals | None,
    effects: Effects | None,
    lag_weight: float,
    effect_weights: Floats,
    kept: int,
    threads: int,
) -> Clues:
    """Each target's `kept` best sources by all the evidence, the best first."""
    genes, sources = len(candidate), len(priors)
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


def _evidence(clues: Clues, places: Integers, by_time: float, trust: Floats) -> Integers:
    """The kinds whose score chance gives to under one target, and exceeds the reverse's by 1."""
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
