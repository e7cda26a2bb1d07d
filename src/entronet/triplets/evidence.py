"""All that a criterion needs to judge a pair."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from entronet import pairs
from entronet.arrays import Floats
from entronet.discretize import Binned
from entronet.kernels.witnesses import Significant
from entronet.null import TripletNull
from entronet.null.pairs import pair_null
from entronet.null.triplets import triplet_null
from entronet.threshold import Threshold, threshold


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
