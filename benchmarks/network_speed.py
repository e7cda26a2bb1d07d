"""The stages of a network against those of another checkout, such as release 0.1.0.

    python benchmarks/network_speed.py CHECKOUT [--counts FILE] [--only matrix zero_one ...]

Both run in this interpreter's environment, in turn, with their kernels already compiled. FILE is a
real matrix of few samples, such as GSE164073's counts.
"""

import json
import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from timing import Row, best_time, expression, measured, printed

import entronet

HERE = Path(__file__).resolve().parents[1]
NO_RANKING = "--set=ranking.enabled=false"
MI_MATRIX = """
import sys, timeit, pandas, entronet
frame = pandas.read_pickle(sys.argv[1])
work = lambda: entronet.mi_matrix(frame, sys.argv[2], int(sys.argv[3]), threads=1)
print(min(timeit.repeat(work, number=1, repeat=7)))
"""


def run(checkout: Path, folder: Path, *options: object) -> float:
    """The seconds of a whole command on two cores, with an empty cache."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    command = sys.executable, "-m", "entronet", "run", *options, "--out=out", "--cores=2"
    return measured(command, folder, PYTHONPATH=str(checkout / "src"))[0]


def job_seconds(entry: Path) -> float:
    """Of all chunks in a folder of the cache. Release 0.1.0 has another name for their receipts."""
    receipts = [*entry.glob(".receipt*"), *entry.glob("used.*")]
    return float(sum(json.loads(receipt.read_text())["seconds"] for receipt in receipts))


def of_factors(genes: int, samples: int, path: Path) -> Path:
    """Genes that follow four common factors, so that nearly all pairs are significant."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(genes, 4)) @ rng.normal(size=(4, samples))
    frame = pd.DataFrame((values + rng.normal(size=values.shape) + 12).round(3))
    frame.add_prefix("S").add_prefix("G", axis=0).rename_axis("gene").to_csv(path, sep="\t")
    return path


def matrix_rows(other: Path, folder: Path) -> Iterator[Row]:
    expression(3000, 500, dense=True).to_pickle(folder / "frame.pickle")

    def seconds(checkout: Path, estimator: str, bins: int) -> float:
        python = "env", f"PYTHONPATH={checkout / 'src'}", sys.executable, "-c", MI_MATRIX
        return printed(*python, folder / "frame.pickle", estimator, bins)[0]

    task, shrink = "`mi_matrix`, 3,000 genes by 500 samples", seconds(HERE, "shrink", 8)
    yield Row(f"{task}, `shrink`, 8 bins", "The other", shrink, seconds(other, "shrink", 8))
    for bins in (8, 12):
        yield Row(
            f"{task}, `smooth`, {bins} bins", "`shrink`", seconds(HERE, "smooth", bins), shrink
        )


def zero_one_rows(other: Path, folder: Path) -> Iterator[Row]:
    small = of_factors(100, 1000, folder / "small.tsv")
    large, whole, stage = of_factors(4000, 4000, folder / "large.tsv"), [], []
    for checkout in (HERE, other):
        run(checkout, folder, small, NO_RANKING)  # compiles
        whole.append(run(checkout, folder, large, NO_RANKING))
        stage.append(max(map(job_seconds, folder.glob("out/cache/triplets/*"))))  # not ARACNE's
    task = "4,000 genes by 4,000 samples of four factors"
    yield Row(f"{task}, the jobs of 0-1", "The other", stage[0], stage[1])
    yield Row(f"{task}, the command without the ranking", "The other", whole[0], whole[1])


def subsample_rows(_: Path, folder: Path) -> Iterator[Row]:
    frame, task = expression(2000, 200), "Thirty subsamples of 2,000 genes by 200 samples"
    frame.to_csv(folder / "data.tsv", sep="\t")
    one = min(run(HERE, folder, "data.tsv", NO_RANKING) for _ in range(2))
    thirty = run(HERE, folder, "data.tsv", NO_RANKING, "--set=network.subsamples=30")
    yield Row(f"{task}, the command", "None", thirty, one)
    one = best_time(lambda: entronet.infer(frame, enabled=False), 2)
    thirty = best_time(lambda: entronet.infer(frame, enabled=False, subsamples=30), 1)
    yield Row(f"{task}, `infer`", "None", thirty, one)


def many_bins_rows(_: Path, folder: Path) -> Iterator[Row]:
    data = of_factors(200, 96, folder / "data.tsv")
    bins = "--set=discretize.method=freedman_diaconis", "--set=entropy.estimator=miller_madow"
    ours, default = (min(run(HERE, folder, data, *o) for _ in range(2)) for o in (bins, ()))
    task = "`freedman_diaconis` and `miller_madow`, 200 genes by 96 samples"
    yield Row(task, "The default settings", ours, default)


def main() -> None:
    parts = {
        "matrix": matrix_rows,
        "zero_one": zero_one_rows,
        "subsamples": subsample_rows,
        "many_bins": many_bins_rows,
    }
    parser = ArgumentParser(description="Time the stages of a network against another checkout.")
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--counts", type=Path)
    parser.add_argument("--only", nargs="*", choices=parts, default=parts)
    given = parser.parse_args()
    other = given.checkout.resolve()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rows = [row for name in given.only for row in parts[name](other, folder)]
        if given.counts:
            counts = given.counts.resolve()
            ours = min(run(HERE, folder, counts) for _ in range(2))
            theirs = run(other, folder, counts)
            rows.append(Row(f"A default run of {given.counts.name}", "The other", ours, theirs))
    print("| Task | Seconds | Against | Seconds | Times as fast |\n" + "| --- " * 5 + "|")
    for row in rows:
        times = f"{row.ours:.3g} | {row.peer} | {row.theirs:.3g} | {row.theirs / row.ours:.2f}"
        print(f"| {row.task} | {times} |")


if __name__ == "__main__":
    main()
