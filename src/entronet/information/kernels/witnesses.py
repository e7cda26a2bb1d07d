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
from numba import carray, types

from entronet.core.arrays import LANES, Bits, Floats, Integers
from entronet.information.kernels.compile import inline, intrinsic, kernel
from entronet.information.kernels.vectors import at_least, load, lowest_bit

TIE = 5e-6
"""Strengths within this many nats are equal: it is more than single precision can lose."""
SOURCE_BITS, STRENGTH_BITS = 24, 31
NO_SOURCE, STRONGEST = 2**SOURCE_BITS - 1, 2**STRENGTH_BITS - 1
IN_STEP = 1024
"""Edges whose searches advance together."""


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
def _pointer(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], ir.FloatType().as_pointer())

    return types.CPointer(types.float32)(types.intp), emit


@inline
def _information(rows: Integers, a: int, b: int) -> Any:
    """Of two genes, of which one is a source."""
    return _pointer(rows[np.uintp(max(a, b))])[min(a, b)]


@inline
def _strength(pairs: Significant, a: int, b: int) -> Any:
    mi = _information(pairs.rows, a, b)
    classes = pairs.classes[np.uintp(a)], pairs.classes[np.uintp(b)]
    return (mi - pairs.bias[classes]) * np.float32(mi >= pairs.cutoff[classes])


@inline
def _closeness(values: Floats, places: Integers, a: int, b: int) -> float:
    """Orders pairs of equal strength: by Pearson's correlation to five places, and else by how
    near their names are, which makes a chain of identical genes and no hub."""
    correlation = 0.0
    for sample in range(values.shape[1]):
        correlation += np.float64(values[a, sample]) * values[b, sample]
    apart = abs(places[a] - places[b]) / len(places)
    return float(np.rint(abs(correlation) * 1e5) - apart)


@inline
def _reaching(row: int, first: int, stop: int, lowest: Any) -> Any:
    """A bit for each of up to 64 columns from `first` on, set where the row reaches `lowest`."""
    values, bits = carray(_pointer(row), stop), np.uint64(0)
    if stop - first >= LANES:
        return at_least(load(values, (first,), LANES), lowest)
    for column in range(first, stop):
        bits |= np.uint64(values[column] >= lowest) << np.uint64(column - first)
    return bits


@inline
def _key(lane: int, strength: Any, source: int) -> Any:
    """Sorts by gene, then strongest first, then by source. Positive floats sort as their bits."""
    weakness = STRONGEST - np.float32(strength).view(np.int32)
    return (lane << STRENGTH_BITS | weakness) << SOURCE_BITS | source


@kernel
def neighbours(pairs: Significant, first: int) -> Integers:
    """A key for each significant pair of one tile of genes, and one that ends each gene's list."""
    rows, lowest = pairs.rows, pairs.cutoff.min()
    size, later = min(LANES, len(rows) - first), max(pairs.sources - first, 0)
    # The genes' own rows, and their columns in the rows of later sources, are first read with no
    # branch on what they hold, so that many reads are under way at once.
    along: Bits = np.zeros((size, first // LANES + 1), np.uint64)
    for lane in range(size):
        stop = min(first + lane, pairs.sources)
        for start in range(0, stop, LANES):
            along[lane, start // LANES] = _reaching(rows[first + lane], start, stop, lowest)
    down: Bits = np.empty(later, np.uint64)
    for at in range(later):
        down[at] = _reaching(rows[first + at], first, first + at, lowest)

    keys, found = np.empty(size * (pairs.sources + 1), np.int64), 0
    for lane in range(size):
        for word, bits in enumerate(along[lane]):
            while bits:
                source = word * LANES + lowest_bit(bits)
                strength = _strength(pairs, first + lane, source)
                keys[np.uintp(found)] = _key(lane, strength, source)
                found += strength > 0
                bits &= bits - np.uint64(1)
        keys[found] = _key(lane, 0, NO_SOURCE)
        found += 1
    for at, bits in enumerate(down):
        while bits:
            lane = lowest_bit(bits)
            strength = _strength(pairs, first + lane, first + at)
            keys[np.uintp(found)] = _key(lane, strength, first + at)
            found += strength > 0
            bits &= bits - np.uint64(1)
    return keys[:found]


@kernel
def unpacked(keys: Integers, first: int) -> tuple[Integers, Integers, Floats]:
    """The gene, source and strength of each key."""
    genes, sources = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    strengths = np.empty(len(keys), np.int32)
    for at in range(len(keys)):
        genes[at] = first + (keys[at] >> (STRENGTH_BITS + SOURCE_BITS))
        strengths[at] = STRONGEST - (keys[at] >> SOURCE_BITS & STRONGEST)
        sources[at] = keys[at] & NO_SOURCE
    return genes, sources, strengths.view(np.float32)


@kernel
def information(pairs: Significant, genes: Integers, sources: Integers) -> Floats:
    """Of each gene with the source at the same place."""
    result = np.empty(len(genes), np.float32)
    for at in range(len(genes)):
        result[at] = _information(pairs.rows, genes[at], sources[at])
    return result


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

    A candidate's link to the edge's source is seldom in the CPU's cache. So many edges take a step
    together, in loops that do not branch, and their links are fetched at the same time.
    """
    witnesses = np.full((len(edges), most), -1, np.int32)
    values, places, least_bias = pairs.standardised, pairs.alphabetical, pairs.bias.min()
    going, likely = np.empty(IN_STEP, np.uint32), np.empty(IN_STEP, np.uint32)
    ends, found = np.empty(IN_STEP, np.int32), np.empty(IN_STEP, np.uint32)
    lowest, own, links = np.empty(IN_STEP), np.empty(IN_STEP), np.empty(IN_STEP, np.float32)
    for first in range(0, len(edges), IN_STEP):
        some, at = edges[first : first + IN_STEP], cursors[first : first + IN_STEP]
        count = len(some)
        for item in range(count):
            edge = np.uintp(some[item])
            going[item], ends[item], found[item], own[item] = item, sources[edge], 0, np.nan
            lowest[item] = max(strengths[edge] / (1 - tolerance) - TIE, 0)
        while count:
            before, count, hits = count, 0, 0
            for place in range(before):
                item = going[np.uintp(count)] = going[place]
                count += (strengths[np.uintp(at[item])] > lowest[item]) & (found[item] < most)
            for place in range(count):
                item = going[place]
                links[place] = _information(pairs.rows, ends[item], sources[np.uintp(at[item])])
            for place in range(count):
                item = likely[np.uintp(hits)] = going[place]
                hits += links[place] - least_bias > lowest[item]
                at[item] += 1
            for place in range(hits):
                item = likely[place]
                edge, taken = np.uintp(some[item]), np.uintp(at[item] - 1)
                gene, source, candidate = genes[edge], ends[item], sources[taken]
                near, far = strengths[taken], _strength(pairs, source, candidate)
                if candidate == source or far <= lowest[item]:
                    continue
                clear = strengths[edge] / (1 - tolerance) + TIE
                if min(near, far) <= clear:
                    if np.isnan(own[item]):
                        own[item] = _closeness(values, places, gene, source)
                    if near <= clear and _closeness(values, places, gene, candidate) <= own[item]:
                        continue
                    if far <= clear and _closeness(values, places, source, candidate) <= own[item]:
                        continue
                witnesses[first + np.intp(item), found[item]] = candidate
                found[item] += 1
    return witnesses
