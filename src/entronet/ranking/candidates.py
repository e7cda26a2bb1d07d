"""Score every source against a tile of targets, and keep each target's best."""

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.core.arrays import LANES, Floats, Integers, Mask, concatenate
from entronet.core.size import Cost, Size
from entronet.core.stage import Output, Parent, Scope, stage
from entronet.core.threads import in_order
from entronet.ranking import Candidates, Embedding, candidate_count, millions_kept

BACKGROUND = 100
"""The fewest genes against which a target's scores are standardised. Others make up for sources."""
NEIGHBOURS = 10
BATCH = 256
"""Sources in one matrix product, which should stay in the CPU's cache."""


def _cost(size: Size, scope: Scope) -> Cost:
    scored, kept = size.genes * size.sources / 1e6, millions_kept(size, scope["ranking.top"])
    milliseconds = scored * (40 + size.samples / 2)
    return Cost(milliseconds / 1e3, 100 + 14 * size.values, 8 * kept)


@stage(
    parents={"embedding": Parent("embedding")},
    settings=["ranking.top"],
    outputs={"candidates": Output("{chunk}-of-{chunks}.npz")},
    cost=_cost,
    chunked=True,
)
def candidates(embedding: Embedding, top: int, chunk: int, chunks: int, threads: int) -> Candidates:
    """The candidates of the targets in one chunk, enough of them to fill the `top` places."""
    genes, sources = len(embedding.genes), embedding.sources
    others = np.linspace(sources, genes - 1, max(0, min(BACKGROUND, genes) - sources))
    background = np.r_[:sources, others.astype(int)]
    voting, kept = candidate_count(genes, sources), candidate_count(genes, sources, top)

    def of_tile(tile: int) -> Candidates:
        targets = np.arange(tile * LANES, min((tile + 1) * LANES, genes), dtype=np.int32)
        is_self = targets[:, None] == background
        similarity = embedding.whitened[targets] @ embedding.whitened.T
        similarity[np.arange(len(targets)), targets] = 0
        likeness = abs(similarity)
        partial = _z_scores(likeness[:, background] * embedding.scales[background], is_self)
        information = _z_scores(_information(embedding, background, targets), is_self)
        scores = np.where(is_self, np.finfo(np.float32).min, information + partial)[:, :sources]
        best = _largest(scores, voting)
        if kept > voting:
            np.put_along_axis(scores, best, -np.inf, axis=1)
            best = np.hstack([best, _largest(scores, kept - voting)])
        nearest = _largest(likeness, min(NEIGHBOURS, genes))
        return Candidates(
            best,
            np.take_along_axis(information, best, axis=1),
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


def _information(embedding: Embedding, sources: Integers, targets: Integers) -> Floats:
    """[target, source]"""
    from entronet.information.kernels.softbins import BINS, memberships, soft_information

    def shares(genes: Integers) -> tuple[Floats, Floats]:
        margins = embedding.margins.take(genes, axis=1)
        by_bin = memberships(embedding.positions[genes], margins)
        return by_bin.reshape(-1, by_bin.shape[2]), margins

    ys, y_margins = shares(np.resize(targets, LANES))
    ys *= embedding.weights
    blocks = []
    for first in range(0, len(sources), BATCH):
        xs, x_margins = shares(sources[first : first + BATCH])
        joint = (xs @ ys.T).reshape(BINS - 1, -1, BINS - 1, LANES)
        blocks.append(soft_information(joint, x_margins, y_margins).T[: len(targets)])
    return np.hstack(blocks)


def _z_scores(scores: Floats, is_self: Mask) -> Floats:
    """Each target's scores against their own mean and spread, as in CLR (Faith et al. 2007)."""
    scores = np.where(is_self, 0, scores)
    scores -= scores.mean(axis=1, keepdims=True)
    return np.asarray(scores / np.sqrt(np.mean(scores**2, axis=1, keepdims=True) + 1e-14))


def _largest(scores: Floats, count: int) -> Integers:
    return np.sort(np.argpartition(scores, -count, axis=1)[:, -count:], axis=1).astype(np.int32)
