"""Edges and networks, and what can be counted in them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from entronet.core.arrays import Floats, Integers, Mask, concatenate
from entronet.settings.labels import CRITERIA


@dataclass(frozen=True)
class Edges:
    """Pairs of genes, by their number in `Binned.genes`."""

    source: Integers
    target: Integers
    mi: Floats
    chance: Floats  # how many of all tested pairs would be as significant by chance
    spearman: Floats

    def at(self, places: Integers | Mask) -> "Edges":
        return Edges(*(column[places] for column in vars(self).values()))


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
    cohorts: Integers | None  # of several, those that show the edge by themselves
    cohorts_measured: Integers | None  # and those that have both its genes
    genes: list[str]
    criterion: str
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
    return edges.at(np.argsort(-edges.mi, kind="stable"))


def by_criterion(networks: Iterable[Network]) -> dict[str, Network]:
    """The strictest criterion first."""
    found = {network.criterion: network for network in networks}
    return {name: found[name] for name in reversed(CRITERIA) if name in found}


def shared_edges(networks: Mapping[str, Network]) -> int | None:
    """The edges of both ARACNE and 0-1, if both were made."""
    if not {"aracne", "zero_one"} <= networks.keys():
        return None
    one, other = (pair_keys(n.source, n.target) for n in (networks["aracne"], networks["zero_one"]))
    return len(np.intersect1d(one, other, assume_unique=True))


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
