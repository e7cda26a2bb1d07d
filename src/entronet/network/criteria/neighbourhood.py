"""The significant pairs of a tile of genes, arranged for the search for witnesses."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import LANES, Floats, Integers
from entronet.information.kernels import witnesses


@dataclass(frozen=True)
class Neighbourhood:
    """Each gene's significant sources, strongest first, and then an entry of strength 0.

    An edge is a place in these lists.
    """

    pairs: witnesses.Significant
    first: int  # gene
    genes: Integers
    sources: Integers
    strengths: Floats
    edges: Integers  # those decided here: a pair of two sources belongs to the later one

    def information(self, edges: Integers) -> Floats:
        return witnesses.information(self.pairs, self.genes[edges], self.sources[edges])

    def cursors(self, edges: Integers) -> Integers:
        """Where the search for each edge's witnesses begins."""
        starts = np.searchsorted(self.genes, np.arange(LANES, dtype=np.int32) + self.first)
        return starts.take(self.genes[edges] - self.first)

    def next_witnesses(
        self, edges: Integers, cursors: Integers, most: int, tolerance: float = 0
    ) -> Integers:
        """Up to `most` more witnesses of each edge, filled up with -1. Moves the cursors on."""
        return witnesses.next_witnesses(
            self.pairs,
            self.genes,
            self.sources,
            self.strengths,
            edges,
            cursors,
            float(tolerance),
            most,
        )


Criterion = Callable[[Neighbourhood], Integers]
"""Returns the gene that removes each of the tile's edges, or -1 where the edge stays."""


def neighbourhood(pairs: witnesses.Significant, first: int) -> Neighbourhood:
    """The neighbourhood of the tile that starts at gene `first`."""
    keys = witnesses.neighbours(pairs, first)
    keys.sort()
    genes, sources, strengths = witnesses.unpacked(keys, first)
    return Neighbourhood(pairs, first, genes, sources, strengths, np.flatnonzero(sources < genes))
