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
    nanoseconds = 2 + size.samples * bins / 300 + _slowness(scope) * (6 + bins**2 / 10)
    return Cost(size.pairs * nanoseconds / 1e3, 100 + 12 * size.values, 4 * size.pairs)


def of_null(size: Size, scope: Scope) -> Cost:
    # Genes that fill their bins in different ways need several nulls. On one grid, all do.
    nulls = 12 if scope["discretize.method"] == "freedman_diaconis" else 5 if size.is_uneven else 1
    seconds = nulls * (1 + _slowness(scope)) / 2 * (0.15 + size.samples / 5000)
    return Cost(seconds, 200 + 10 * size.values, 1)


def of_triplets(size: Size, scope: Scope) -> Cost:
    # More samples lengthen each conditional test, and up to a point spare more edges for further
    # tests.
    further = min(size.samples, 10_000) / 900
    tests = size.samples / 10_000 * (_slowness(scope) + further)
    microseconds = 0.025 + (tests if scope["criterion"] == "zero_one" else 0)
    # The blocks are mapped from disk, but the pages that a job has touched count against it.
    memory = 100 + 10 * size.values + 4 * size.pairs + size.sources / 100
    edges = most_edges(size, scope)
    return Cost(size.pairs * microseconds, memory, 20 * edges, divided_memory_mb=70 * edges)


def of_network(size: Size, scope: Scope) -> Cost:
    edges = most_edges(size, scope)
    return Cost(edges, 100 + 80 * edges, 60 * edges)


def of_subsample(size: Size, scope: Scope) -> Cost:
    criteria = (of_triplets(size, {**scope, "criterion": c}) for c in scope["network.criteria"])
    seconds = of_pairs(size, scope).seconds + 2 * of_null(size, scope).seconds
    memory = 200 + 40 * size.values + 4 * size.pairs + 70 * most_edges(size, scope)
    return Cost(seconds + sum(each.seconds for each in criteria) / 2, memory, 1)


def _slowness(scope: Scope) -> int:
    """Estimators of frequencies have a kernel of their own."""
    name = scope["entropy.estimator"]
    return 1 if name == SMOOTH or ESTIMATORS[name][0] in ("shrink", "dirichlet") else 12
