"""Which genes form a module. docs/modules.md has the method."""

from collections.abc import Iterator

import numpy as np
from scipy.special import betaincinv

from entronet.analysis.space import Space, whitened
from entronet.core.arrays import Floats, Integers, row_batches
from entronet.core.ranks import of_length_one

SMALLEST = 5
MOST_COMPONENTS = 160
GENES_A_COMPONENT = 10
STRAY = 0.02
"""The share of unrelated genes that may join a module by chance."""
CORE = 3
"""The genes of a module that must fit it better than any of all the genes would by chance."""
OPPOSED = 0.6
"""What running against a module counts for, beside running with one."""
ADOPTED = 0.85
"""Of the median fit of a module's genes, what a gene needs to join it late."""
MOVES = 0.7
"""A gene changes its module for one that leaves this share as much of its variance unexplained."""
SAME = 0.9
"""Modules are one if their means would correlate so well without their genes' noise."""


def membership(space: Space, independent: float) -> Integers:
    """Each gene's module, 0 for none, and negative where it runs against the module.

    `independent` is the number of independent samples.
    """
    genes, samples = space.profiles.shape
    count = min(MOST_COMPONENTS, samples * 4 // 5, genes // GENES_A_COMPONENT + 1)
    count = min(count, len(space.squares))
    if genes < SMALLEST or independent < 4:
        return np.zeros(genes, np.int32)
    sources = _independent_components(space.loadings[:, :count] / np.sqrt(space.squares[:count]))
    member = np.hstack([sources, -sources]).argmax(axis=1) + 1
    points = whitened(space, count, 2 * float(space.squares[count - 1]))
    for _ in range(8):
        member = _nearest(points, member)
    fits = agreement(space.profiles, member) > _joining_correlation(member, independent)
    member = _pruned(space.profiles, _merged(space.profiles, member * fits), independent)
    return _pruned(space.profiles, _adopted(space.profiles, member), independent)


def sums(rows: Floats, member: Integers) -> Floats:
    """[module, column]: the sum of each module's rows, with their signs. Row 0 stays zero."""
    total = np.zeros((abs(member).max() + 1, rows.shape[1]), np.float32)
    for module, own, signs in _each_module(member):
        total[module] = signs @ rows[own]
    return total


def agreement(rows: Floats, member: Integers) -> Floats:
    """Each row's correlation with the sum of the others in its module. Rows have length 1."""
    result = np.zeros(len(rows), np.float32)
    for _, own, signs in _each_module(member):
        some = rows[own]
        total = signs @ some
        along = signs * (some @ total)
        # The others' sum is the total less the row, whose square follows from these products.
        others = np.sqrt((total @ total - 2 * along + 1).clip(1e-6))
        result[own] = (along - 1) / others if len(own) > 1 else 0
    return result


def _each_module(member: Integers) -> Iterator[tuple[int, Integers, Floats]]:
    """Its number, its genes and their signs."""
    modules = abs(member).astype(np.uint16)  # which NumPy sorts in one pass
    order, ends = np.argsort(modules, kind="stable"), np.bincount(modules).cumsum()
    for module, own in enumerate(np.split(order, ends[:-1])):
        if module and len(own):
            yield module, own, np.sign(member[own]).astype(np.float32)


def _independent_components(white: Floats) -> Floats:
    """[gene, component], each large in few genes: FastICA (Hyvärinen 1999) on |s|³."""
    white = white * np.float32(np.sqrt(len(white)))
    turn = np.eye(white.shape[1], dtype=np.float32)
    for _ in range(15):
        step = np.zeros_like(turn)
        for rows in row_batches(white):
            sources = white[rows] @ turn
            sizes = abs(sources)
            step += white[rows].T @ (sources * sizes) - 2 * sizes.sum(axis=0) * turn
        left, _, right = np.linalg.svd(step)
        turn = left @ right
    return np.asarray(white @ turn)


def _nearest(points: Floats, member: Integers) -> Integers:
    """One step of k-means by angle, in which no gene counts towards its own module's centre."""
    cosines, genes = points @ of_length_one(sums(points, member)).T, np.arange(len(points))
    cosines[genes, abs(member)] = np.sign(member) * agreement(points, member)
    along, against = cosines.argmax(axis=1), cosines.argmin(axis=1)
    is_along = cosines[genes, along] >= -OPPOSED * cosines[genes, against]
    return np.asarray(np.where(is_along, along, -against))


def _adopted(profiles: Floats, member: Integers) -> Integers:
    """Loose genes join a module that they fit as its own do, and others one that fits far better.

    The common trends count little in the search, which so misplaces some genes that follow those.
    """
    fit, usual = agreement(profiles, member), np.full(abs(member).max() + 1, np.inf)
    for module in np.unique(abs(member[member != 0])):
        usual[module] = ADOPTED * np.median(fit[abs(member) == module])
    links = profiles @ of_length_one(sums(profiles, member)).T
    links[np.arange(len(links)), abs(member)] = 0
    best = abs(links).argmax(axis=1)
    link = links[np.arange(len(links)), best]
    moves = np.where(member == 0, abs(link) > usual[best], 1 - link**2 < MOVES * (1 - fit**2))
    return np.where(moves, np.where(link < 0, -best, best), member)


def _pruned(profiles: Floats, member: Integers, independent: float) -> Integers:
    """Without the genes that chance could put in a module, or the modules that it could make."""
    joins = _joining_correlation(member, independent)
    founds = _critical_correlation(STRAY / len(member), independent)
    while member.any():
        fit = agreement(profiles, member)
        kept: Integers = np.where(fit > joins, member, 0)
        is_real = np.bincount(abs(kept)) >= SMALLEST
        is_real &= np.bincount(abs(kept), fit > founds) >= CORE
        kept = np.where(is_real[abs(kept)], kept, 0)
        if np.array_equal(kept, member):
            break
        member = kept
    return member


def _joining_correlation(member: Integers, samples: float) -> float:
    """What an unrelated gene seldom reaches with any of the modules."""
    return _critical_correlation(STRAY / len(np.unique(abs(member))), samples)


def _critical_correlation(p_value: float, samples: float) -> float:
    return float(np.sqrt(1 - betaincinv((samples - 2) / 2, 0.5, p_value)))


def _merged(profiles: Floats, member: Integers) -> Integers:
    """Join modules that are the same signal or its mirror image."""
    total = sums(profiles, member).astype(np.float64)
    products, sizes = total @ total.T, np.bincount(abs(member))
    while True:
        # The mean correlation between two modules' genes, over that within them.
        within = (np.diag(products) - sizes) / np.maximum(sizes * (sizes - 1), 1)
        scale = np.where(within > 0, sizes * np.sqrt(abs(within)), np.inf)
        likeness = np.triu(products / np.outer(scale, scale), 1)
        kept, gone = np.unravel_index(abs(likeness).argmax(), likeness.shape)
        if abs(likeness[kept, gone]) < SAME:
            return member
        sign = int(np.sign(likeness[kept, gone]))
        member = np.where(abs(member) == gone, np.sign(member) * sign * kept, member)
        for view in (products, products.T):
            view[kept] += sign * view[gone]
            view[gone] = 0
        sizes[kept], sizes[gone] = sizes[kept] + sizes[gone], 0
