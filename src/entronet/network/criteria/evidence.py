"""All that a criterion needs to judge a pair."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import LANES, Floats
from entronet.core.threads import available_cpus
from entronet.information.kernels.witnesses import Significant, row_addresses
from entronet.network import pairs
from entronet.network.discretize import Binned
from entronet.network.null.triplets import TripletNull
from entronet.network.threshold import Threshold


@dataclass(frozen=True)
class Evidence:
    binned: Binned
    blocks: Sequence[Floats]  # of all tiles
    threshold: Threshold
    null: TripletNull | None  # only 0-1 needs it
    estimator: str

    def significant(self) -> Significant:
        """The kernels' view of the blocks."""
        binned, rule = self.binned, self.threshold
        return Significant(
            row_addresses(self.blocks),
            binned.sources,
            binned.classes,
            rule.cutoff,
            rule.bias,
            binned.standardised,
            np.argsort(np.argsort(binned.genes)),
        )


def blocks_around(binned: Binned, estimator: str, genes: Iterable[int]) -> list[Floats]:
    """Blocks that have all pairs of some genes, as the pair stage gives them. Most others are 0."""
    shapes, threads = pairs.block_shapes(len(binned.genes), binned.sources), available_cpus()
    blocks: list[Floats] = [np.zeros(shape, np.float32) for shape in shapes]
    for tile in {gene // LANES for gene in genes}:
        own, first = range(tile, tile + 1), tile * LANES
        (blocks[tile],) = pairs.blocks(binned.codes, binned.bins, binned.sources, estimator, own, 1)
        if (width := min(binned.sources - first, LANES)) > 0:  # its sources, in the later tiles
            later = range(1, len(blocks) - tile)
            strips = pairs.blocks(
                binned.codes[first:], binned.bins, width, estimator, later, threads
            )
            for block, strip in zip(blocks[tile + 1 :], strips, strict=True):
                block[:, first : first + width] = strip
    return blocks
