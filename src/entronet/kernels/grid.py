"""The grid of information values on which histograms, nulls and thresholds meet.

A step is the leading 16 bits of a float32, so there are 128 steps to each doubling and finding one
takes no logarithm. Step 0 holds everything below 2^-20 nats.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from entronet.arrays import Integers

STEPS = 23 * 128 + 1
_OFFSET = (127 - 20) * 128 - 1

LOWER_EDGES = ((np.arange(STEPS, dtype=np.int32) + _OFFSET) << 16).view(np.float32)
LOWER_EDGES[0] = 0


@dataclass(frozen=True)
class Histogram:
    """Pairs by [margin class, margin class, step]."""

    counts: Integers


def step_of(information: Any) -> Any:
    """The step of float32 information: of an array, or of one number inside a kernel."""
    leading = np.float32(information).view(np.int32) >> 16
    return np.minimum(np.maximum(leading - _OFFSET, 0), STEPS - 1)
