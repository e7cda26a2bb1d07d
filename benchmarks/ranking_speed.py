"""The ranking of DREAM5's E. coli set, against the tree-based methods, on two threads."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import Row, best_time, printed

import entronet

READ = """
import os, sys, time
os.environ["RAYON_NUM_THREADS"] = "2"
import pandas as pd
genes = pd.read_csv(sys.argv[1] + "/expression.tsv.gz", sep="\\t", index_col=0).T
regulators = open(sys.argv[1] + "/regulators.txt").read().split()
"""
RUSTSCENIC = """
from rustscenic import grn
began = time.perf_counter()
grn.infer(genes, regulators, verbose=False)
print(time.perf_counter() - began)
"""
GENIE3 = """
from sklearn.ensemble import RandomForestRegressor
targets = genes.columns[len(regulators) :: 420]
began = time.perf_counter()
for target in targets:
    forest = RandomForestRegressor(1000, max_features="sqrt", n_jobs=2)
    forest.fit(genes[regulators], genes[target] / genes[target].std()).feature_importances_
print((time.perf_counter() - began) / len(targets) * genes.shape[1])
"""


def ranking_rows(python: Path, folder: Path) -> Iterator[Row]:
    """`python` has rustscenic and scikit-learn. entronet's time includes both networks."""
    frame = entronet.read(folder / "expression.tsv.gz").expression
    regulators = (folder / "regulators.txt").read_text().split()
    ours = best_time(partial(entronet.infer, frame, regulators, threads=2))
    task = "DREAM5 net3 through `entronet.infer`"
    yield Row(task, "rustscenic", ours, printed(python, "-c", READ + RUSTSCENIC, folder)[0])
    genie3 = printed(python, "-c", READ + GENIE3, folder)[0]
    yield Row(task, "GENIE3, 1,000 trees", ours, genie3, "Scaled from 10 targets")
