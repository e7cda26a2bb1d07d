"""All that a criterion needs to judge a pair."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import LANES, Floats
from entronet.core.threads import available_cpus
from entronet.information.kernels.witnesses import Significant
from entronet.network import pairs
from entronet.network.discretize import Binned
from entronet.network.null import TripletNull
from entronet.network.null.pairs import pair_null
from entronet.network.null.triplets import triplet_null
from entronet.network.threshold import Threshold, threshold


@dataclass(frozen=True)
class Evidence:
    binned: Binned
    blocks: Sequence[Floats]  # of all tiles
    threshold: Threshold
    null: TripletNull | None  # only 0-1 needs it

    def significant(self) -> Significant:
        """The kernels' view of the blocks. It is valid for as long as this object lives."""
        rows = [b.ctypes.data + np.arange(0, b.nbytes, b[0].nbytes) for b in self.blocks]
        binned, rule = self.binned, self.threshold
        return Significant(
            np.concatenate(rows),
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


def gather(
    binned: Binned,
    estimator: str,
    fdr: float,
    seed: int,
    threads: int,
    *,
    conditional: bool,
    hold: Callable[[Iterator[Floats]], Sequence[Floats]] = list,
) -> Evidence:
    """Run the stages from the pairs to the threshold in one process. `hold` stores the blocks."""
    tiles, histogram = pairs.chunk_tiles(binned, 0, 1), pairs.empty_histogram(binned)
    blocks = hold(pairs.tallied_blocks(binned, estimator, tiles, histogram, threads))
    rule = threshold([histogram], pair_null(binned, estimator, seed, threads), fdr)
    null = triplet_null(binned, estimator, seed, threads) if conditional else None
    return Evidence(binned, blocks, rule, null)
