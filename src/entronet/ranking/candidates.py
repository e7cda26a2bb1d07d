"""Score every source against a tile of targets, and keep each target's best."""

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.core.arrays import LANES, Floats, concatenate
from entronet.core.size import Cost, Size
from entronet.core.stage import Output, Parent, Scope, stage
from entronet.core.threads import in_order
from entronet.ranking import Candidates, Embedding, candidate_count, millions_kept

BACKGROUND = 100
"""The fewest genes against which a target's scores are standardised. Others make up for sources."""
NEIGHBOURS = 10
EXACT_UP_TO = 2500
"""Sources. With more, estimates choose those whose information is computed."""
SCREENED = 2.5
"""The sources that pass the screen for each candidate that votes."""


def _cost(size: Size, scope: Scope) -> Cost:
    scored, kept = size.genes * size.sources / 1e6, millions_kept(size, scope["ranking.top"])
    products = size.genes**2 / 1e6 + scored * (16 if size.sources <= EXACT_UP_TO else 3)
    return Cost(products * (2 + size.samples / 40) / 1e3, 100 + 22 * size.values, 8 * kept)


@stage(
    parents={"embedding": Parent("embedding")},
    settings=["ranking.top"],
    outputs={"candidates": Output("{chunk}-of-{chunks}.npz")},
    cost=_cost,
    chunked=True,
)
def candidates(embedding: Embedding, top: int, chunk: int, chunks: int, threads: int) -> Candidates:
    """The candidates of the targets in one chunk, enough of them to fill the `top` places."""
    from entronet.information.kernels.largest import largest
    from entronet.ranking import soft

    genes, sources = len(embedding.genes), embedding.sources
    others = np.linspace(sources, genes - 1, max(0, min(BACKGROUND, genes) - sources))
    background = np.r_[:sources, others.astype(int)].astype(np.int32)
    columns = background if len(others) else slice(sources)
    voting, kept = candidate_count(genes, sources), candidate_count(genes, sources, top)
    passing = LANES * round(SCREENED * voting / LANES)
    screen = soft.screen(embedding) if sources > EXACT_UP_TO else None

    def of_tile(tile: int) -> Candidates:
        targets = np.arange(tile * LANES, min((tile + 1) * LANES, genes), dtype=np.int32)
        is_self = targets[:, None] == background
        similarity = embedding.whitened[targets] @ embedding.whitened.T
        similarity[np.arange(len(targets)), targets] = 0
        likeness = abs(similarity)
        partial = likeness[:, columns] * embedding.scales[background]
        _standardise(partial)
        if screen:
            values, is_exact, errors = soft.screened(embedding, screen, targets, partial, passing)
        else:
            values = np.where(is_self, 0, soft.information(embedding, background, targets))
            is_exact, errors = np.ones_like(is_self), np.zeros((len(targets), 1), np.float32)
        mean, spread = _standardise(values, errors)
        scores = np.add(partial, values, out=partial)[:, :sources]
        np.copyto(scores, np.finfo(np.float32).min, where=is_self[:, :sources])
        best = largest(scores, voting)
        if kept > voting:
            np.put_along_axis(scores, best, -np.inf, axis=1)
            best = np.hstack([best, largest(scores, kept - voting)])
        for at, own in enumerate(best):
            if len(late := own[~is_exact[at, own]]):
                exact = soft.information_with(embedding, targets[at], late)
                values[at, late] = (exact - mean[at]) / spread[at]
        nearest = largest(likeness, min(NEIGHBOURS, genes))
        return Candidates(
            best,
            np.take_along_axis(values, best, axis=1),
            nearest,
            np.take_along_axis(similarity, nearest, axis=1),
        )

    tiles = -(-genes // LANES)
    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        own = range(tiles * chunk // chunks, tiles * (chunk + 1) // chunks)
        widths = [kept] * 2 + [min(NEIGHBOURS, genes)] * 2
        kinds = np.int32, np.float32, np.int32, np.float32
        nothing = Candidates(*(np.empty((0, w), k) for w, k in zip(widths, kinds, strict=True)))
        return concatenate([nothing, *in_order(of_tile, own, threads)])


def _standardise(scores: Floats, unseen: Floats | float = 0) -> tuple[Floats, Floats]:
    """Set each target's scores against their own mean and spread, as in CLR (Faith et al. 2007).

    Returns those two. `unseen` is the variance that estimates lack.
    """
    mean = scores.mean(axis=1, keepdims=True)
    scores -= mean
    variance = np.einsum("ij,ij->i", scores, scores)[:, None] / scores.shape[1]
    spread = np.sqrt(variance + unseen + 1e-14)
    scores *= 1 / spread
    return mean, spread
