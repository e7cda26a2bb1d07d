"""Walk the significant pairs in search of witnesses.

A pair's *strength* is its information less the bias that its margins give it, or 0 if the pair is
not significant. A witness of X-Y is a source Z with X-Z and Y-Z both stronger than X-Y.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from entronet.arrays import LANES, Floats, Integers
from entronet.kernels.compile import inline, intrinsic, kernel

TIE = 5e-6
"""Strengths within this many nats are equal: it is more than single precision can lose."""


class Significant(NamedTuple):
    """The relevance network, read in place from blocks that may be mapped from many files."""

    rows: Integers  # the address in memory of each gene's information with the sources before it
    sources: int
    classes: Integers
    cutoff: Floats  # [class, class]
    bias: Floats  # [class, class]


@intrinsic
def _float_at(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(builder.inttoptr(args[0], ir.FloatType().as_pointer()))

    return types.float32(types.intp), emit


@inline
def _pair(pairs: Significant, a: int, b: int) -> tuple[float, float]:
    """The information and the strength of two genes, of which one is a source."""
    information = _float_at(pairs.rows[np.uintp(max(a, b))] + 4 * min(a, b))
    classes = pairs.classes[np.uintp(a)], pairs.classes[np.uintp(b)]
    significant = information >= pairs.cutoff[classes]
    return information, information - pairs.bias[classes] if significant else np.float32(0)


@kernel
def neighbours(pairs: Significant, first: int) -> tuple[Integers, Integers, Floats, Floats]:
    """Gene, source, information and strength of the significant pairs of one tile of genes."""
    stop = min(first + LANES, len(pairs.rows))
    most = (stop - first) * pairs.sources
    genes, sources = np.empty(most, np.int32), np.empty(most, np.int32)
    informations, strengths = np.empty(most, np.float32), np.empty(most, np.float32)
    found = 0
    for source in range(pairs.sources):
        for gene in range(first, stop):
            if gene != source:
                information, strength = _pair(pairs, gene, source)
                if strength > 0:
                    genes[found], sources[found] = gene, source
                    informations[found], strengths[found] = information, strength
                    found += 1
    return genes[:found], sources[:found], informations[:found], strengths[:found]


@kernel
def next_witnesses(
    pairs: Significant,
    sources: Integers,
    strengths: Floats,
    edges: Integers,
    cursors: Integers,
    tolerance: float,
    most: int,
) -> Integers:
    """Up to `most` more witnesses of each edge, [edge, witness], filled up with -1.

    `sources` and `strengths` list each gene's neighbours, strongest first, and `edges` are places
    in that list. So an edge's candidates lie between its cursor, which is moved on, and itself.
    """
    witnesses = np.full((len(edges), most), -1, np.int32)
    for item in range(len(edges)):
        edge, at, found = edges[item], cursors[item], 0
        needed = (strengths[edge] + TIE) / (1 - tolerance)
        while found < most and strengths[at] > needed:
            if _pair(pairs, sources[edge], sources[at])[1] > needed:
                witnesses[item, found] = sources[at]
                found += 1
            at += 1
        cursors[item] = at
    return witnesses
