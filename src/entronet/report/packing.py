"""Arrays as the page's script reads them: in base64, with their type."""

from base64 import b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entronet.core.arrays import MISSING, Floats


def packed(values: NDArray[Any]) -> dict[str, str]:
    """Counts and places get the smallest type that holds them, and other numbers float32."""
    is_whole = values.dtype.kind in "iub"
    kind = np.min_scalar_type(int(values.max(initial=0))) if is_whole else np.dtype(np.float32)
    data = values.astype(kind.newbyteorder("<")).tobytes()
    return {"type": kind.name, "base64": b64encode(data).decode()}


def packed_rows(values: Floats) -> dict[str, Any]:
    """A matrix for plots: a byte a value, within its row's range."""
    low, high = (np.nan_to_num(each.reduce(values, axis=1)) for each in (np.fmin, np.fmax))
    levels = values - low[:, None]
    levels *= ((MISSING - 1) / np.where(high > low, high - low, 1))[:, None]
    np.fmin(np.rint(levels, out=levels), MISSING, out=levels)
    return {"levels": packed(levels.astype(np.uint8)), "low": packed(low), "high": packed(high)}
