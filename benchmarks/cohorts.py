"""Power and false edges on real cohorts, with default settings.

    python benchmarks/cohorts.py SERIES ANNOTATION [MATRIX ...]

SERIES is used whole, and each MATRIX is cut to 60 samples at random.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import entronet

SAMPLES, SHUFFLED, FDR = 60, 600, 0.05


def spearman_pairs(frame: pd.DataFrame) -> int:
    """Those that Benjamini and Hochberg's procedure finds, by the t approximation."""
    ranks = np.nan_to_num(stats.zscore(frame.rank(axis=1), axis=1, nan_policy="omit"))
    genes, samples = ranks.shape
    sizes = np.sort(abs(ranks @ ranks.T / samples)[np.tri(genes, k=-1, dtype=bool)])[::-1]
    places = np.unique(np.geomspace(1, len(sizes), 100_000).astype(int))
    r = sizes[places - 1].clip(max=1 - 1e-9)
    p_values = 2 * stats.t.sf(r * np.sqrt((samples - 2) / (1 - r**2)), samples - 2)
    return int(places[p_values <= FDR * places / len(sizes)].max(initial=0))


def row(name: str, frame: pd.DataFrame, rng: np.random.Generator) -> str:
    found = entronet.infer(frame, criteria="relevance,aracne", enabled=False)
    hard = entronet.infer(frame, criteria="relevance", estimator="shrink", enabled=False)
    counts = [
        len(found.networks["relevance"]),
        len(hard.networks["relevance"]),
        spearman_pairs(found.expression),
        len(found.networks["aracne"]),
    ]
    values = rng.permuted(frame.sample(SHUFFLED, random_state=rng), axis=1)
    added = pd.DataFrame(values, columns=frame.columns).add_prefix("shuffled ", axis=0)
    mixed = entronet.infer(pd.concat([frame, added]), enabled=False)
    genes, shares = mixed.expression.index, []
    for criterion in ("aracne", "zero_one"):
        ends = mixed.networks[criterion][["source", "target"]].to_numpy().ravel()
        degrees = pd.Series(ends).value_counts().reindex(genes, fill_value=0)
        is_added = genes.isin(added.index)
        shares.append(f"{degrees[is_added].mean() / degrees[~is_added].mean():.3f}")
    cells = [name, *(f"{n:,}" for n in (*found.expression.shape, *counts)), *shares]
    return f"| {' | '.join(cells)} |"


def main(series: str, annotation: str, *matrices: str) -> None:
    rng = np.random.default_rng(0)
    columns = "Cohort", "Genes", "Samples", "Pairs", "With `shrink`", "Spearman's", "ARACNE edges"
    print(f"| {' | '.join(columns)} | Shuffled, ARACNE | Shuffled, 0-1 |\n" + "| --- " * 9 + "|")
    prepared = entronet.infer(entronet.read(series, annotation), criteria="aracne", enabled=False)
    print(row(Path(series).name.partition("_")[0], prepared.expression, rng), flush=True)
    for path in matrices:
        frame = entronet.read(path).expression.sample(SAMPLES, axis=1, random_state=rng)
        print(row(Path(path).parent.name, frame, rng), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
