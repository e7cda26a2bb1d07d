"""Cut each gene's values into bins. Equal values always share a bin."""

import numpy as np

from entronet.arrays import MISSING, Codes, Floats


def equal_frequency(values: Floats, bins: int) -> Codes:
    """Bin floor(bins * rank / n), where ranks start at 0 and tied values take their mean rank."""
    ordered = np.sort(values, axis=1)
    n = np.count_nonzero(~np.isnan(values), axis=1, keepdims=True)
    codes = np.zeros(values.shape, np.uint8)
    for level in range(1, bins):
        border = np.take_along_axis(ordered, np.minimum(-(-level * n // bins), n - 1), axis=1)
        reach, above = values >= border, values > border
        reaching = np.add.reduce(reach, axis=1, keepdims=True, dtype=np.int32)
        exceeding = np.add.reduce(above, axis=1, keepdims=True, dtype=np.int32)
        twice_rank = 2 * n - reaching - exceeding - 1
        codes += above | (reach & (twice_rank * bins >= 2 * level * n))
    return codes


def equal_width(values: Floats, bins: int) -> Codes:
    """Bins of one width between each gene's lowest and highest value."""
    low = np.fmin.reduce(values, axis=1, keepdims=True)
    span = np.fmax.reduce(values, axis=1, keepdims=True) - low
    position = (values - low) * bins / np.where(span > 0, span, 1)
    return np.asarray(np.fmin(position, bins - 1), np.uint8)


METHODS = {"equal_frequency": equal_frequency, "equal_width": equal_width}


def bin_codes(values: Floats, method: str, bins: int) -> Codes:
    """The bin of each value, or MISSING."""
    codes = np.empty(values.shape, np.uint8)
    step = max(1, 2**16 // values.shape[1])  # genes that stay in the CPU's cache for every pass
    for first in range(0, len(values), step):
        some = np.ascontiguousarray(values[first : first + step], np.float64)
        codes[first : first + step] = np.where(np.isnan(some), MISSING, METHODS[method](some, bins))
    return codes
