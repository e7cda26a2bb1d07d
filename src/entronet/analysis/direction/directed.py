"""Add the evidence from time and from perturbations to the ranking's, for each direction apart."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.analysis.direction import EVIDENCE, Directed
from entronet.analysis.direction.clues import CHANCE_EFFECT, clues_of, evidence_of
from entronet.analysis.direction.effect import effects_of
from entronet.analysis.direction.lag import intervals_of
from entronet.analysis.direction.summary import on_perturbations, on_time, summary
from entronet.analysis.direction.time_weight import time_weight
from entronet.core.arrays import Floats, columns, concatenate
from entronet.core.dataset import Dataset
from entronet.core.ranks import ranks_of, standardised
from entronet.core.size import Cost, Size
from entronet.core.stage import Output, Parent, Scope, stage
from entronet.io.tables import Numbered, write_table
from entronet.prepare.perturbations import perturbations
from entronet.prepare.times import time_courses
from entronet.ranking import Candidates, Embedding, candidate_count, millions_kept
from entronet.ranking.consensus import hub_scores, rounded, terms

LAG, EFFECT = 5.0, 5.0
"""The weights of a normal score from time and from a perturbation, where the data show most."""
HUB, HUB_BY_TIME = 4.0, 7.0
"""The weight of a source's votes given any evidence, and what time adds to that."""
VOTE = 0.35
"""Brings the sum of the evidence to about the scale of a standard score, for voting."""
STEADY = 5.0
"""Where lags sort out the indirect links, the information counts this much more, times the share
of samples that stand in no course and so are independent."""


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
    information, partial, neighbours, hub = terms(found, embedding)
    priors, trust = np.full(sources, hub.min()), np.zeros(sources)
    priors[found.source] = hub
    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        courses = time_courses(dataset, time, series, unit)
        intervals = intervals_of(values, sources, courses, seed)
        by_time = time_weight(intervals, threads) if intervals else 0.0
        if effects := effects_of(values, changed, sources):
            trust[effects.sources] = effects.weights
        timed = sum(len(members) for course in courses if len(course) > 1 for members in course)
        steady = STEADY * by_time * (1 - timed / values.shape[1])
        clues = clues_of(
            found.source,
            (1 + steady) * information + partial + neighbours,
            intervals if by_time else None,
            effects,
            LAG * by_time,
            EFFECT * trust,
            candidate_count(len(values), sources, top),
            threads,
        )

    target = np.broadcast_to(np.arange(len(values))[:, None], clues.source.shape)
    lag = LAG * by_time * (clues.lag - 1)
    effect = EFFECT * trust[clues.source] * (clues.effect - CHANCE_EFFECT)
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
    evidence = evidence_of(clues, places, by_time, trust)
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
