"""`entronet.read` against `pandas.read_csv`, on tables of 20,000 genes by 500 samples.

python benchmarks/read_speed.py
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import best_time

import entronet


def main() -> None:
    rng = np.random.default_rng(0)
    logs = pd.DataFrame(rng.normal(8, 2, (20_000, 500))).add_prefix("s").add_prefix("g", axis=0)
    tables = {
        "logs.tsv": logs.round(5),
        "logs.tsv.gz": logs.round(5),
        "counts.tsv": (2**logs).astype(int),
    }
    print("| Table | Seconds | Over pandas's time |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for name, table in tables.items():
            path = Path(folder, name)
            table.to_csv(path, sep="\t")
            ours = best_time(lambda: entronet.read(path).expression)  # noqa: B023
            theirs = best_time(partial(pd.read_csv, path, sep="\t", index_col=0))
            print(f"| `{name}` | {ours:.2f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
