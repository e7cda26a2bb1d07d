"""The short way through a large, regular table: its layout from the start, then its bytes."""

import re
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError
from entronet.core.threads import available_cpus, in_order
from entronet.io.readers.matrix import MISSING, find_layout
from entronet.io.readers.text import lines_of, text_of
from entronet.io.readers.workbook import WORKBOOKS
from entronet.io.unpack import MOST_LINES

HEAD_LINES = 100


def read_in_bulk(data: bytes, path: Path, by_name: bool) -> Dataset | None:
    """None if anything is irregular, which `read_matrix` then reads or explains."""
    ends = [end.end() for end in islice(re.finditer(rb"\r\n?|\n", data), HEAD_LINES)]
    if len(ends) < HEAD_LINES or data.startswith(WORKBOOKS):
        return None
    head = text_of(data[: ends[-1]], path)
    if len(data) > MOST_LINES / HEAD_LINES * len(head) / 4:
        return None
    try:
        layout, _, columns = find_layout(lines_of(head, path), path, by_name)
        if len(layout.samples) == 1:  # which may have no header
            return None
        types = dict.fromkeys(set(range(layout.width)) - layout.others.keys(), pa.null())
        # If the head has only whole numbers, a first point below it could be marking thousands.
        some = (cell for place in list(layout.samples)[:20] for cell in columns[place].to_pylist())
        number = pa.float64() if re.search(r"[.,]", "".join(some)) else pa.int64()
        types |= dict.fromkeys(layout.samples, number) | {0: pa.string()}
        types[layout.identifiers] = pa.string()
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data)[ends[layout.header_line - 1] :],
            pyarrow.csv.ReadOptions(
                column_names=list(map(str, range(layout.width))), block_size=2**23
            ),
            pyarrow.csv.ParseOptions(delimiter=layout.separator),
            pyarrow.csv.ConvertOptions(
                column_types={str(place): kind for place, kind in types.items()},
                include_columns=list(map(str, types)),
                null_values=MISSING,
                decimal_point="," if layout.decimal_commas else ".",
            ),
        )
    except (InputError, pa.ArrowInvalid):
        return None
    values = np.empty((len(table), len(layout.samples)), order="F")
    batches = table.select(list(map(str, layout.samples))).to_batches()
    starts = np.cumsum([0, *map(len, batches)])

    def copy(at: int) -> bool:
        rows = batches[at].to_tensor(null_to_nan=True, row_major=False).to_numpy()
        values[starts[at] : starts[at + 1]] = rows
        return not np.isinf(rows).any()

    dataset = layout.dataset(values, table[str(layout.identifiers)], path)
    regular = all(in_order(copy, range(len(batches)), available_cpus()))
    return dataset if regular and all(dataset.features) and len(values) <= MOST_LINES else None
