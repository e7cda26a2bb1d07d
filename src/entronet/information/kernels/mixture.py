"""Information of tables whose frequencies are mixed with the uniform ones.

The frequencies of the whole table are estimated once and summed to give its margins, so the result
is never negative. A margin of the mixture is the margin's own mixture, at the same intensity.
"""

from typing import Any

import numpy as np

from entronet.core.arrays import LANES, Floats, Integers, Tables
from entronet.information.kernels.compile import inline, kernel
from entronet.information.kernels.elementary import vector_log
from entronet.information.kernels.vectors import convert, load, repeat, store

WIDTH = LANES // 2
RUN = 32
"""Cells summed in single precision. Over more, rounding errors would outgrow a tie."""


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


@kernel
def mixture_information(tables: Any, totals: Any, intensity: Floats) -> Floats:
    """I(X;Y|Z) for the frequencies intensity / K + (1 - intensity) count / total.

    The tables hold counts, or blends of them in single precision.
    """
    batches, strata, rows, columns, _ = tables.shape
    cells = tables.reshape(-1, LANES)
    size = strata * rows * columns
    information = np.empty((batches, LANES), np.float32)
    xz = np.empty((strata * rows, LANES), tables.dtype)
    yz = np.empty((strata * columns, LANES), tables.dtype)
    z_only = np.empty((strata, LANES), tables.dtype)
    weights = np.empty(LANES, np.float32)
    nothing = repeat(tables.dtype.type(0), LANES)
    for batch in range(batches):
        for z in range(strata):
            stratum = nothing
            for x in range(rows):
                margin = nothing
                for y in range(columns):
                    margin += load(tables, (batch, z, x, y, 0), LANES)
                store(xz, (z * rows + x, 0), margin)
                stratum += margin
            store(z_only, (z, 0), stratum)
            for y in range(columns):
                margin = nothing
                for x in range(rows):
                    margin += load(tables, (batch, z, x, y, 0), LANES)
                store(yz, (z * columns + y, 0), margin)
        for lane in range(LANES):
            n = max(np.float32(totals[batch, lane]), np.float32(1))
            weights[lane] = (np.float32(1) - intensity[batch, lane]) / n
        for lane in range(0, LANES, WIDTH):
            flat, seen = load(intensity, (batch, lane), WIDTH), load(weights, (lane,), WIDTH)
            total = _divergence(cells, batch * size, size, lane, flat, seen)
            total -= _divergence(xz, 0, len(xz), lane, flat, seen)
            total -= _divergence(yz, 0, len(yz), lane, flat, seen)
            if strata > 1:
                total += _divergence(z_only, 0, strata, lane, flat, seen)
            store(information, (batch, lane), convert(total, np.float32))
        for lane in range(LANES):
            information[batch, lane] = max(information[batch, lane], np.float32(0))
    return information
