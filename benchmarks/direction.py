"""Directed accuracy from time courses and perturbations, with default settings.

    python benchmarks/direction.py EXPERIMENTS BENCHMARKS

Both folders are laid out as for accuracy.py. EXPERIMENTS has DREAM4's networks, each with a
samples.tsv, and NAME_samples.tsv for some sets of BENCHMARKS.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from accuracy import read_set

import entronet

PARTS = {"all data": (), "time courses": ("kind=time",), "knock-outs": ("kind=knockout,wildtype",)}
SHEETS = "dream5_net1", "dream5_net3", "bsubtilis"
DESIGN: dict[str, Any] = {name: name for name in ("time", "series", "perturbed")}


def figures(folder: Path, sheet: Path, select: tuple[str, ...] = ()) -> list[float]:
    """The two AUPRs, and the known edges whose direction is told rightly and wrongly."""
    dataset, gold = read_set(folder, sheet), pd.read_csv(folder / "gold.tsv", sep="\t")
    result = entronet.infer(dataset, select=select, criteria="aracne", **DESIGN)
    assert result.ranking is not None
    assert result.directed is not None
    told = result.directed[result.directed.evidence != "none"]
    edges = set(zip(told.source, told.target, strict=True))
    known = set(zip(gold.iloc[:, 0], gold.iloc[:, 1], strict=True))
    reversed_only = {(target, source) for source, target in known} - known
    lists = result.ranking, result.directed
    areas = [entronet.evaluate(each, gold, dataset.regulators).aupr for each in lists]
    return [*areas, len(edges), len(edges & known), len(edges & reversed_only)]


def show(name: str, rows: list[list[float]]) -> None:
    areas, counts = np.mean(rows, axis=0)[:2], np.sum(rows, axis=0)[2:]
    cells = [name, *(f"{area:.3f}" for area in areas), *(f"{count:,.0f}" for count in counts)]
    print(f"| {' | '.join(cells)} |", flush=True)


def main(experiments: Path, benchmarks: Path) -> None:
    print(
        "| Data | Ranking | Directed | Told | Known | Known the other way |\n" + "| --- " * 6 + "|"
    )
    folders = sorted(experiments.glob("dream4_*"))
    for part, select in PARTS.items():
        show(f"DREAM4, {part}", [figures(each, each / "samples.tsv", select) for each in folders])
    for name in SHEETS:
        show(name, [figures(benchmarks / name, experiments / f"{name}_samples.tsv")])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
