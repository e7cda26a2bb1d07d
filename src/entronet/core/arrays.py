"""The arrays that pass between stages."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Bits = NDArray[np.uint64]

Codes = NDArray[np.uint8]
"""The bin of each value, [gene, sample], or MISSING."""
MISSING = 255
MOST_BINS = 64

Tables = NDArray[np.uint16]
"""Contingency tables, [batch, z, x, y, lane]. A pair's table has one z."""
Information = Callable[[Tables], Floats]
"""An estimate of I(X;Y|Z) for each table, [batch, lane]."""
LANES = 64
"""Tables that are counted and estimated side by side, and so the genes in a tile."""
MAX_SAMPLES = 65_535
"""What a cell of a table can hold."""

Record = TypeVar("Record")


def row_batches(matrix: NDArray[Any]) -> Iterator[slice]:
    """As many rows at a time as stay in the CPU's cache over several passes."""
    step = max(1, 2**16 // matrix.shape[1])
    return (slice(first, first + step) for first in range(0, len(matrix), step))


def means_by(group: Integers, rows: Floats) -> Floats:
    """[row, group]: the mean of each group's columns, without NaN. Groups count up from 0."""
    order, sizes = np.argsort(group, kind="stable"), np.bincount(group)
    if len(sizes) == len(group):
        return rows[:, order]
    starts = sizes.cumsum() - sizes
    known = np.add.reduceat(~np.isnan(rows[:, order]), starts, axis=1, dtype=np.int32)
    total = np.add.reduceat(np.nan_to_num(rows[:, order]), starts, axis=1)
    return np.asarray(total / np.where(known, known, np.nan), rows.dtype)


def means(values: Floats) -> Floats:
    """Of each row's known values. `nanmean` would copy the matrix even if all are known."""
    return _by_row(np.mean, np.nanmean, values)


def variances(values: Floats) -> Floats:
    """Of each row's known values."""
    return _by_row(np.var, np.nanvar, values)


def _by_row(quick: Callable[..., Floats], careful: Callable[..., Floats], values: Floats) -> Floats:
    parts = []
    for rows in row_batches(values):
        some = quick(values[rows], axis=1)
        if (has_gaps := np.isnan(some)).any():
            some[has_gaps] = careful(values[rows][has_gaps], axis=1)
        parts.append(some)
    return np.concatenate(parts)


def medians(values: Floats) -> Floats:
    """Of each row's known values. `nanmedian` takes five times as long as sorting."""
    last = np.count_nonzero(~np.isnan(values), axis=1) - 1
    ordered, rows = np.sort(values, axis=1), np.arange(len(values))
    return np.asarray((ordered[rows, last // 2] + ordered[rows, (last + 1) // 2]) / 2)


def margins(codes: Integers, bins: int) -> Integers:
    """[gene, bin]: the samples in each bin, and last those without a value."""
    counts = np.empty((len(codes), bins + 1), np.int64)
    for rows in row_batches(codes):
        some = np.minimum(codes[rows], bins) + (bins + 1) * np.arange(len(codes[rows]))[:, None]
        counts[rows] = np.bincount(some.ravel(), minlength=counts[rows].size).reshape(-1, bins + 1)
    return counts


def columns(record: object) -> dict[str, NDArray[Any]]:
    """The arrays of a dataclass, such as a network or a ranking, by name."""
    return {name: value for name, value in vars(record).items() if isinstance(value, np.ndarray)}


def concatenate(parts: Iterable[Record]) -> Record:
    """Join dataclasses of arrays, field by field."""
    every = list(parts)
    return type(every[0])(
        *map(np.concatenate, zip(*(vars(p).values() for p in every), strict=True))
    )
