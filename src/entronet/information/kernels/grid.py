"""The grid of information values on which histograms, nulls and thresholds meet.

A step is the leading 16 bits of a float32, so there are 128 steps to each doubling and finding one
takes no logarithm. The middle step holds everything within 2^-20 nats of 0. Those below it mirror
those above, for the estimators that can be negative.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from entronet.core.arrays import Integers

_SIDE = 23 * 128  # the doublings from 2^-20 to 8 nats
_OFFSET = (127 - 20) * 128 - 1  # the leading bits of 2^-20, less the middle step
STEPS = 2 * _SIDE + 1

_EDGES = ((np.arange(1, _SIDE + 2, dtype=np.int32) + _OFFSET) << 16).view(np.float32)
LOWER_EDGES = np.concatenate([-_EDGES[::-1], _EDGES[:-1]])


@dataclass(frozen=True)
class Histogram:
    """Pairs by [margin class, margin class, step]."""

    counts: Integers


def step_of(information: Any) -> Any:
    """The step of float32 information: of an array, or of one number inside a kernel."""
    bits = np.float32(information).view(np.int32)
    size = np.minimum(np.maximum((bits >> 16 & 0x7FFF) - _OFFSET, 0), _SIDE)
    return _SIDE + size * (bits >> 31 | 1)
