"""The share of independent pairs below a p-value, over that p-value. 1 is exact.

python benchmarks/calibration.py
"""

import numpy as np

from entronet import pairs
from entronet.dataset import Dataset
from entronet.discretize import discretize
from entronet.null.pairs import pair_null
from entronet.threads import available_cpus

GENES, LEVELS = 12_000, (1e-2, 1e-4, 1e-6)
CASES = {
    "Continuous": (0, 0.0),
    "Up to 90% zeros": (0.9, 0.0),
    "Up to 20% missing": (0.2, np.nan),
}


def main() -> None:
    print("| Genes | Samples | " + " | ".join(f"p = {level:g}" for level in LEVELS) + " |")
    print("| --- " * (2 + len(LEVELS)) + "|")
    rng, threads = np.random.default_rng(0), available_cpus()
    for name, (most, replacement) in CASES.items():
        for samples in (24, 75, 500):
            values = rng.lognormal(size=(GENES, samples))
            values[rng.random(values.shape) < rng.uniform(0, most, (GENES, 1))] = replacement
            dataset = Dataset(values, list(map(str, range(GENES))), [])
            binned = discretize(dataset, "equal_frequency", None)
            tiles, histogram = pairs.chunk_tiles(binned, 0, 1), pairs.empty_histogram(binned)
            list(pairs.tallied_blocks(binned, "shrink", tiles, histogram, threads))
            p, counts = pair_null(binned, "shrink", 0, threads).p_values, histogram.counts
            ratios = [counts[p <= level].sum() / counts.sum() / level for level in LEVELS]
            print(f"| {name} | {samples} | " + " | ".join(f"{r:.2f}" for r in ratios) + " |")


if __name__ == "__main__":
    main()
