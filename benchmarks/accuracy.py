"""Accuracy on the public sets with a known network.

    python benchmarks/accuracy.py FOLDER

FOLDER has one folder a set, with expression.tsv.gz, gold.tsv and, if there is a list,
regulators.txt. Values are used as given.
"""

import sys
from functools import partial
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

SETS = {  # family, and GENIE3's AUPR as docs/ranking.md describes it
    "dream4_mf1": ("GeneNetWeaver", 0.148),
    "dream4_mf2": ("GeneNetWeaver", 0.140),
    "dream4_mf3": ("GeneNetWeaver", 0.200),
    "dream5_net1": ("GeneNetWeaver", 0.291),
    "syntren300": ("SynTReN", 0.077),
    "bsubtilis": ("Bacteria", 0.121),
    "dream5_net3": ("Bacteria", 0.093),
}
NETWORKS: dict[str, dict[str, Any]] = {  # scored by F1
    "ARACNE": {"criteria": "aracne"},
    "With `shrink`": {"criteria": "aracne", "estimator": "shrink"},
    "0-1": {"criteria": "zero_one"},
    "0-1, all": {"criteria": "zero_one", "condition_on": "all"},
}


def known_edges(dataset: Dataset, folder: Path) -> tuple[Numbering, Gold]:
    """A set's gold standard, with the genes numbered as in the ranking of the prepared dataset."""
    number = Numbering([dataset.features[gene] for gene in dataset.sources_first()[0]])
    return number, gold_standard(read_edges(folder / "gold.tsv"), number, dataset.regulators)


def read_set(folder: Path, sheet: Path | None = None) -> Dataset:
    listed = next(folder.glob("regulators.txt"), None)
    return entronet.read(folder / "expression.tsv.gz", regulators=listed, sheet=sheet)


def mean(ratios: ArrayLike) -> str:
    return f"{np.exp(np.log(ratios).mean()):.2f}"


def main(folder: Path) -> None:
    print("| Set | Genes | Samples | AUPR | GENIE3 | Ratio | " + " | ".join(NETWORKS) + " |")
    print("| --- " * (6 + len(NETWORKS)) + "|")
    ratios = []
    for name, (_, genie3) in SETS.items():
        read = read_set(folder / name)
        dataset = prepare(read, "none")
        number, gold = known_edges(dataset, folder / name)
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
        ratios.append(ranked.aupr / genie3)
    print(f"\nGeometric mean of the ratios: {mean(ratios)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
