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
from entronet.io.readers.choices import Choices
from entronet.io.readers.layout import find_layout
from entronet.io.readers.matrix import turned
from entronet.io.readers.text import MISSING, lines_of, text_of
from entronet.io.unpack import MOST_LINES

HEAD_LINES = 100


def read_in_bulk(data: bytes, path: Path, choices: Choices | None) -> Dataset | None:
    """None if anything is irregular, which `read_matrix` then reads or explains."""
    ends = [end.end() for end in islice(re.finditer(rb"\r\n?|\n", data), HEAD_LINES)]
    if len(ends) < HEAD_LINES:
        return None
    head = text_of(data[: ends[-1]], path)
    if len(data) > MOST_LINES / HEAD_LINES * len(head) / 4:
        return None
    is_turned = bool(choices and choices.transpose)
    try:
        layout, body, columns = find_layout(lines_of(head, path), path, choices)
        if 2 * len(body) < HEAD_LINES or (is_turned and layout.others):
            return None
        types = dict.fromkeys(set(range(layout.width)) - layout.others.keys(), pa.null())
        # If the head has only whole numbers, a first point below it could be marking thousands.
        some = (cell for place in list(layout.samples)[:20] for cell in columns[place].to_pylist())
        number = pa.float64() if re.search(r"[.,]", "".join(some)) else pa.int64()
        texts = {0, layout.identifiers or 0, layout.symbols or 0}
        types |= dict.fromkeys(texts, pa.string()) | dict.fromkeys(layout.samples, number)
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data)[ends[layout.first_line - 2] :],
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
        return not np.isposinf(rows).any()

    dataset = layout.dataset(values, {place: table[str(place)] for place in texts}, path)
    regular = all(in_order(copy, range(len(batches)), available_cpus()))
    if not regular or not all(dataset.features) or len(values) > MOST_LINES:
        return None
    return turned(dataset) if is_turned else dataset
