"""Logarithms and an exponential that can run in vectors, as the C library's cannot."""

from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from entronet.information.kernels.compile import inline
from entronet.information.kernels.vectors import convert, view

# ln(1 + f) / f for 1 + f within a factor of sqrt(2) of 1. The logarithm is good to 6e-7.
_FIT = Chebyshev.interpolate(lambda f: np.log1p(f) / f, 6, [2**-0.5 - 1, 2**0.5 - 1])
_COEFFICIENTS = tuple(_FIT.convert(kind=Polynomial).coef[::-1].astype(np.float32))
_ROOT_HALF = np.float32(2**-0.5).view(np.int32)
_ROOT_HALF_64 = np.float64(2**-0.5).view(np.int64)
_LN2 = np.log(2)


@inline
def vector_log(x: Any) -> Any:
    """ln x in single precision: exactly 0 at 1, and finite at 0, so that 0 ln 0 is 0."""
    bits = view(x, np.int32)
    exponent = (bits - _ROOT_HALF) & -(2**23)  # left in its place among the bits
    f = view(bits - exponent, np.float32) - 1
    series = f * _COEFFICIENTS[0]
    for power in range(1, len(_COEFFICIENTS)):
        series = (series + _COEFFICIENTS[power]) * f
    return convert(exponent, np.float32) * (_LN2 / 2**23) + series


@inline
def log(x: float) -> float:
    """ln x in double precision, finite at 0."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _ROOT_HALF_64) >> 52
    m = np.int64(bits - (exponent << 52)).view(np.float64)
    s = (m - 1) / (m + 1)  # ln m = 2 artanh s
    series = 2 / 19
    for odd in (17, 15, 13, 11, 9, 7, 5, 3, 1):
        series = series * (s * s) + 2 / odd
    return float(np.int32(exponent) * _LN2 + s * series)


@inline
def exp(x: float) -> float:
    """e^x for x <= 0, to 3e-10 of itself."""
    x = max(x, -700.0)
    power = np.floor(x * (1 / _LN2) + 0.5)
    r = x - power * _LN2
    series = 1 / 40320
    for factorial in (5040, 720, 120, 24, 6, 2, 1, 1):
        series = series * r + 1 / factorial
    # Adding 2^52 leaves the biased exponent in the lowest bits.
    bits = np.float64(power + (2.0**52 + 1023)).view(np.int64) << 52
    return float(series * np.int64(bits).view(np.float64))
