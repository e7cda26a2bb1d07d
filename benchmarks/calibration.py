"""How often independent genes are taken for linked.

    python benchmarks/calibration.py [MATRIX]

MATRIX, if given, is also tried with each gene's values shuffled.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

import entronet
from entronet.core.arrays import Floats
from entronet.core.dataset import Dataset
from entronet.core.threads import available_cpus
from entronet.network.discretize import discretize
from entronet.network.null.pairs import pair_null
from entronet.network.pairs import pairs
from entronet.settings.estimators import SMOOTH

GENES, LEVELS = 12_000, (1e-2, 1e-4, 1e-6)
CASES = {
    "Continuous": (0, 0.0),
    "Up to 90% zeros": (0.9, 0.0),
    "Up to 20% missing": (0.2, np.nan),
}


def independent(case: str, genes: int, samples: int, rng: np.random.Generator) -> Floats:
    (most, replacement), values = CASES[case], rng.lognormal(size=(genes, samples))
    values[rng.random(values.shape) < rng.uniform(0, most, (genes, 1))] = replacement
    return values


def without_edges(matrices: Iterable[Floats]) -> str:
    """Under the default preparation and false discovery rate."""
    runs = (
        entronet.infer(pd.DataFrame(values), criteria="relevance", enabled=False, seed=seed)
        for seed, values in enumerate(matrices)
    )
    empty = [run.networks["relevance"].empty for run in runs]
    return f"{sum(empty)} of {len(empty)}"


def main() -> None:
    columns = ["Genes", "Samples", *(f"p = {level:g}" for level in LEVELS), "Runs with no edge"]
    print(f"| {' | '.join(columns)} |\n" + "| --- " * len(columns) + "|")
    rng, threads = np.random.default_rng(0), available_cpus()
    for name in CASES:
        for samples in (24, 75, 500):
            values = independent(name, GENES, samples, rng)
            dataset = Dataset(values, list(map(str, range(GENES))), [])
            binned = discretize(dataset, "equal_frequency", None, ordered=True)
            blocks, histogram = pairs(binned, SMOOTH, 0, 1, threads)
            list(blocks)
            p, counts = pair_null(binned, SMOOTH, 0, threads).p_values, histogram.counts
            ratios = [counts[p <= level].sum() / counts.sum() / level for level in LEVELS]
            empty = without_edges(independent(name, 2000, samples, rng) for _ in range(20))
            shares = " | ".join(f"{ratio:.2f}" for ratio in ratios)
            print(f"| {name} | {samples} | {shares} | {empty} |", flush=True)
    for path in sys.argv[1:]:
        values = entronet.read(path).values
        empty = without_edges(rng.permuted(values, axis=1) for _ in range(20))
        print(f"| {Path(path).name}, shuffled | {values.shape[1]} |{' |' * len(LEVELS)} {empty} |")


if __name__ == "__main__":
    main()
