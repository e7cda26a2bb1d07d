"""What the stages of the networks take, for dense data. docs/slurm.md has the measurements."""

from entronet.core.size import Cost, Size
from entronet.core.stage import Scope
from entronet.network.discretize.bins import bins_for
from entronet.settings.estimators import ESTIMATORS, SMOOTH


def most_edges(size: Size, scope: Scope) -> float:
    """Millions in the largest network: every pair if all are kept, or else 100 for each gene."""
    is_whole = "relevance" in scope["network.criteria"]
    return size.pairs if is_whole else min(size.pairs, size.genes / 1e4)


def of_pairs(size: Size, scope: Scope) -> Cost:
    bins = scope["discretize.bins"] or bins_for(size.samples, scope["discretize.ordered"])
    nanoseconds = 10 + size.samples * bins / 100 + _slowness(scope) * bins**2 / 2
    return Cost(size.pairs * nanoseconds / 1e3, 100 + 12 * size.values, 4 * size.pairs)


def of_null(size: Size, scope: Scope) -> Cost:
    seconds = _slowness(scope) * (0.2 + size.samples / 2000) * (40 if size.is_uneven else 1)
    return Cost(seconds, 200 + 10 * size.values, 1)


def of_triplets(size: Size, scope: Scope) -> Cost:
    # More samples lengthen each conditional test, and spare more edges for further tests.
    tests = _slowness(scope) * (size.samples / 1000) ** 2 if scope["criterion"] == "zero_one" else 0
    # The blocks are mapped from disk, but the pages that a job has touched count against it.
    memory = 100 + 10 * size.values + 4 * size.pairs + size.sources / 100
    edges = most_edges(size, scope)
    return Cost(size.pairs * (0.25 + tests), memory, 20 * edges, divided_memory_mb=70 * edges)


def of_network(size: Size, scope: Scope) -> Cost:
    edges = most_edges(size, scope)
    return Cost(edges, 100 + 80 * edges, 60 * edges)


def of_subsample(size: Size, scope: Scope) -> Cost:
    zero_one = of_triplets(size, {**scope, "criterion": "zero_one"})
    seconds = of_pairs(size, scope).seconds + 2 * of_null(size, scope).seconds
    memory = 200 + 40 * size.values + 4 * size.pairs + 70 * most_edges(size, scope)
    return Cost(seconds + zero_one.seconds / 2, memory, 1)


def _slowness(scope: Scope) -> int:
    """Estimators of frequencies have a kernel of their own."""
    name = scope["entropy.estimator"]
    return 1 if name == SMOOTH or ESTIMATORS[name][0] in ("shrink", "dirichlet") else 12
