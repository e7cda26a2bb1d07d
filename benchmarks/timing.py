"""How the benchmarks take a time, and the inputs that they share."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from timeit import repeat

import numpy as np
import pandas as pd

from entronet.simulate import simulate


@dataclass(frozen=True)
class Row:
    """One comparison, in seconds for the same work."""

    task: str
    peer: str
    ours: float
    theirs: float
    note: str = ""


def best_time(work: Callable[[], object], runs: int = 4) -> float:
    """The least of some runs, of which the first may have to compile."""
    return min(repeat(work, number=1, repeat=runs))


def measured(command: Sequence[object], folder: Path, **variables: str) -> tuple[float, float]:
    """The seconds that a command takes, and the GiB of its largest process."""
    began = time.perf_counter()
    # GNU time, as a child of this process would count this one's memory as its own.
    timed = ["time", "--format=%M", *map(str, command)]
    done = subprocess.run(timed, cwd=folder, env=os.environ | variables, capture_output=True)
    if done.returncode:
        raise SystemExit(f"{command} failed: {done.stderr.decode()}")
    return time.perf_counter() - began, int(done.stderr.split()[-1]) / 2**20


def printed(*command: object) -> list[float]:
    """The numbers in the last line that a command prints."""
    output = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout
    return list(map(float, output.splitlines()[-1].split()))


def expression(genes: int, samples: int, *, dense: bool = False) -> pd.DataFrame:
    """A simulated network. Dense data also have five factors that move all genes, as tissues do."""
    simulation, rng = simulate(genes, samples, 1), np.random.default_rng(1)
    values = simulation.levels + 8
    if dense:
        values += rng.normal(0, 0.8, (genes, 5)) @ rng.normal(size=(5, samples))
    return pd.DataFrame(values.round(4), simulation.genes).add_prefix("S").rename_axis("gene")
