"""Score every pair under each modulator, and keep each modulator's best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.analysis.modulation.listed import UNFILTERED, Listed, modulator_rows
from entronet.analysis.modulation.trend import (
    Powers,
    freed,
    modulator_of,
    normal_scores,
    trend_scores,
)
from entronet.core.arrays import LANES, Floats, Integers, concatenate
from entronet.core.dataset import Dataset
from entronet.core.errors import MIN_SAMPLES
from entronet.core.size import Cost, Size
from entronet.core.stage import Output, Parent, Scope, stage
from entronet.core.threads import in_order

LEVELS = np.arange(100, 1000) / 50
"""The scores at which triplets are counted. Lower ones have a p-value above 0.045."""
FEWEST_LISTED = 200
"""The pairs that each modulator may list, however many modulators share `ranking.top`."""


@dataclass(frozen=True)
class Triplets:
    modulator: Integers
    source: Integers
    target: Integers
    score: Floats

    def at(self, places: Integers) -> "Triplets":
        return Triplets(*(column[places] for column in vars(self).values()))


@dataclass(frozen=True)
class Search(Triplets):
    """A chunk's best triplets, and its counts of all."""

    counted: Integers  # the modulators that the chunk met
    counts: Integers  # [modulator of those, level]


NOTHING = Triplets(*(np.empty(0, kind) for kind in ("i4", "i4", "i4", "f4")))


def _cost(size: Size, scope: Scope) -> Cost:
    from entronet.io.readers.lists import read_names

    listed = min(len(read_names(Path(scope["files"]["modulators"]))), size.genes)
    seconds = size.values / 30 + size.pairs * (0.02 + size.samples / 5e3)
    return Cost(listed * seconds, 100 + 50 * size.values, scope["ranking.top"] / 5e4)


@stage(
    parents={
        "dataset": Parent("prepare"),
        "unfiltered": UNFILTERED,
        "listed": Parent("modulator_list"),
    },
    settings=["ranking.top"],
    outputs={"search": Output("{chunk}-of-{chunks}.npz")},
    when=lambda scope: scope["dataset.modulators"],
    cost=_cost,
    chunked=True,
)
def modulation(
    dataset: Dataset,
    unfiltered: Dataset,
    listed: Listed,
    top: int,
    chunk: int,
    chunks: int,
    threads: int,
) -> Search:
    """One chunk of the work, which is laid out by modulator and then by tile of targets."""
    rows, _ = modulator_rows(listed, unfiltered)
    order, sources = dataset.sources_first()
    scores = normal_scores(dataset, order)
    place = {dataset.features[row]: at for at, row in enumerate(order)}
    tiles, kept = -(-len(order) // LANES), listed_of_each(top, len(rows))
    first, last = (len(rows) * tiles * end // chunks for end in (chunk, chunk + 1))
    counted = np.arange(first // tiles, -(-last // tiles))
    counts, found = np.zeros((len(counted), len(LEVELS)), np.int64), [NOTHING]
    names = list(rows)
    for number, count in zip(counted.tolist(), counts, strict=True):
        gene, best, least = names[number], [NOTHING], 0.0
        own = range(max(first - number * tiles, 0), min(last - number * tiles, tiles))
        values = unfiltered.independent_values[rows[gene]]
        itself = place.get(gene, -1)
        for source, target, score in scored(
            scores, sources, values, itself, dataset.freedom, own, threads
        ):
            count += np.bincount(level_of(score), minlength=len(LEVELS))
            new = Triplets(np.full(len(score), number, np.int32), source, target, score)
            best.append(new.at(np.flatnonzero(score >= least)))
            if sum(len(part.score) for part in best) > 3 * kept:
                best = [best_first(best, kept)]
                least = best[0].score[-1]
        found.append(best_first(best, kept))
    return Search(**vars(concatenate(found)), counted=counted, counts=counts)


def listed_of_each(top: int, modulators: int) -> int:
    return max(min(top, FEWEST_LISTED), top // modulators)


def level_of(scores: Floats) -> Integers:
    return np.searchsorted(LEVELS, scores, side="right") - 1


def best_first(parts: Sequence[Triplets], most: int | None = None) -> Triplets:
    """Equal scores go by their genes' numbers, so that no chunking changes the order."""
    every = concatenate(parts)
    return every.at(np.lexsort((every.target, every.source, every.modulator, -every.score))[:most])


def scored(
    scores: Floats,
    sources: int,
    values: Floats,
    itself: int,
    freedom: float,
    tiles: Sequence[int],
    threads: int,
) -> Iterator[tuple[Integers, Integers, Floats]]:
    """For each tile of targets, the sources, targets and scores that reach the first level.

    `values` are the modulator's, and `itself` is its row in `scores`, if it has one.
    """
    if np.sum(~np.isnan(values)) < 2 * MIN_SAMPLES:
        return
    modulator = modulator_of(values)

    def of_tile(tile: int) -> tuple[Integers, Integers, Floats]:
        first = tile * LANES
        ys = Powers(freed(scores[first : first + LANES], modulator))
        sizes = trend_scores(ys, xs, min(sources, first + LANES), modulator.trend)
        sizes *= np.float32(np.sqrt(freedom))
        places = np.flatnonzero(sizes >= LEVELS[0])
        target, source = np.divmod(places.astype(np.int32), sizes.shape[1])
        target += first
        is_kept = (source < target) & (source != itself) & (target != itself)
        return source[is_kept], target[is_kept], sizes.ravel()[places[is_kept]]

    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        xs = Powers(freed(scores[:sources], modulator))
        yield from in_order(of_tile, tiles, threads)
