"""What joining cohorts gains against known edges.

    python benchmarks/joining.py NET1 FIRST SECOND

Each is a folder with expression.tsv.gz, regulators.txt and gold.tsv. NET1 is cut into six distorted
cohorts. FIRST and SECOND are real cohorts of one tissue, scored on the genes that both have.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import entronet

COHORTS, SAMPLES, DRAWS = 6, 40, 5


def load(folder: str) -> tuple[pd.DataFrame, list[str], pd.DataFrame]:
    path = Path(folder)
    frame = entronet.read(path / "expression.tsv.gz").expression
    known = pd.read_csv(path / "gold.tsv", sep="\t")
    return frame, (path / "regulators.txt").read_text().split(), known


def scores(data: Any, regulators: list[str], known: pd.DataFrame, **settings: Any) -> list[float]:
    """The ranking's AUPR, and ARACNE's edges, precision and recall."""
    found = entronet.infer(data, regulators, criteria="aracne", **settings)
    ranking, network = (
        entronet.evaluate(edges, known, regulators)
        for edges in (found.ranking, found.networks["aracne"])
        if edges is not None
    )
    return [ranking.aupr, network.edges, network.precision, network.recall]


def distorted(folder: str) -> Iterator[tuple[str, list[float]]]:
    frame, regulators, known = load(folder)
    spread = frame.std(axis=1).to_numpy()[:, None]
    for draw in range(DRAWS):
        rng = np.random.default_rng(draw)
        whole = frame.sample(COHORTS * SAMPLES, axis=1, random_state=rng)
        parts = [
            whole.iloc[:, first : first + SAMPLES] * rng.lognormal(0, 0.3, spread.shape)
            + rng.normal(size=spread.shape) * spread
            for first in range(0, whole.shape[1], SAMPLES)
        ]
        cases = {"undistorted": whole, "joined": parts, "pasted": pd.concat(parts, axis=1)}
        for name, data in (cases | {"one cohort": parts[0]}).items():
            yield f"net1, {name}", scores(data, regulators, known)


def real(first: str, second: str) -> Iterator[tuple[str, list[float]]]:
    (one, regulators, known), (other, _, _) = load(first), load(second)
    genes = one.index.intersection(other.index)
    known = known[known.iloc[:, 0].isin(genes) & known.iloc[:, 1].isin(genes)]
    regulators = [gene for gene in regulators if gene in genes]
    for size, draws in ((40, DRAWS), (None, 1)):
        for draw in range(draws):
            parts = [
                each.sample(size or each.shape[1], axis=1, random_state=draw)
                for each in (one, other)
            ]
            cases = {Path(first).name: parts[0], Path(second).name: parts[1], "joined": parts}
            for name, data in cases.items():
                yield (
                    f"{size or 'all'} samples each, {name}",
                    scores(data, regulators, known, genes=genes),
                )


def main(net1: str, first: str, second: str) -> None:
    names, figures = zip(*distorted(net1), *real(first, second), strict=True)
    table = pd.DataFrame(list(figures), list(names), ["AUPR", "edges", "precision", "recall"])
    print(table.groupby(level=0, sort=False).mean().round(4).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
