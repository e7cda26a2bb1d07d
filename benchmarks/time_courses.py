"""False and true pairs among genes that drift, with their times declared and without.

python benchmarks/time_courses.py
"""

import numpy as np

import entronet
from entronet.core.arrays import Floats
from entronet.core.dataset import Dataset

GENES, TIMES, REPLICATES, NOISE, SEEDS = 500, 24, 2, 0.3, 10
APART = abs(np.arange(TIMES)[:, None] - np.arange(TIMES))
DRIFTS = {  # the covariances over time, each of an equal share of the genes
    "Autocorrelation of 0.9": [0.9**APART],
    "From 0 to 0.98, by gene": [each**APART for each in (0.0, 0.3, 0.6, 0.9, 0.98)],
    "Smooth curves": [np.exp(-(APART**2) / 32)],
}


def pairs(paths: Floats, noise: float, rng: np.random.Generator, time: str | None) -> Floats:
    """The significant ones, [pair, end]."""
    values = paths.repeat(REPLICATES, axis=1) + rng.normal(8, noise, (GENES, TIMES * REPLICATES))
    genes, samples = ([str(number) for number in range(size)] for size in values.shape)
    times = [str(int(sample) // REPLICATES) for sample in samples]
    dataset = Dataset(values, [f"g{n}" for n in genes], samples, characteristics={"time": times})
    found = entronet.infer(dataset, time=time, criteria="relevance", enabled=False)
    ends = found.networks["relevance"][["source", "target"]].to_numpy(str)
    return np.asarray(np.char.lstrip(ends, "g").astype(float))


def main() -> None:
    print("| Drift | False pairs, undeclared | Declared | True pairs, of 50 | False with them |")
    print("| --- " * 5 + "|")
    for name, covariances in DRIFTS.items():
        counts = []
        for rng in map(np.random.default_rng, range(SEEDS)):
            size = GENES // len(covariances)
            draws = [rng.multivariate_normal(np.zeros(TIMES), c, size) for c in covariances]
            paths = np.vstack(draws)
            false = [len(pairs(paths, NOISE, rng, time)) for time in (None, "time")]
            paths[1::10] = paths[::10]
            ends = np.sort(pairs(paths, NOISE / 2, rng, "time"), axis=1)
            true = np.sum((ends[:, 0] % 10 == 0) & (ends[:, 1] == ends[:, 0] + 1))
            counts.append([*false, true, len(ends) - true])
        print(f"| {name} | " + " | ".join(f"{mean:,.1f}" for mean in np.mean(counts, 0)) + " |")


if __name__ == "__main__":
    main()
