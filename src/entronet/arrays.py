"""Names for the array types that pass between stages."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Bits = NDArray[np.uint64]

Codes = NDArray[np.uint8]
"""The bin of each value, [gene, sample], or MISSING."""
MISSING = 255

Tables = NDArray[np.uint16]
"""Contingency tables, [batch, z, x, y, lane]. A pair's table has one z."""
Information = Callable[[Tables], Floats]
"""An estimate of I(X;Y|Z) for each table, [batch, lane]."""
LANES = 64
"""Tables that are counted and estimated side by side, and so the genes in a tile."""
MAX_SAMPLES = 65_535
"""What a cell of a table can hold."""
