"""Find groups of samples that are much more like each other than like any other.

A group is *apart* if each member has the other members for its nearest neighbours. Its *width* is
the distance to a member's farthest fellow over that to its nearest outsider, averaged. Distance is
one minus the correlation of standardised genes. Among unrelated tumours, widths stay above 0.4.
"""

import numpy as np

from entronet.core.arrays import Floats, Integers, means
from entronet.core.ranks import standardised
from entronet.core.threads import in_order
from entronet.prepare.ties import tied_floor

Groups = list[Integers]

FEWEST_GENES, MOST_GENES = 20, 4000
ENOUGH_GENES = 200
"""With fewer, samples can be close by chance, and only copies are looked for."""
LARGEST = 200
MOST_SAMPLES = 20_000
"""More are single cells, and comparing each with each would take minutes."""
COPIES = 0.1
"""The width of a group of copies."""
REPLICATES, MOST_REPLICATES = 1 / 3, 6
"""The width and size of a group of replicates. Larger groups may be cell types."""
DESIGN, MOST_BY_DESIGN = 0.8, 4
"""The same where nearly all samples have such fellows, which is no chance."""


def find_groups(values: Floats, threads: int, *, only_copies: bool) -> tuple[Groups, Groups]:
    """The samples that repeat one another, and any clusters into which nearly all samples fall."""
    genes, samples = values.shape
    if samples > MOST_SAMPLES:
        return [], []
    best = np.argsort(-means(values), kind="stable")
    usable = values[best[:MOST_GENES]]
    values = usable[: max(genes // 2, ENOUGH_GENES)]
    if genes < FEWEST_GENES or tied_floor(values).mean() > 0.5:  # sparse cells are never repeats
        return [], []
    groups = _groups_apart(values, threads)
    copies = [group for group, width in groups if width <= COPIES]
    if only_copies or genes < ENOUGH_GENES:
        return _largest(copies), []
    tight = [g for g, width in groups if width <= REPLICATES and len(g) <= MOST_REPLICATES]
    small = _largest([g for g, width in groups if width <= DESIGN and len(g) <= MOST_BY_DESIGN])
    by_design = small if len(small) > 2 and sum(map(len, small)) >= 0.8 * samples else []
    clusters = _clusters(groups, samples)
    if not clusters and len(usable) > len(values):  # faint likeness takes all the genes there are
        clusters = _clusters(_groups_apart(usable, threads), samples)
    return _largest(copies + tight + by_design), clusters


def _clusters(groups: list[tuple[Integers, float]], samples: int) -> Groups:
    clear = [g for g, width in groups if width <= DESIGN or len(g) > MOST_BY_DESIGN]
    clusters = _largest([group for group in clear if len(group) <= 0.4 * samples])
    return clusters if sum(map(len, clusters)) >= 0.8 * samples else []


def _groups_apart(values: Floats, threads: int) -> list[tuple[Integers, float]]:
    """Every group that is apart, with its width."""
    samples = standardised(np.ascontiguousarray(standardised(values).T))
    count, reach = len(samples), min(LARGEST, len(samples) // 2) + 1

    def neighbours(first: int) -> tuple[Integers, Floats]:
        block = (1 - samples[first : first + 256] @ samples.T).clip(1e-5)
        near = np.argpartition(block, reach - 1, axis=1)[:, :reach]
        near = np.take_along_axis(near, np.take_along_axis(block, near, 1).argsort(axis=1), 1)
        return near, np.take_along_axis(block, near, axis=1)

    parts = in_order(neighbours, range(0, count, 256), threads)
    nearest, distances = map(np.concatenate, zip(*parts, strict=True))
    # A set is known by the sum of its members' random tags, whatever their order.
    sets = np.random.default_rng(0).integers(2**52, size=count)[nearest].cumsum(axis=1)
    found: list[tuple[Integers, float]] = []
    for size in range(2, reach):
        _, firsts, which, holders = np.unique(sets[:, size - 1], True, True, True)
        widths = np.bincount(which, distances[:, size - 1] / distances[:, size]) / holders
        for at in np.flatnonzero(holders == size):
            members = np.sort(nearest[firsts[at], :size])
            if (which[members] == at).all():
                found.append((members, float(widths[at])))
    return found


def _largest(groups: Groups) -> Groups:
    """Those that lie in no other, by their first sample. Groups that are apart never cross."""
    owner = {int(member): group for group in sorted(groups, key=len) for member in group}
    return [owner[first] for first in sorted({int(group[0]) for group in owner.values()})]
