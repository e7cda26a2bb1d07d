"""The ranking on human cohorts, what each of its terms adds, and what holds on sets left out.

    python benchmarks/ranking_terms.py COHORTS BENCHMARKS

Both folders are laid out as for accuracy.py. Values are used as given.
"""

import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from accuracy import SETS, known_edges, mean, read_set

from entronet.analysis.evaluation import Gold, score
from entronet.core.dataset import Dataset
from entronet.prepare import prepare
from entronet.ranking import USUAL_TOP, Ranking
from entronet.ranking.candidates import candidates
from entronet.ranking.consensus import WEIGHTS, ranking
from entronet.ranking.embedding import embedding

COHORTS = {  # family, and the AUPR over chance of GENIE3's algorithm with 50 trees
    "breast_scanb": ("Breast", 2.21),
    "breast_metabric": ("Breast", 1.94),
    "leukemia_all": ("Leukaemia", 1.13),
    "ovary_gse51088": ("Ovary", 1.44),
    "beeline_mdc": ("Single cells", 1.26),
}
REGULATORS, OTHERS, SWAPS = 200, 1800, 5
CHOICES = [
    replace(WEIGHTS, borrowed=borrowed, sign=sign, neighbours=neighbours, hub=hub, level=level)
    for borrowed, sign, neighbours, hub, level in product(
        (WEIGHTS.borrowed, 0),
        (WEIGHTS.sign, 0),
        (WEIGHTS.neighbours, 0),
        (WEIGHTS.hub, WEIGHTS.hub / 2, 0),
        (WEIGHTS.level, 0),
    )
]
"""The first is the default."""


def most_variable(dataset: Dataset) -> Dataset:
    order = np.argsort(-np.nanvar(dataset.values, axis=1), kind="stable")
    is_regulator = np.isin(dataset.features, dataset.regulators or [])[order]
    rows = np.r_[order[is_regulator][:REGULATORS], order[~is_regulator][:OTHERS]]
    return dataset.keeping(np.sort(rows), "Kept the most variable.")


def rewired(gold: Gold, rng: np.random.Generator) -> Gold:
    """Other edges, of which each gene has as many as before, as source and as target."""
    source, target = gold.source.tolist(), gold.target.tolist()
    edges = set(zip(source, target, strict=True))
    for a, b in rng.integers(len(source), size=(10 * len(source), 2)).tolist():
        new = {(source[a], target[b]), (source[b], target[a])}
        if not new & edges and all(one != other for one, other in new):
            edges ^= new | {(source[a], target[a]), (source[b], target[b])}
            target[a], target[b] = target[b], target[a]
    return replace(gold, target=np.array(target))


def rankings(dataset: Dataset) -> list[Ranking]:
    embedded = embedding(dataset)
    found = [candidates(embedded, USUAL_TOP, 0, 1, 1)]
    return [ranking(found, embedded, USUAL_TOP, weights) for weights in CHOICES]


def area(ranked: Ranking, gold: Gold) -> float:
    return score(ranked.source, ranked.target, gold, directed=False).aupr


def main(cohorts: Path, benchmarks: Path) -> None:
    rng, ratios = np.random.default_rng(0), []
    print("| Cohort | Genes | Samples | AUPR over chance | GENIE3 | Ratio | Over rewired |")
    print("| --- " * 7 + "|")
    for name, (family, genie3) in COHORTS.items():
        read = read_set(cohorts / name)
        dataset = prepare(read if family == "Single cells" else most_variable(read), "none")
        gold, ranked = known_edges(dataset, cohorts / name)[1], rankings(dataset)
        own = score(ranked[0].source, ranked[0].target, gold, directed=False)
        by_degrees = np.mean([area(ranked[0], rewired(gold, rng)) for _ in range(SWAPS)])
        ratios.append([area(each, gold) / own.chance / genie3 for each in ranked])
        cells = own.aupr / own.chance, genie3, ratios[-1][0], own.aupr / by_degrees
        figures = " | ".join(f"{cell:.2f}" for cell in cells)
        print(f"| {name} | {gold.genes:,} | {len(dataset.samples)} | {figures} |", flush=True)
    for name, (_, genie3) in SETS.items():
        dataset = prepare(read_set(benchmarks / name), "none")
        gold = known_edges(dataset, benchmarks / name)[1]
        ratios.append([area(each, gold) / genie3 for each in rankings(dataset)])

    def row(title: str, own: np.ndarray) -> None:
        print(f"| {title} | {mean(own[:4])} | {mean(own[4:5])} | {mean(own[5:])} |")

    print("\n| AUPR over GENIE3's | Tumours | mDC | Benchmarks |")
    print("| --- " * 4 + "|")
    table = np.array(ratios)
    row("All terms", table[:, 0])
    for term in ("borrowed", "sign", "neighbours", "hub", "level"):
        row(f"Without `{term}`", table[:, CHOICES.index(replace(WEIGHTS, **{term: 0}))])
    families = np.array([family for family, _ in (COHORTS | SETS).values()])
    best = [np.log(table[families != family]).mean(axis=0).argmax() for family in families]
    row("Terms chosen on the other families", table[np.arange(len(table)), best])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
