"""Walk the significant pairs in search of witnesses.

A pair's *strength* is its information less the bias that its margins give it, or 0 if the pair is
not significant. A witness of X-Y is a source Z with X-Z and Y-Z both stronger than X-Y.

Few samples give few distinct strengths. If ties kept their edges, thousands of genes would all be
joined to each other, so they are broken by the values themselves.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from entronet.core.arrays import LANES, Floats, Integers
from entronet.information.kernels.compile import inline, intrinsic, kernel

TIE = 5e-6
"""Strengths within this many nats are equal: it is more than single precision can lose."""


class Significant(NamedTuple):
    """The relevance network, read in place from blocks that may be mapped from many files."""

    rows: Integers  # the address in memory of each gene's information with the sources before it
    sources: int
    classes: Integers
    cutoff: Floats  # [class, class]
    bias: Floats  # [class, class]
    standardised: Floats  # [gene, sample]
    alphabetical: Integers  # each gene's place among the sorted names


class _Addresses(np.ndarray):
    blocks: tuple[Floats, ...]


def row_addresses(blocks: Sequence[Floats]) -> Integers:
    """The address of each row of some blocks. The array keeps the blocks alive.

    With a typed list of the blocks in their place, ARACNE took a third longer on GSE994.
    """
    rows = [block.ctypes.data + np.arange(0, block.nbytes, block[0].nbytes) for block in blocks]
    addresses = np.concatenate(rows).view(_Addresses)
    addresses.blocks = tuple(blocks)
    return addresses


@intrinsic
def _float_at(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(builder.inttoptr(args[0], ir.FloatType().as_pointer()))

    return types.float32(types.intp), emit


@inline
def _information(pairs: Significant, a: int, b: int) -> Any:
    """Of two genes, of which one is a source."""
    return _float_at(pairs.rows[np.uintp(max(a, b))] + 4 * min(a, b))


@inline
def _strength(pairs: Significant, a: int, b: int, information: Any) -> Any:
    classes = pairs.classes[np.uintp(a)], pairs.classes[np.uintp(b)]
    return (information - pairs.bias[classes]) * np.float32(information >= pairs.cutoff[classes])


@inline
def _closeness(values: Floats, places: Integers, a: int, b: int) -> float:
    """Orders pairs of equal strength: by Pearson's correlation to five places, and else by how
    near their names are, which makes a chain of identical genes and no hub."""
    correlation = 0.0
    for sample in range(values.shape[1]):
        correlation += np.float64(values[a, sample]) * values[b, sample]
    apart = abs(places[a] - places[b]) / len(places)
    return float(np.rint(abs(correlation) * 1e5) - apart)


@kernel
def neighbours(pairs: Significant, first: int) -> tuple[Integers, Integers, Floats, Floats]:
    """Gene, source, information and strength of the significant pairs of one tile of genes."""
    stop = min(first + LANES, len(pairs.rows))
    room = (stop - first) * pairs.sources + 1
    genes, sources = np.empty(room, np.int32), np.empty(room, np.int32)
    informations, strengths = np.empty(room, np.float32), np.empty(room, np.float32)
    lowest, near = pairs.cutoff.min(), 0
    # First along the genes' own rows, then down their columns. Neither loop branches.
    for gene in range(first, stop):
        row = pairs.rows[gene]
        for source in range(min(gene, pairs.sources)):
            genes[np.uintp(near)], sources[np.uintp(near)] = gene, source
            near += _float_at(row + 4 * source) >= lowest
    for source in range(first + 1, pairs.sources):
        row = pairs.rows[source]
        for gene in range(first, min(stop, source)):
            genes[np.uintp(near)], sources[np.uintp(near)] = gene, source
            near += _float_at(row + 4 * gene) >= lowest
    found = 0
    for item in range(near):
        gene, source = genes[item], sources[item]
        genes[found], sources[found] = gene, source
        informations[found] = _information(pairs, gene, source)
        strengths[found] = _strength(pairs, gene, source, informations[found])
        found += strengths[found] > 0
    return genes[:found], sources[:found], informations[:found], strengths[:found]


@kernel
def next_witnesses(
    pairs: Significant,
    genes: Integers,
    sources: Integers,
    strengths: Floats,
    edges: Integers,
    cursors: Integers,
    tolerance: float,
    most: int,
) -> Integers:
    """Up to `most` more witnesses of each edge, [edge, witness], filled up with -1.

    `genes`, `sources` and `strengths` list each gene's neighbours, strongest first, and `edges` are
    places in that list. So an edge's candidates lie between its cursor, which is moved on, and the
    last of its equals.
    """
    witnesses = np.full((len(edges), most), -1, np.int32)
    values, places, least_bias = pairs.standardised, pairs.alphabetical, pairs.bias.min()
    for item in range(len(edges)):
        edge, at, found = edges[item], cursors[item], 0
        gene, source, own = genes[edge], sources[edge], np.nan
        needed = strengths[edge] / (1 - tolerance)
        lowest, clear = max(needed - TIE, 0), needed + TIE
        while found < most and (at < edge or (at < len(genes) and genes[at] == gene)):
            candidate, near = sources[np.uintp(at)], strengths[np.uintp(at)]
            if near <= lowest:
                break
            at += 1
            if candidate == source:
                continue
            far = _information(pairs, source, candidate)
            if far - least_bias <= lowest:  # most candidates end here
                continue
            far = _strength(pairs, source, candidate, far)
            if far <= lowest:
                continue
            if min(near, far) <= clear and np.isnan(own):
                own = _closeness(values, places, gene, source)
            if (near > clear or _closeness(values, places, gene, candidate) > own) and (
                far > clear or _closeness(values, places, source, candidate) > own
            ):
                witnesses[item, found] = candidate
                found += 1
        cursors[item] = at
    return witnesses
