"""Assemble the edges of all chunks into a network."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from entronet.arrays import Floats, Integers
from entronet.discretize import Binned
from entronet.kernels import grid
from entronet.threshold import Threshold


@dataclass(frozen=True)
class Edges:
    """Pairs of genes, by their number in `Binned.genes`."""

    source: Integers
    target: Integers
    mi: Floats


@dataclass(frozen=True)
class Network(Edges):
    """Edges with the best first."""

    q: Floats
    genes: list[str]


def concatenate(parts: Iterable[Edges]) -> Edges:
    """The edges of any number of parts, which may be none."""
    every = [Edges(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32)), *parts]
    return Edges(
        np.concatenate([part.source for part in every]),
        np.concatenate([part.target for part in every]),
        np.concatenate([part.mi for part in every]),
    )


def assemble(edges: Edges, binned: Binned, threshold: Threshold) -> Network:
    """Sort by information, and by gene where that is equal, and add q-values."""
    order = np.lexsort((edges.target, edges.source, -edges.mi))
    source, target, mi = edges.source[order], edges.target[order], edges.mi[order]
    q = threshold.q_values[binned.classes[source], binned.classes[target], grid.step_of(mi)]
    return Network(source, target, mi, q, binned.genes)
