"""Decide which triplets are significant, say what each modulator does, and rank the modulators."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.analysis.modulation import EFFECTS, Modulators
from entronet.analysis.modulation.listed import UNFILTERED, Listed, modulator_rows
from entronet.analysis.modulation.search import (
    LEVELS,
    Search,
    Triplets,
    best_first,
    level_of,
    listed_of_each,
    scored,
)
from entronet.analysis.modulation.trend import freed, modulator_of, normal_scores, thirds
from entronet.analysis.rates import SMALLEST
from entronet.core.arrays import LANES, Floats, Integers
from entronet.core.dataset import Dataset
from entronet.core.errors import a_few, counted
from entronet.core.size import Cost, pair_count
from entronet.core.stage import Output, Parent, stage
from entronet.io.tables import Numbered, write_table
from entronet.network import threshold
from entronet.ranking.consensus import rounded

CONTROLS, CONTROL_SOURCES, CONTROL_TARGETS = 20, 256, 512
"""Unlisted genes are tried as modulators of a sample of the pairs, for comparison."""
ENOUGH_SAMPLES = 200
"""With fewer, even a change of sign is seldom found among many triplets."""
LEAST_LINK = 0.2
"""A weaker correlation counts as none."""
BATCH = 4096


def triplet_table(found: Modulators) -> dict[str, Any]:
    """The columns of modulators.tsv."""
    return {
        "modulator": Numbered(found.names, found.modulator),
        "source": Numbered(found.genes, found.source),
        "target": Numbered(found.genes, found.target),
        "score": found.score,
        "q": found.q,
        "effect": Numbered(EFFECTS, found.effect),
        "low": found.low,
        "high": found.high,
    }


def ranking_table(found: Modulators) -> dict[str, Any]:
    """The columns of modulator_ranking.tsv."""
    return {
        "modulator": found.names,
        "edges": found.edges,
        "tested": found.tested,
        "best_score": found.best,
    }


@stage(
    parents={
        "dataset": Parent("prepare"),
        "unfiltered": UNFILTERED,
        "listed": Parent("modulator_list"),
        "searches": Parent("modulation"),
    },
    settings=["network.fdr", "ranking.top"],
    outputs={
        "modulators": Output("modulators.npz"),
        "table": Output("modulators.tsv", lambda m, to: write_table(triplet_table(m), to), ""),
        "ranking": Output(
            "modulator_ranking.tsv", lambda m, to: write_table(ranking_table(m), to), ""
        ),
    },
    when=lambda scope: scope["dataset.modulators"],
    cost=lambda size, scope: Cost(0.2 + size.values / 3, 50 + 40 * size.values, 10),
)
def modulators(
    dataset: Dataset,
    unfiltered: Dataset,
    listed: Listed,
    searches: Iterable[Search],
    fdr: float,
    top: int,
) -> Modulators:
    """Benjamini and Hochberg's procedure, over all triplets of all modulators."""
    from scipy.special import ndtr

    rows, unknown = modulator_rows(listed, unfiltered)
    order, sources = dataset.sources_first()
    genes = [dataset.features[row] for row in order]
    counts, parts = np.zeros((len(rows), len(LEVELS)), np.int64), []
    for search in searches:
        counts[search.counted] += search.counts
        parts.append(Triplets(search.modulator, search.source, search.target, search.score))
    place = {gene: at for at, gene in enumerate(genes)}
    tested = np.array([_pairs_without(place.get(gene), len(genes), sources) for gene in rows])
    chance = 2 * ndtr(-LEVELS[::-1]) * tested.sum()
    q_values = threshold.false_discovery_rates(chance, counts.sum(axis=0)[::-1])[::-1]
    edges = counts[:, q_values <= fdr].sum(axis=1)

    every, best = best_first(parts), np.zeros(len(rows), np.float32)
    np.maximum.at(best, every.modulator, every.score)
    every = every.at(np.flatnonzero(q_values[level_of(every.score)] <= fdr))
    scores, values = normal_scores(dataset, order), unfiltered.independent_values
    links = np.full((3, len(every.score)), np.nan, np.float32)
    for number, row in enumerate(rows.values()):
        own = np.flatnonzero(every.modulator == number)[: listed_of_each(top, len(rows))]
        for first in range(0, len(own), BATCH):
            some = own[first : first + BATCH]
            links[:, some] = _links(scores, every.at(some), values[row])
    kept = np.flatnonzero(~np.isnan(links[0]))
    found, (low, high, error) = every.at(kept), links[:, kept]

    unlisted_share = None
    if len(kept):
        others = [row for row in order if dataset.features[row] not in rows]
        least = LEVELS[q_values <= fdr][0]
        unlisted_share = _share_by_others(dataset, scores, others, least)
    leading = np.lexsort((-best, -edges / tested.clip(1)))
    names = np.array(list(rows))[leading].tolist()
    samples = values.shape[1]
    return Modulators(
        np.argsort(leading)[found.modulator],
        found.source,
        found.target,
        rounded(found.score),
        threshold.rounded(q_values[level_of(found.score)].clip(SMALLEST).astype(np.float32)),
        _effects(low, high, error),
        rounded(low),
        rounded(high),
        genes,
        names,
        edges[leading],
        tested[leading],
        rounded(best[leading]),
        _summary(names, edges[leading], int(tested.sum()), unlisted_share, unknown, samples),
    )


def _pairs_without(gene: int | None, genes: int, sources: int) -> int:
    if gene is None:
        return pair_count(genes, sources)
    return pair_count(genes - 1, sources - 1 if gene < sources else sources)


def _links(scores: Floats, triplets: Triplets, values: Floats) -> tuple[Floats, Floats, Floats]:
    modulator = modulator_of(values)
    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        ends = [freed(scores[end], modulator) for end in (triplets.target, triplets.source)]
    return thirds(ends[0], ends[1], modulator)


def _effects(low: Floats, high: Floats, error: Floats) -> Integers:
    """Places in EFFECTS."""
    least = np.maximum(LEAST_LINK, 2 * error)
    was_on, is_on = abs(low) > least, abs(high) > least
    cases = {
        "switches on": is_on & ~was_on,
        "switches off": was_on & ~is_on,
        "reverses": low * high < 0,
        "strengthens": abs(high) > abs(low),
    }
    return np.select(
        list(cases.values()), list(map(EFFECTS.index, cases)), EFFECTS.index("weakens")
    )


def _share_by_others(
    dataset: Dataset, scores: Floats, others: list[int], least: float
) -> float | None:
    """The share of pairs whose score reaches `least` under a gene that was not listed."""
    order, sources = dataset.sources_first()
    rng = np.random.default_rng(0)
    first = rng.permutation(sources)[:CONTROL_SOURCES]
    some = np.r_[first, sources + rng.permutation(len(order) - sources)[:CONTROL_TARGETS]]
    place = {row: at for at, row in enumerate(order[some].tolist())}
    tiles, passed, tested = range(-(-len(some) // LANES)), 0, 0
    for row in rng.permutation(others)[:CONTROLS].tolist():
        values, itself = dataset.independent_values[row], place.get(row, -1)
        parts = scored(scores[some], len(first), values, itself, dataset.freedom, tiles, 1)
        passed += sum(int(np.sum(score >= least)) for _, _, score in parts)
        tested += _pairs_without(place.get(row), len(some), len(first))
    return float(f"{passed / tested:.2g}") if tested else None


def _summary(
    names: list[str],
    edges: Integers,
    tested: int,
    unlisted_share: float | None,
    unknown: list[str],
    samples: int,
) -> dict[str, Any]:
    """`names` and their `edges` come with the best first."""
    significant = int(edges.sum())
    line = f"Modulators: {significant:,} of {counted(tested, 'triplet')} significant."
    if significant:
        leading = (f"{name} {n:,}" for name, n in zip(names[:3], edges, strict=False) if n)
        line += f" Pairs changed: {', '.join(leading)}."
    return {
        "figures": {"triplets": tested, "significant": significant, "unlisted": unlisted_share},
        "line": line,
        "warnings": list(_warnings(unknown, significant, tested, unlisted_share, samples)),
    }


def _warnings(
    unknown: list[str], significant: int, tested: int, unlisted_share: float | None, samples: int
) -> Iterator[str]:
    if unknown:
        names = counted(len(unknown), "name")
        yield f"Of the modulators, {names} matched no analysed gene: {a_few(unknown)}."
    if not significant:
        advice = f" That usually takes {ENOUGH_SAMPLES} samples or more."
        yield (
            f"No modulator changes a link more than chance explains, among {tested:,} triplets in "
            f"{samples:,} independent samples.{advice if samples < ENOUGH_SAMPLES else ''}"
        )
    elif unlisted_share and unlisted_share * tested > significant / 4:
        yield (
            f"The modulators change {1e6 * significant / tested:,.0f} pairs in a million, and "
            f"genes that were not listed {1e6 * unlisted_share:,.0f}. Any gene can stand in for a "
            "cell type or a hidden driver, so read modulators.tsv as a ranking and not as proof."
        )
