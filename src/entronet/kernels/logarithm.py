"""A single-precision logarithm of vectors, which the C library does not have."""

from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from entronet.kernels.compile import inline
from entronet.kernels.vectors import convert, view

# ln(1 + f) / f for 1 + f within a factor of sqrt(2) of 1. The logarithm is good to 6e-7.
_FIT = Chebyshev.interpolate(lambda f: np.log1p(f) / f, 6, [2**-0.5 - 1, 2**0.5 - 1])
_COEFFICIENTS = tuple(_FIT.convert(kind=Polynomial).coef[::-1].astype(np.float32))
_ROOT_HALF = np.float32(2**-0.5).view(np.int32)
_LN2 = np.log(2)


@inline
def log(x: Any) -> Any:
    """ln x in each lane: exactly 0 at 1, and finite at 0, so that 0 ln 0 is 0."""
    bits = view(x, np.int32)
    exponent = (bits - _ROOT_HALF) >> 23
    f = view(bits - (exponent << 23), np.float32) - 1
    series = f * _COEFFICIENTS[0]
    for power in range(1, len(_COEFFICIENTS)):
        series = (series + _COEFFICIENTS[power]) * f
    return convert(exponent, np.float32) * _LN2 + series
