"""The criteria that decide whether a significant pair is an edge (Hausser 2006, part III)."""

from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np

from entronet.core.arrays import Integers
from entronet.network.criteria.conditional import conditional_test
from entronet.network.criteria.evidence import Evidence
from entronet.network.criteria.neighbourhood import Criterion, Neighbourhood
from entronet.network.null.triplets import TripletNull


def relevance() -> Criterion:
    """Keep every significant pair."""
    return lambda tile: np.full(len(tile.edges), -1)


def aracne(dpi_tolerance: float) -> Criterion:
    """Keep the pairs that have no witness (equation 19)."""
    return lambda tile: tile.next_witnesses(
        tile.edges, tile.cursors(tile.edges), 1, dpi_tolerance
    ).ravel()


def zero_one(evidence: Evidence, condition_on: str) -> Criterion:
    """Keep the pairs that stay dependent given each witness, or each source (equation 18)."""
    binned = evidence.binned
    dependent = conditional_test(binned, cast(TripletNull, evidence.null), evidence.estimator)

    def explaining(tile: Neighbourhood, edges: Integers, candidates: Integers) -> Integers:
        """The first of `candidates[edge]` that explains each edge. -1 is no gene."""
        places = np.flatnonzero(candidates >= 0)
        rows, zs = places // candidates.shape[1], candidates.take(places)
        tested = edges.take(rows)
        explains = ~dependent(tile.sources.take(tested), tile.genes.take(tested), zs)
        result = np.full(len(edges), -1, np.int32)
        result[rows[explains][::-1]] = zs[explains][::-1]  # the last to be assigned stays
        return result

    def removers(tile: Neighbourhood) -> Integers:
        # Most edges fall to one of their first witnesses, and any more would be tested in vain.
        result, asked = np.full(len(tile.edges), -1, np.int32), 0
        undecided, edges, cursors = np.arange(len(result)), tile.edges, tile.cursors(tile.edges)
        while len(edges):
            witnesses = tile.next_witnesses(edges, cursors, min(1 + asked // 2, 64))
            result[undecided] = found = explaining(tile, edges, witnesses)
            goes_on = np.flatnonzero((found < 0) & (witnesses[:, -1] >= 0))
            undecided, edges, cursors = undecided[goes_on], edges[goes_on], cursors[goes_on]
            asked += witnesses.shape[1]
        for first in range(0, binned.sources if condition_on == "all" else 0, 64):
            edges = tile.edges[result < 0]
            zs = np.arange(first, min(first + 64, binned.sources), dtype=np.int32)
            is_end = (zs == tile.sources[edges, None]) | (zs == tile.genes[edges, None])
            result[result < 0] = explaining(tile, edges, np.where(is_end, -1, zs))
        return result

    return removers


def judge(name: str, evidence: Evidence, dpi_tolerance: float, condition_on: str) -> Criterion:
    """A criterion by name."""
    table: dict[str, Callable[[], Criterion]] = {
        "relevance": relevance,
        "aracne": partial(aracne, dpi_tolerance),
        "zero_one": partial(zero_one, evidence, condition_on),
    }
    return table[name]()
