"""Information of tables whose frequencies are mixed with the uniform ones.

The frequencies of the whole table are estimated once and summed to give its margins, so the result
is never negative. A margin of the mixture is the margin's own mixture, at the same intensity.
"""

from typing import Any

import numpy as np

from entronet.core.arrays import LANES, Floats, Integers, Tables
from entronet.information.kernels.compile import inline, kernel
from entronet.information.kernels.elementary import vector_log
from entronet.information.kernels.vectors import aligned, convert, load, repeat, store

WIDTH = LANES // 2
RUN = 32
"""Cells summed in single precision. Over more, rounding errors would outgrow a tie."""
Shape = tuple[int, ...]
"""The strata, rows and columns of a table."""


@kernel
def moments(tables: Tables) -> tuple[Integers, Integers]:
    """The sum and the sum of squares of each table's counts, [batch, lane]."""
    cells = tables.reshape(len(tables), -1, LANES)
    totals = np.empty((len(tables), LANES), np.uint16)
    squares = np.empty((len(tables), LANES), np.uint32)
    for batch in range(len(tables)):
        total, square = repeat(np.uint16(0), LANES), repeat(np.uint32(0), LANES)
        for cell in range(cells.shape[1]):
            count = load(cells, (batch, cell, 0), LANES)
            total += count
            square += convert(count, np.uint32) * convert(count, np.uint32)
        store(totals, (batch, 0), total)
        store(squares, (batch, 0), square)
    return totals, squares


@inline
def _divergence(counts: Tables, first: int, cells: int, lane: int, flat: Any, seen: Any) -> Any:
    """ln K - H of K cells of `counts[cell, lane]`, at frequencies flat / K + seen * count.

    Divergences are small where entropies are large, so single precision loses less on them.
    """
    scale = seen * cells
    total = repeat(0.0, WIDTH)
    for start in range(first, first + cells, RUN):
        run = repeat(np.float32(0), WIDTH)
        for cell in range(start, min(start + RUN, first + cells)):
            ratio = convert(load(counts, (cell, lane), WIDTH), np.float32) * scale + flat
            run += ratio * vector_log(ratio)
        total += convert(run, np.float64)
    return total * (1 / cells)


@inline
def room_for_margins(cells: Any, shape: Shape) -> Any:
    """[cell, lane] for the margins XZ, YZ and Z of one batch."""
    strata, rows, columns = shape
    space = aligned(strata * (rows + columns + 1) * LANES * cells.itemsize)
    return space.view(cells.dtype).reshape(-1, LANES)


@inline
def sum_margins(cells: Any, first: int, shape: Shape, margins: Any) -> None:
    """Of the batch of tables that starts at `cells[first, lane]`."""
    strata, rows, columns = shape
    nothing = repeat(cells.dtype.type(0), LANES)
    for z in range(strata):
        corner, stratum = first + z * rows * columns, nothing
        for x in range(rows):
            margin = nothing
            for y in range(columns):
                margin += load(cells, (corner + x * columns + y, 0), LANES)
            store(margins, (z * rows + x, 0), margin)
            stratum += margin
        store(margins, (strata * (rows + columns) + z, 0), stratum)
        for y in range(columns):
            margin = nothing
            for x in range(rows):
                margin += load(cells, (corner + x * columns + y, 0), LANES)
            store(margins, (strata * rows + z * columns + y, 0), margin)


@kernel
def margins_of(tables: Tables) -> tuple[Integers, Integers]:
    """XZ as [batch, z, x, lane] and YZ as [batch, z, y, lane]."""
    batches, strata, rows, columns, _ = tables.shape
    cells, shape = tables.reshape(-1, LANES), tables.shape[1:4]
    margins = room_for_margins(cells, shape)
    xz = np.empty((batches, strata, rows, LANES), np.uint16)
    yz = np.empty((batches, strata, columns, LANES), np.uint16)
    for batch in range(batches):
        sum_margins(cells, batch * strata * rows * columns, shape, margins)
        for at in range(strata * rows):
            store(xz, (batch, 0, at, 0), load(margins, (at, 0), LANES))
        for at in range(strata * columns):
            store(yz, (batch, 0, at, 0), load(margins, (strata * rows + at, 0), LANES))
    return xz, yz


@inline
def mixed(cells: Any, first: int, shape: Shape, margins: Any, shares: Floats, lane: int) -> Any:
    """I(X;Y|Z) of WIDTH lanes of that batch, for the frequencies shares[0] / K + shares[1] count.

    The cells hold counts, or blends of them in single precision.
    """
    strata, rows, columns = shape
    flat, seen = load(shares, (0, lane), WIDTH), load(shares, (1, lane), WIDTH)
    total = _divergence(cells, first, strata * rows * columns, lane, flat, seen)
    total -= _divergence(margins, 0, strata * rows, lane, flat, seen)
    total -= _divergence(margins, strata * rows, strata * columns, lane, flat, seen)
    if strata > 1:
        total += _divergence(margins, strata * (rows + columns), strata, lane, flat, seen)
    return convert(total, np.float32)


@kernel
def mixture_information(tables: Tables, totals: Integers, intensity: Floats) -> Floats:
    """I(X;Y|Z) for the frequencies intensity / K + (1 - intensity) count / total."""
    cells, shape = tables.reshape(-1, LANES), tables.shape[1:4]
    information = np.empty((len(tables), LANES), np.float32)
    margins, shares = room_for_margins(cells, shape), np.empty((2, LANES), np.float32)
    for batch in range(len(tables)):
        first = batch * shape[0] * shape[1] * shape[2]
        sum_margins(cells, first, shape, margins)
        for lane in range(LANES):
            flat, n = np.float32(intensity[batch, lane]), np.float32(max(totals[batch, lane], 1))
            shares[0, lane], shares[1, lane] = flat, (np.float32(1) - flat) / n
        for lane in range(0, LANES, WIDTH):
            store(information, (batch, lane), mixed(cells, first, shape, margins, shares, lane))
    return np.maximum(information, np.float32(0))
