"""Add to each candidate what the other genes say of it, and keep the best pairs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.core.arrays import Floats, Integers, Mask, concatenate
from entronet.core.size import Cost, Size
from entronet.core.stage import Output, Parent, Scope, stage
from entronet.io.tables import write_pairs
from entronet.network.edges import pair_keys
from entronet.ranking import Candidates, Embedding, Ranking, candidate_count, millions_kept

USUAL_GENES = 600
"""The genes whose pairs show the usual size of a partial correlation, to about 1%."""
STRONG = 3.0
"""Times the usual size: chance gives a partial correlation as large to 3 pairs in 1,000."""
WIDE_LEVEL = 3.0
"""Standard deviations from the median gene, beyond which a gene's level counts little more."""


@dataclass(frozen=True)
class Weights:
    """Of the score's terms, against 1 for the information. benchmarks/accuracy.py varies them."""

    partial: float = 2.0
    borrowed: float = 1.0  # of the neighbours in a gene's profile
    sign: float = 3.0
    neighbours: float = 1.0
    hub: float = 4.8
    level: float = 2.0


WEIGHTS = Weights()


def _cost(size: Size, scope: Scope) -> Cost:
    kept = millions_kept(size, scope["ranking.top"])
    return Cost(
        kept * (0.3 + size.samples / 4e3),
        100 + 100 * kept + 18 * size.values,
        scope["ranking.top"] / 1e4,
    )


@stage(
    parents={"candidates": Parent("candidates"), "embedding": Parent("embedding")},
    settings=["ranking.top"],
    outputs={
        "ranking": Output("ranking.npz"),
        "table": Output("ranking.tsv", write_pairs, place=""),
    },
    when=lambda scope: scope["ranking.enabled"],
    cost=_cost,
)
def ranking(
    candidates: Iterable[Candidates], embedding: Embedding, top: int, weights: Weights = WEIGHTS
) -> Ranking:
    """The `top` pairs, from the candidates of all targets.

    A pair of two sources keeps its better direction, of those that vote if either does.
    """
    from entronet.information.kernels.spearman import complete_genes, spearman

    found = concatenate(candidates)
    target = np.broadcast_to(np.arange(len(found.source))[:, None], found.source.shape)
    columns = terms(found, embedding, weights)
    score = np.sum(columns, axis=0).ravel()

    is_pair, voting = found.source != target, candidate_count(len(target), embedding.sources)
    if voting < target.shape[1]:
        keys = pair_keys(found.source, target)
        is_pair[:, voting:] &= ~np.isin(keys[:, voting:], keys[:, :voting])
    places = np.flatnonzero(is_pair)
    if len(places) > 2 * top:
        places = places[score[places] >= np.partition(score[places], -2 * top)[-2 * top]]
    places = places[np.argsort(-score[places], kind="stable")]
    _, firsts = np.unique(
        pair_keys(found.source.flat[places], target.flat[places]), return_index=True
    )
    places = places[np.sort(firsts)[:top]]
    ends = [each.flat[places].astype(np.int32) for each in (found.source, target)]
    signs = spearman(embedding.ranks, complete_genes(embedding.ranks), *ends)
    shown = [*(column.flat[places] for column in (score, *columns)), signs]
    fields: list[Any] = [*ends, *map(rounded, shown), embedding.genes]
    return Ranking(*fields)


def rounded(column: Floats) -> Floats:
    """To four decimals, and with no -0."""
    return column.round(4).astype(np.float32) + 0


def terms(found: Candidates, embedding: Embedding, weights: Weights = WEIGHTS) -> list[Floats]:
    """The score's `information`, `partial`, `neighbours` and `hub`, each [target, candidate]."""
    from entronet.information.kernels.neighbours import neighbours_scores

    genes = len(embedding.genes)
    voting = np.s_[:, : candidate_count(genes, embedding.sources)]
    is_pair = found.source != np.arange(genes)[:, None]
    information = np.where(is_pair, found.information, 0)

    sizes = _partial_correlations(found, embedding, weights.borrowed)
    lean = _lean(sizes[voting][is_pair[voting]])
    partial = weights.partial * (abs(sizes) - 1) + weights.sign * lean * abs(lean) * np.sign(sizes)

    # Genes that are alike tend to share their sources.
    likeness, voters = abs(found.similarity), np.ascontiguousarray(information[voting])
    theirs = neighbours_scores(found.source, voters, found.neighbour, likeness)
    neighbours = weights.neighbours * (information + theirs) / (1 + likeness.sum(1, keepdims=True))

    votes = hub_scores(found.source[voting], voters, is_pair[voting], embedding.sources)
    # A gene that is hardly expressed seldom regulates. Ratios and z-scores have no levels to show.
    levels = np.tanh(embedding.levels[: embedding.sources] / WIDE_LEVEL)
    hub = (weights.hub * votes + weights.level * levels)[found.source]
    return [information, partial, neighbours, hub]


def hub_scores(source: Integers, scores: Floats, is_pair: Mask, sources: int) -> Floats:
    """ln((1 + v) / 2), where v is a source's votes over the average.

    Each target, a row, shares one vote among its sources by the exponential of their scores.
    """
    scores = np.where(is_pair, scores, scores.min())
    votes = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=float) * is_pair + 1e-300
    votes /= votes.sum(axis=1, keepdims=True)
    totals = np.bincount(source.ravel(), votes.ravel(), sources)
    return np.asarray(np.log((1 + totals * sources / len(source)) / 2))


def _partial_correlations(found: Candidates, embedding: Embedding, borrowed: float) -> Floats:
    """Of profiles, over their root mean square among all pairs.

    A gene's profile is its own vector and its neighbours', and has less noise than the gene alone.
    """
    from entronet.information.kernels.neighbours import add_neighbours, products

    shares = np.float32(borrowed) * found.similarity
    profiles = add_neighbours(embedding.whitened, found.neighbour, shares)
    profiles *= (embedding.scales / np.sqrt(np.einsum("ij,ij->i", profiles, profiles)))[:, None]
    usual = profiles[np.argsort(embedding.scales)[:: len(profiles) // USUAL_GENES + 1]]
    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        squares = np.triu(usual @ usual.T, 1) ** 2
    mean = 2 * squares.sum(dtype=float) / (squares.size - len(squares))
    return products(profiles, found.source) / np.float32(np.sqrt(mean) + 1e-12)


def _lean(sizes: Floats) -> float:
    """From -1 to 1: how far the strong partial correlations have one sign.

    Chance gives both signs alike, so the commoner sign is the more often real. Ten more pairs of
    either sign keep a few from deciding.
    """
    strong = sizes[abs(sizes) > STRONG]
    return float(np.sign(strong).sum() / (len(strong) + 20))
