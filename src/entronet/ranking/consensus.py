"""Add to each candidate what the other targets say of its source, and keep the best pairs."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from entronet.core.arrays import Floats, concatenate
from entronet.core.size import Cost, Size
from entronet.core.stage import Output, Parent, Scope, stage
from entronet.io.tables import write_pairs
from entronet.network.edges import pair_keys
from entronet.ranking import Candidates, Ranking, candidate_count, millions_kept

HUB_WEIGHT = 2.0
NEIGHBOUR_WEIGHT = 0.5


def _cost(size: Size, scope: Scope) -> Cost:
    kept = millions_kept(size, scope["ranking.top"])
    return Cost(kept, 150 * kept, scope["ranking.top"] / 1e4)


@stage(
    parents={
        "candidates": Parent("candidates"),
        "genes": Parent("embedding", field="genes"),
        "sources": Parent("embedding", field="sources"),
    },
    settings=["ranking.top"],
    outputs={
        "ranking": Output("ranking.npz"),
        "table": Output("ranking.tsv", write_pairs, place=""),
    },
    when=lambda scope: scope["ranking.enabled"],
    cost=_cost,
)
def ranking(
    candidates: Iterable[Candidates],
    genes: list[str],
    sources: int,
    top: int,
    hub_weight: float = HUB_WEIGHT,
    neighbour_weight: float = NEIGHBOUR_WEIGHT,
) -> Ranking:
    """The `top` pairs, from the candidates of all targets.

    A pair of two sources keeps its better direction, of those that vote if either does. The weights
    are arguments for benchmarks/accuracy.py.
    """
    found = concatenate(candidates)
    target = np.broadcast_to(np.arange(len(genes))[:, None], found.source.shape)
    is_pair = found.source != target
    own = np.where(is_pair, found.information + found.partial, 0)
    voting = np.s_[:, : candidate_count(len(genes), sources)]
    neighbours = neighbour_weight * (_smoothed(found, own, voting, sources) - own)
    # Each target shares one vote among its sources. The average source gets genes / sources.
    votes = np.exp(own[voting] - own[voting].max(axis=1, keepdims=True), dtype=float)
    votes = votes * is_pair[voting] + 1e-300
    votes /= votes.sum(axis=1, keepdims=True)
    votes = np.bincount(found.source[voting].ravel(), votes.ravel(), sources)
    hub = (hub_weight * np.log((1 + votes * sources / len(genes)) / 2))[found.source]
    columns = [found.information, found.partial, neighbours, hub]
    score = np.sum(columns, axis=0).ravel()

    if own[voting].size < own.size:
        keys, others = pair_keys(found.source, target), np.s_[:, voting[1].stop :]
        is_pair[others] &= ~np.isin(keys[others], keys[voting])
    places = np.flatnonzero(is_pair)
    if len(places) > 2 * top:
        places = places[score[places] >= np.partition(score[places], -2 * top)[-2 * top]]
    places = places[np.argsort(-score[places], kind="stable")]
    ends = np.array([found.source.flat[places], target.flat[places]])
    _, firsts = np.unique(pair_keys(*ends), return_index=True)
    firsts = np.sort(firsts)[:top]
    shown = (score, *columns, found.spearman)
    rounded = (c.flat[places[firsts]].round(4).astype(np.float32) + 0 for c in shown)  # no -0
    fields: list[Any] = [*ends[:, firsts].astype(np.int32), *rounded, genes]
    return Ranking(*fields)


def _smoothed(found: Candidates, own: Floats, voting: tuple[slice, slice], sources: int) -> Floats:
    """Each source's mean score for a target and the genes like it, which tend to share sources.

    Where the source is not among a neighbour's voting candidates, it counts as average.
    """
    keys = (np.arange(len(own))[:, None] * sources + found.source[voting]).ravel()
    scores = own[voting].ravel()
    total, weights = own.astype(float), 1 + (found.similarity**2).sum(axis=1, keepdims=True)
    for neighbour, similarity in zip(found.neighbour.T, found.similarity.T, strict=True):
        wanted = neighbour[:, None].astype(np.int64) * sources + found.source
        at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        theirs = np.where(keys[at] == wanted, scores[at], 0)
        total += similarity[:, None] ** 2 * theirs
    return np.asarray(total / weights)
