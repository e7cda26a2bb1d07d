"""Apply a criterion to the significant pairs, a tile of genes at a time."""

from collections.abc import Sequence

import numpy as np

from entronet.arrays import LANES, Floats
from entronet.discretize import Binned
from entronet.kernels.witnesses import Significant
from entronet.networks import Edges, concatenate
from entronet.threads import in_order
from entronet.threshold import Threshold
from entronet.triplets.neighbourhood import Criterion, neighbourhood


def select(
    binned: Binned,
    blocks: Sequence[Floats],
    threshold: Threshold,
    keep: Criterion,
    tiles: range,
    threads: int,
) -> Edges:
    """The edges that a criterion keeps in some tiles. `blocks` are those of all tiles."""
    rows = [block.ctypes.data + np.arange(0, block.nbytes, block[0].nbytes) for block in blocks]
    pairs = Significant(
        np.concatenate(rows), binned.sources, binned.classes, threshold.cutoff, threshold.bias
    )

    def edges(number: int) -> Edges:
        tile = neighbourhood(pairs, number * LANES)
        kept = keep(tile)
        return Edges(tile.sources[kept], tile.genes[kept], tile.information[kept])

    return concatenate(in_order(edges, tiles, threads))
