"""Assemble the edges of all chunks into a network."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from entronet.core.arrays import Floats, Integers, concatenate
from entronet.network.threshold import false_discovery_rates, rounded


@dataclass(frozen=True)
class Edges:
    """Pairs of genes, by their number in `Binned.genes`."""

    source: Integers
    target: Integers
    mi: Floats
    chance: Floats  # how many of all tested pairs would be as significant by chance
    spearman: Floats


NO_EDGES = Edges(*np.empty((2, 0), np.int32), *np.empty((3, 0), np.float32))


@dataclass(frozen=True)
class Network:
    """Edges with the best first."""

    source: Integers
    target: Integers
    mi: Floats
    q: Floats
    spearman: Floats
    support: Floats | None  # the share of subsamples that have the edge
    genes: list[str]
    false: float  # how many edges chance is expected to give, at most: the largest `Edges.chance`


class Pairs(Protocol):
    """A network or a ranking."""

    @property
    def source(self) -> Integers: ...
    @property
    def target(self) -> Integers: ...
    @property
    def genes(self) -> list[str]: ...


def pair_keys(source: Integers, target: Integers) -> Integers:
    """One number for a pair, whichever way round it is."""
    return np.asarray(
        np.maximum(source, target).astype(np.int64) << 32 | np.minimum(source, target)
    )


def best_first(parts: Iterable[Edges]) -> Edges:
    """Sort by information. Equals keep their order, and parts that are sorted are only merged."""
    edges = concatenate([NO_EDGES, *parts])
    order = np.argsort(-edges.mi, kind="stable")
    return Edges(*(column[order] for column in vars(edges).values()))


def assemble(
    parts: Iterable[Edges], genes: list[str], fdr: float, subsamples: Iterable[Integers] = ()
) -> Network:
    """The network of all chunks, cut where chance would give more than `fdr` of its edges.

    A criterion removes most real pairs, which are indirect, and few chance ones, which seldom have
    a witness. So all that chance gives are set against the edges that remain. A witness is stronger
    than the pair that it removes, so the cut brings none back.

    `subsamples` are the `pair_keys` of each replicate's edges.
    """
    edges = best_first(parts)
    levels, sizes = np.unique(edges.chance, return_counts=True)
    rates = false_discovery_rates(levels, sizes)
    false = float(levels[rates <= fdr].max(initial=0))
    kept = edges.chance <= false
    source, target, mi, chance, spearman = (column[kept] for column in vars(edges).values())
    q = rounded(rates)[np.searchsorted(levels, chance)]
    replicates, found = 0, np.zeros(1, np.float32)
    for keys in subsamples:
        found = found + np.isin(pair_keys(source, target), keys, assume_unique=True)
        replicates += 1
    support = (found / replicates).round(4) if replicates else None
    return Network(source, target, mi, q, spearman, support, genes, false)


def shared_edges(networks: Mapping[str, Network]) -> int | None:
    """The edges of both ARACNE and 0-1, if both were made."""
    if not {"aracne", "zero_one"} <= networks.keys():
        return None
    keys = (pair_keys(n.source, n.target) for n in (networks["aracne"], networks["zero_one"]))
    return len(np.intersect1d(next(keys), next(keys), assume_unique=True))


def degrees(network: Pairs) -> Integers:
    """The number of edges at each gene."""
    ends = (network.source, network.target)
    return np.asarray(sum(np.bincount(end, minlength=len(network.genes)) for end in ends))


def places_in_groups(groups: Integers) -> Integers:
    """How many earlier items are in the same group as each."""
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    places = np.empty(len(groups), np.int32)
    places[order] = np.arange(len(groups)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return places


def place_at_gene(network: Pairs) -> Integers:
    """Each edge's place, from 0, among those of the end where it stands higher.

    Of a dense network only the best two million are looked at.
    """
    ends = np.c_[network.source[:2_000_000], network.target[:2_000_000]]
    return np.asarray(places_in_groups(ends.ravel()).reshape(-1, 2).min(axis=1))
