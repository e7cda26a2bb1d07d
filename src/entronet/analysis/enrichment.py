"""The gene sets that a module holds more of than chance would give it."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import gammaln

from entronet.analysis.rates import q_values
from entronet.analysis.tables import Table
from entronet.core.arrays import Floats, Integers

FEWEST_GENES, MOST_GENES = 3, 1000
"""The analysed genes that a set must have to be tested."""
FEWEST_SHARED = 2


def enrichment(
    genes: Sequence[str], module: Integers, sets: Mapping[str, Integers], fdr: float
) -> Table:
    """The significant overlaps, by module and then the best first.

    `sets` have places in `genes`, which are the background. Every module is tested with every set.
    """
    usable = {name: own for name, own in sets.items() if FEWEST_GENES <= len(own) <= MOST_GENES}
    names, members, sizes = list(usable), list(usable.values()), np.bincount(module)
    set_sizes = np.array(list(map(len, members)), int)
    held = module[np.concatenate([np.empty(0, int), *members])]
    keys, shared = np.unique(
        np.arange(len(names)).repeat(set_sizes) * len(sizes) + held, return_counts=True
    )
    which, owner = np.divmod(keys, len(sizes))
    expected = set_sizes[which] * sizes[owner] / len(genes)
    tested = (owner > 0) & (shared >= FEWEST_SHARED) & (shared > expected)
    which, owner, shared, expected = (each[tested] for each in (which, owner, shared, expected))
    logs = log_tail(shared, set_sizes[which], sizes[owner], len(genes))
    q = q_values(np.exp(logs), len(names) * (len(sizes) - 1))
    order = np.lexsort((logs, owner))
    order = order[q[order] <= fdr]
    overlaps = (members[which[at]][module[members[which[at]]] == owner[at]] for at in order)
    return {
        "module": owner[order].tolist(),
        "set": [names[at] for at in which[order]],
        "q": q[order].tolist(),
        "shared": shared[order].tolist(),
        "set_size": set_sizes[which[order]].tolist(),
        "fold": (shared / expected)[order].round(1).tolist(),
        "genes": [", ".join(sorted(genes[gene] for gene in own)) for own in overlaps],
    }


def log_tail(shared: Integers, first: Integers, second: Integers, genes: int) -> Floats:
    """ln P(two random sets of these sizes share at least so many genes), above the mean."""

    def log_choose(n: Integers | int, k: Integers) -> Floats:
        return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))

    exactly = log_choose(first, shared) + log_choose(genes - first, second - shared)
    term, total, count = np.ones(len(shared)), np.ones(len(shared)), shared + 0.0
    while term.max(initial=0) > 1e-9:  # the hypergeometric terms, each over the first
        term *= (first - count) * (second - count) / (count + 1)
        term /= genes - first - second + count + 1
        total, count = total + term, count + 1
    return np.asarray(exactly - log_choose(genes, second) + np.log(total))
