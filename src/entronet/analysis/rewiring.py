"""The pairs of genes that are linked differently in the two groups of a contrast."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.analysis.groups import groups_of
from entronet.analysis.rates import q_values
from entronet.analysis.tables import Table
from entronet.core.arrays import LANES, Floats, Integers, concatenate
from entronet.core.dataset import Dataset
from entronet.core.size import Cost, pair_count
from entronet.core.stage import Output, Parent, stage
from entronet.core.threads import in_order

MOST_REWIRED = 100_000


@dataclass(frozen=True)
class Rewiring:
    """Pairs that may be significant. Genes are numbered as by `_order`."""

    source: Integers
    target: Integers
    p_value: Floats
    first: Floats  # the correlation in the first group
    second: Floats


NOTHING = Rewiring(*(np.empty(0, kind) for kind in ("i8", "i8", "f8", "f4", "f4")))


@stage(
    parents={"dataset": Parent("prepare")},
    settings=["dataset.contrast", "dataset.covariates", "network.fdr"],
    outputs={"pairs": Output("{chunk}-of-{chunks}.npz")},
    when=lambda scope: scope["dataset.contrast"],
    cost=lambda size, _: Cost(size.pairs * (3 + size.samples / 15) / 1e3, 50 + 25 * size.values, 3),
    chunked=True,
)
def rewiring(
    dataset: Dataset,
    contrast: str,
    covariates: Sequence[str],
    fdr: float,
    chunk: int,
    chunks: int,
    threads: int,
) -> Rewiring:
    """Test the pairs of one chunk of targets. With a list of regulators, each pair holds one."""
    from entronet.analysis.links import compare, null_of, screen, sides_of

    (order, sources), groups = _order(dataset), groups_of(dataset, contrast, covariates)
    if not groups.can_compare_links:
        return NOTHING
    sides = sides_of(dataset.values[order], groups, dataset.freedom)
    null = null_of(sides, sources)
    pairs = pair_count(len(order), sources)
    level = fdr * min(MOST_REWIRED, pairs) / _tests(pairs)  # for the last pair of the longest list

    def of_tile(tile: int) -> Rewiring:
        source, target = screen(sides, sources, tile, null.score(level))
        links, scores = compare(sides, source, target)
        p_value = null.p_values(scores)
        kept = p_value <= level
        return Rewiring(source[kept], target[kept], p_value[kept], *links[:, kept])

    tiles, found = -(-len(order) // LANES), [NOTHING]
    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        own = range(tiles * chunk // chunks, tiles * (chunk + 1) // chunks)
        for part in in_order(of_tile, own, threads):
            found.append(part)
            if sum(len(each.source) for each in found) > 2 * MOST_REWIRED:
                found = [_best(found)]
    return _best(found)


def rewired(parts: Iterable[Rewiring], dataset: Dataset, fdr: float) -> Table:
    """The significant pairs of all chunks, the surest first."""
    (order, sources), best = _order(dataset), _best(parts)
    q = q_values(best.p_value, _tests(pair_count(len(order), sources)))
    genes, kept = np.array(dataset.features, object)[order], q <= fdr
    return {
        "source": genes[best.source[kept]].tolist(),
        "target": genes[best.target[kept]].tolist(),
        "q": q[kept].tolist(),
        "first": (best.first[kept].round(3) + 0).tolist(),
        "second": (best.second[kept].round(3) + 0).tolist(),
    }


def _order(dataset: Dataset) -> tuple[Integers, int]:
    """The rows, sources first and then by name, and the number of sources."""
    is_source = np.isin(dataset.features, dataset.regulators or dataset.features)
    return np.lexsort((np.array(dataset.features), ~is_source)), int(is_source.sum())


def _tests(pairs: int) -> float:
    """The pairs times their harmonic number (Benjamini and Yekutieli 2001).

    That allows for any dependence. Without it, a fifth of random splits of a cohort have a pair.
    """
    return float(pairs * (np.log(pairs) + np.euler_gamma + 1 / (2 * pairs)))


def _best(parts: Iterable[Rewiring]) -> Rewiring:
    every = concatenate(parts)
    order = np.lexsort((every.source, every.target, every.p_value))[:MOST_REWIRED]
    return Rewiring(*(column[order] for column in vars(every).values()))
