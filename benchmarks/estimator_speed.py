"""Estimates a second on 100-cell tables, against ndd and R's entropy, and each one's cost in pairs.

    python benchmarks/estimator_speed.py [--ndd PYTHON] [--rscript RSCRIPT]

PYTHON has `ndd` (PyPI) and RSCRIPT has `entropy` (conda-forge: r-entropy). Each peer times itself
on the same tables, after it has started and read them.
"""

import argparse
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import best_time

import entronet
from entronet.core.arrays import Integers
from entronet.settings.estimators import OF_INFORMATION

CELLS, TABLES, CALLS = 100, 100_000, 1000

# Each prints its best seconds an estimate, and its first estimate.
NDD = """
import sys, timeit, ndd, numpy
tables = numpy.loadtxt(sys.argv[1], int)
run = lambda: [ndd.entropy(table, k=len(table)) for table in tables]
print(min(timeit.repeat(run, number=1, repeat=3)) / len(tables), run()[0])
"""
R = """
tables <- asplit(as.matrix(read.table(commandArgs(TRUE)[1])), 1)
tables <- rep(lapply(tables, as.vector), 20)
shrink <- entropy::entropy.shrink
run <- function() vapply(tables, shrink, 0, verbose = FALSE)
cat(min(replicate(3, system.time(run())[["elapsed"]])) / length(tables), run()[1])
"""


def one_by_one(tables: Integers, name: str) -> None:
    for table in tables:
        entronet.entropy(table, name)


def against_peer(name: str, peer: str, command: list[str]) -> None:
    rng = np.random.default_rng(0)
    for n in (30, 100, 1000):
        tables = rng.multinomial(n, rng.dirichlet(np.ones(CELLS), TABLES))
        with tempfile.TemporaryDirectory() as folder:
            np.savetxt(Path(folder, "tables"), tables[:CALLS], "%d")
            output = subprocess.check_output([*command, str(Path(folder, "tables"))])
        theirs, first = map(float, output.split())
        if not np.isclose(entronet.entropy(tables[0], name), first, atol=1e-2):
            raise SystemExit(f"{peer} and {name} disagree.")
        batch = best_time(partial(entronet.entropy, tables, name)) / TABLES
        single = best_time(partial(one_by_one, tables[:CALLS], name)) / CALLS
        ratios = f"{theirs / batch:,.0f} | {theirs / single:.1f}"
        print(f"| `{name}` | {peer} | {n:,} | {batch * 1e9:.0f} | {ratios} |")


def in_pairs() -> None:
    """Time through `mi_matrix` over that of shrinkage, on weakly and on strongly linked genes."""
    cases = [(75, 4, 0.3), (75, 4, 3), (500, 8, 0.3), (500, 8, 3)]
    names = (f"{n} samples, {'strong' if link > 1 else 'weak'} links" for n, _, link in cases)
    print("\n| Estimator | " + " | ".join(names) + " |\n" + "| --- " * 5 + "|")
    rng, times = np.random.default_rng(0), []
    for samples, bins, link in cases:
        shared = rng.normal(0, link, (1200, 1)) * rng.normal(size=samples)
        frame = pd.DataFrame(shared + rng.normal(size=shared.shape))
        times.append(
            {e: best_time(partial(entronet.mi_matrix, frame, e, bins)) for e in OF_INFORMATION}
        )
    for name in OF_INFORMATION:
        print(f"| `{name}` | " + " | ".join(f"{t[name] / t['shrink']:.1f}" for t in times) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ndd")
    parser.add_argument("--rscript")
    given = parser.parse_args()
    print("| Estimator | Peer | Observations | ns a table | Times the peer | One call at a time |")
    print("| --- " * 6 + "|")
    if given.ndd:
        against_peer("nsb", "ndd", [given.ndd, "-c", NDD])
    if given.rscript:
        against_peer("shrink", "R entropy", [given.rscript, "-e", R.strip().replace("\n", ";")])
    in_pairs()


if __name__ == "__main__":
    main()
