"""Accuracy on the public sets with a known network.

    python benchmarks/accuracy.py FOLDER

FOLDER has one folder a set, with expression.tsv.gz, gold.tsv and, if there is a list,
regulators.txt. Values are used as given.
"""

import sys
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import entronet
from entronet.analysis.evaluation import Gold, score
from entronet.analysis.evaluation.named import Numbering, gold_standard
from entronet.core.dataset import Dataset
from entronet.io.readers.edges import read_edges
from entronet.prepare import prepare
from entronet.ranking.candidates import candidates
from entronet.ranking.consensus import HUB_WEIGHT, NEIGHBOUR_WEIGHT, ranking
from entronet.ranking.embedding import SHRINKAGE, embedding

SETS = {  # family, and GENIE3's AUPR as docs/ranking.md describes it
    "dream4_mf1": ("GeneNetWeaver", 0.148),
    "dream4_mf2": ("GeneNetWeaver", 0.140),
    "dream4_mf3": ("GeneNetWeaver", 0.200),
    "dream5_net1": ("GeneNetWeaver", 0.291),
    "syntren300": ("SynTReN", 0.077),
    "bsubtilis": ("Bacteria", 0.121),
    "dream5_net3": ("Bacteria", 0.093),
}
CHOICES: list[Any] = list(product((0.6, SHRINKAGE, 0.9), (True, False), (0, 1, 2, 3), (0, 0.5, 1)))
"""Shrinkage, whether samples are weighed, and the weights of hubs and of neighbours."""
DEFAULT = (SHRINKAGE, True, HUB_WEIGHT, NEIGHBOUR_WEIGHT)
TOP = 100_000
NETWORKS: dict[str, dict[str, Any]] = {  # scored by F1
    "ARACNE": {"criteria": "aracne"},
    "With `shrink`": {"criteria": "aracne", "estimator": "shrink"},
    "0-1": {"criteria": "zero_one"},
    "0-1, all": {"criteria": "zero_one", "condition_on": "all"},
}


def areas(dataset: Dataset, gold: Gold) -> list[float]:
    """The AUPR of each of CHOICES."""
    found = {}
    for choice in dict.fromkeys(choice[:2] for choice in CHOICES):
        embedded = embedding(dataset, choice[0], weigh=choice[1])
        found[choice] = [candidates(embedded, TOP, 0, 1, 2)]
    rankings = (
        ranking(found[c[:2]], embedded.genes, embedded.sources, TOP, *c[2:]) for c in CHOICES
    )
    return [score(r.source, r.target, gold, directed=False).aupr for r in rankings]


def mean(ratios: ArrayLike) -> str:
    return f"{np.exp(np.log(ratios).mean()):.2f}"


def main(folder: Path) -> None:
    print("| Set | Genes | Samples | AUPR | GENIE3 | Ratio | " + " | ".join(NETWORKS) + " |")
    print("| --- " * (6 + len(NETWORKS)) + "|")
    rows = []
    for name, (_, genie3) in SETS.items():
        listed = next((folder / name).glob("regulators.txt"), None)
        read = entronet.read(folder / name / "expression.tsv.gz", regulators=listed)
        dataset = prepare(read, "none")
        number = Numbering([dataset.features[gene] for gene in dataset.sources_first()[0]])
        gold = gold_standard(read_edges(folder / name / "gold.tsv"), number, dataset.regulators)
        infer = partial(entronet.infer, read, normalize={"method": "none"})
        found: list[Any] = [infer().ranking]
        for settings in NETWORKS.values():
            found += infer(enabled=False, **settings).networks.values()
        ranked, *networks = (
            score(number(edges.source), number(edges.target), gold, directed=False)
            for edges in found
        )
        print(
            f"| {name} | {gold.genes:,} | {len(dataset.samples)} | {ranked.aupr:.3f} | {genie3:.3f}"
            f" | {ranked.aupr / genie3:.2f} | " + "".join(f"{n.f1:.3f} | " for n in networks),
            flush=True,
        )
        rows.append(np.divide(areas(dataset, gold), genie3))

    ratios = np.array(rows)
    families = np.array([family for family, _ in SETS.values()])
    print(f"\nGeometric mean of the ratios: {mean(ratios[:, CHOICES.index(DEFAULT)])}")
    for at, part in enumerate(["sample weights", "hub", "neighbours"], 1):
        without = CHOICES.index((*DEFAULT[:at], 0, *DEFAULT[at + 1 :]))
        print(f"Without {part}: {mean(ratios[:, without])}")
    held_out = []
    for family in dict.fromkeys(families):
        best = int(np.log(ratios[families != family]).mean(axis=0).argmax())
        held_out += [*ratios[families == family, best]]
        print(f"{family}, with {CHOICES[best]} from the others: {ratios[families == family, best]}")
    print(f"Leaving one family out: {mean(held_out)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
