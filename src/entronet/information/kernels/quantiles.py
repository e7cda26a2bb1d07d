"""Equal-frequency bins for those who have no use for the ranks, which take five times as long."""

import numpy as np

from entronet.core.arrays import MISSING, Codes, Floats, row_batches
from entronet.information.kernels.compile import kernel


def quantile_bins(values: Floats, bins: int) -> Codes:
    """Bin floor(bins * rank / n), where tied values take their mean rank, or MISSING."""
    codes = np.zeros(values.shape, np.uint8)
    for rows in row_batches(values):
        some = np.require(values[rows], np.float64, ["C", "W"])
        _cut(some, np.sort(some), bins, codes[rows])
    return codes


@kernel
def _cut(values: Floats, ordered: Floats, bins: int, codes: Codes) -> None:
    for gene in range(len(values)):
        own, row, code = values[gene], ordered[gene], codes[gene]
        n = np.searchsorted(row, np.inf, "right")
        for level in range(1, bins):
            # The first rank of the bin, and then the first run of equal values that is in it.
            first = -(-level * n // bins)
            if first < n:
                below, stop = np.searchsorted(row, row[first]), first + 1
                while stop < n and row[stop] == row[first]:
                    stop += 1
                first = first if (below + stop - 1) * bins >= 2 * level * n else stop
            if first < n:
                lowest = row[first]
                for sample in range(len(own)):
                    code[sample] += own[sample] >= lowest
        for sample in range(len(own)):
            code[sample] = MISSING if np.isnan(own[sample]) else code[sample]
