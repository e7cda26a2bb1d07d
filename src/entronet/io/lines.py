"""Turn columns into lines of text, with Arrow.

Arrow's arrays are made from buffers here. Given any list, string or NumPy array, Arrow would first
import pandas, which takes a quarter of a second in each job.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def texts(names: Iterable[str]) -> pa.Array:
    encoded = [name.encode() for name in names]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(encoded), buffers)


def numbers(values: NDArray[Any]) -> pa.Array:
    """Numbers or booleans. NaN is missing."""
    data = _bits(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values))
    present = _bits(~np.isnan(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [present, data])


def joined(parts: Sequence[pa.Array | str], separator: str) -> pa.Buffer:
    """A line of text for each row of the columns among `parts`."""
    missing, between, newline = texts(["NA", separator, "\n"])
    cells = [
        texts([part])[0] if isinstance(part, str) else pc.coalesce(part.cast(pa.string()), missing)
        for part in parts
    ]
    lines = pa.concat_arrays([pc.binary_join_element_wise(*cells, between), texts([""])])
    whole = pa.ListArray.from_arrays(numbers(np.array([0, len(lines)], np.int32)), lines)
    return pc.binary_join(whole, newline)[0].as_buffer()


def _bits(mask: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(mask, bitorder="little"))
