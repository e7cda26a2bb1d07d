"""The histogram of a block of pairs."""

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.information.kernels import grid
from entronet.information.kernels.compile import inline, kernel

_step_of = inline(grid.step_of)


@kernel
def tally(block: Floats, first: int, sources: int, classes: Integers, counts: Integers) -> None:
    """Add each pair in the rows of genes `first` onwards to `counts[class, class, step]`."""
    for row in range(len(block)):
        gene = first + row
        own = counts[classes[gene]]
        for source in range(min(gene, sources)):
            own[classes[source], np.uintp(_step_of(block[row, source]))] += 1
