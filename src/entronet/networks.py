"""Assemble the edges of all chunks into a network."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from entronet.arrays import Floats, Integers, concatenate


@dataclass(frozen=True)
class Edges:
    """Pairs of genes, by their number in `Binned.genes`."""

    source: Integers
    target: Integers
    mi: Floats
    q: Floats
    spearman: Floats


NO_EDGES = Edges(*np.empty((2, 0), np.int32), *np.empty((3, 0), np.float32))


@dataclass(frozen=True)
class Network(Edges):
    """Edges with the best first."""

    support: Floats | None  # the share of subsamples that have the edge
    genes: list[str]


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


def assemble(parts: Iterable[Edges], genes: list[str], subsamples: Iterable[Integers]) -> Network:
    """The network of all chunks. `subsamples` are the `pair_keys` of each replicate's edges."""
    edges, replicates, found = best_first(parts), 0, np.zeros(1, np.float32)
    for keys in subsamples:
        found = found + np.isin(pair_keys(edges.source, edges.target), keys, assume_unique=True)
        replicates += 1
    support = (found / replicates).round(4) if replicates else None
    return Network(**vars(edges), support=support, genes=genes)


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


def columns(pairs: object) -> dict[str, NDArray[Any]]:
    """The columns of a network or a ranking, by name."""
    return {name: value for name, value in vars(pairs).items() if isinstance(value, np.ndarray)}
