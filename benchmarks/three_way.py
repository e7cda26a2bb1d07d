"""Power and false discoveries of the search for modulators, and what it finds in real cohorts.

    python benchmarks/three_way.py [FOLDER ...]

Each FOLDER is a cohort, laid out as for accuracy.py.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from accuracy import read_set

from entronet.analysis.modulation import Modulators
from entronet.analysis.modulation.listed import Listed
from entronet.analysis.modulation.modulators import modulators
from entronet.analysis.modulation.search import modulation
from entronet.core.arrays import Floats
from entronet.core.dataset import Dataset
from entronet.prepare import prepare
from entronet.ranking import USUAL_TOP

GENES, SEEDS, FDR = 100, 5, 0.05
"""So many modulators, sources and targets make a million triplets."""
LINKS = {
    "Sign change, -0.5 to 0.5": (-0.5, 0.5),
    "Gate, 0 to 0.7": (0.0, 0.7),
    "Gate, 0 to 0.5": (0.0, 0.5),
}
DECOYS = "Only adds to the target", "Drives both"


def search(dataset: Dataset, names: list[str]) -> Modulators:
    found = modulation(dataset, dataset, Listed(names), USUAL_TOP, 0, 1, 1)
    return modulators(dataset, dataset, Listed(names), [found], FDR, USUAL_TOP)


def planted(case: str, samples: int, rng: np.random.Generator) -> Floats:
    """Sources, targets and modulators, where the i-th of each form a triplet."""
    x, noise, z = rng.normal(size=(3, GENES, samples))
    if case in LINKS:
        r = np.where(z > 0, LINKS[case][1], LINKS[case][0])
        return np.vstack([x, r * x + np.sqrt(1 - r**2) * noise, z])
    x = x + z if case == "Drives both" else x
    return np.vstack([x, x + z + noise, z])


def row(case: str, samples: int) -> str:
    names = [f"{kind}{number}" for kind in "xyz" for number in range(GENES)]
    columns, true, listed = list(map(str, range(samples))), 0, 0
    for seed in range(SEEDS):
        values = planted(case, samples, np.random.default_rng(seed))
        dataset = Dataset(values, names, columns, regulators=names[:GENES])
        found = search(dataset, names[2 * GENES :])
        number = np.array([int(name[1:]) for name in found.names])[found.modulator]
        true += int(np.sum((found.source == number) & (found.target == number + GENES)))
        listed += len(number)
    return f"| {case} | {samples} | {true / SEEDS:.1f} | {(listed - true) / SEEDS:.1f} |"


def main(folders: list[Path]) -> None:
    print("| Planted | Samples | Found, of 100 | Others listed |\n" + "| --- " * 4 + "|")
    for case in (*LINKS, *DECOYS):
        for samples in (500, 200) if case in LINKS else (500,):
            print(row(case, samples), flush=True)
    print("\n| Cohort | Samples | Triplets | Significant | If shuffled |\n" + "| --- " * 5 + "|")
    for folder in folders:
        rng, dataset = np.random.default_rng(0), prepare(read_set(folder), "auto", 2000)
        rows = rng.permutation(len(dataset.features))[:20]
        names = [dataset.features[at] for at in rows]
        values = dataset.independent_values.copy()
        values[rows] = rng.permuted(values[rows], axis=1)
        real, shuffled = (search(d, names) for d in (dataset, replace(dataset, pooled=values)))
        counts = len(dataset.samples), real.tested.sum(), real.edges.sum(), shuffled.edges.sum()
        print(f"| {folder.name} | " + " | ".join(f"{count:,}" for count in counts) + " |")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
