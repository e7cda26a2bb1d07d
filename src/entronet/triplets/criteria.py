"""The criteria that decide whether a significant pair is an edge (Hausser 2006, part III)."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np

from entronet.arrays import Integers, Mask
from entronet.discretize import END_BINS, Binned
from entronet.estimators import load_estimator
from entronet.kernels.bitsets import bit_sets, count_triplets
from entronet.null import TripletNull
from entronet.null.triplets import dependent
from entronet.triplets.neighbourhood import Criterion, Neighbourhood

BATCH = 4096
"""Triplets tested in one call."""


def relevance() -> Criterion:
    """Keep every significant pair."""
    return lambda tile: tile.edges


def aracne(dpi_tolerance: float) -> Criterion:
    """Keep the pairs that have no witness (equation 19). A tie keeps the edge."""

    def keep(tile: Neighbourhood) -> Integers:
        witness = tile.next_witnesses(tile.edges, tile.cursors(tile.edges), 1, dpi_tolerance)
        return tile.edges[witness[:, 0] < 0]

    return keep


def zero_one(binned: Binned, null: TripletNull, estimator: str, condition_on: str) -> Criterion:
    """Keep the pairs that stay dependent given each witness, or each source (equation 18)."""
    information = load_estimator(estimator)
    ends = bit_sets(binned.end_codes, END_BINS)
    given = bit_sets(binned.witness_codes, binned.witness_bins)

    def unexplained(tile: Neighbourhood, edges: Integers, candidates: Integers) -> Mask:
        """Whether none of `candidates[edge]`, where -1 is no gene, explains the edge."""
        stays = np.ones(len(edges), bool)
        rows, columns = np.nonzero(candidates >= 0)
        for first in range(0, len(rows), BATCH):
            some = rows[first : first + BATCH]
            zs = candidates[some, columns[first : first + BATCH]]
            xs, ys = tile.sources[edges[some]], tile.genes[edges[some]]
            tables = count_triplets(ends, given, xs, ys, zs)
            stays[some[~dependent(null, tables, information(tables), zs)]] = False
        return stays

    def keep(tile: Neighbourhood) -> Integers:
        # Most edges fall to their first witness, so they are asked for one, then two, then four.
        edges, cursors, most = tile.edges, tile.cursors(tile.edges), 1
        kept = [edges[:0]]
        while len(edges):
            witnesses = tile.next_witnesses(edges, cursors, most)
            stays, more = unexplained(tile, edges, witnesses), witnesses[:, -1] >= 0
            kept.append(edges[stays & ~more])
            edges, cursors, most = edges[stays & more], cursors[stays & more], min(2 * most, 64)
        edges = np.concatenate(kept)
        if condition_on == "all":
            for first in range(0, binned.sources, 64):
                zs = np.arange(first, min(first + 64, binned.sources), dtype=np.int32)
                is_end = (zs == tile.sources[edges, None]) | (zs == tile.genes[edges, None])
                edges = edges[unexplained(tile, edges, np.where(is_end, -1, zs))]
        return edges

    return keep


def criterion(name: str, binned: Binned, null: TripletNull | None, **settings: Any) -> Criterion:
    """A criterion by name, with the settings of `Settings.for_criterion`. 0-1 needs the null."""
    table: dict[str, Callable[..., Criterion]] = {
        "relevance": relevance,
        "aracne": aracne,
        "zero_one": partial(zero_one, binned, cast(TripletNull, null)),
    }
    return table[name](**settings)
