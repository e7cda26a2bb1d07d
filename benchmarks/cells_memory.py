"""Each stage's time and memory for 60,000 simulated cells by 30,000 genes, of which 6% are seen."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

GENES, CELLS, PROGRAMMES, AT_ONCE = 30_000, 60_000, 20, 2000


def write_cells(path: Path) -> None:
    rng = np.random.default_rng(0)
    levels = np.exp(rng.normal(-4.25, 1.9, GENES)).clip(max=30)
    loadings = np.zeros((PROGRAMMES, GENES))
    for row in loadings:
        row[rng.choice(GENES, 150, replace=False)] = rng.normal(0, 0.8, 150)
    parts = []
    for _ in range(CELLS // AT_ONCE):
        logs = rng.normal(size=(AT_ONCE, PROGRAMMES)) @ loadings + rng.normal(0, 0.4, (AT_ONCE, 1))
        parts.append(sparse.csr_matrix(rng.poisson(levels * np.exp(logs)).astype(np.float32)))
    with pd.option_context("future.infer_string", False):  # which older anndata cannot write
        cells = anndata.AnnData(sparse.vstack(parts, "csr"))
        cells.var_names = [f"G{at}" for at in range(GENES)]
        cells.write_h5ad(path)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_cells(Path(folder, "cells.h5ad"))
        options = ["--set=filter.most_variable=2000", "--cores=1"]
        command = [sys.executable, "-m", "entronet", "run", "cells.h5ad", *options]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        print("| Stage | Seconds | GiB |\n| --- | --- | --- |")
        for stage in sorted(Path(folder, "cache").iterdir()):
            if jobs := [json.loads(path.read_text()) for path in stage.glob("*/.receipt*")]:
                seconds, most = sum(j["seconds"] for j in jobs), max(j["memory_mb"] for j in jobs)
                print(f"| {stage.name} | {seconds:.0f} | {most / 1074:.1f} |")


if __name__ == "__main__":
    main()
