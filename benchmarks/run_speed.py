"""Whole commands, from a file to the results."""

import math
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from timing import Row, best_time, expression, measured

from entronet.core.chain import InMemory
from entronet.core.dataset import Dataset
from entronet.core.stage import Parent
from entronet.network.criteria import triplets
from entronet.network.pairs import pairs
from entronet.ranking.candidates import candidates
from entronet.ranking.embedding import embedding
from entronet.settings.estimators import SMOOTH
from entronet.settings.labels import CRITERIA
from entronet.settings.model import Settings

GENES, SAMPLES, REGULATORS = 20_000, 500, 1_600
ENTRONET = sys.executable, "-m", "entronet"
ARACNE3 = "-e data.tsv -o a3 -x 1 --subsample 1 --threads 2"
ARACNE_ALONE = "--set=network.criteria=aracne", "--set=ranking.enabled=false"


def fresh(folder: Path, *options: object, runs: int = 3, **variables: str) -> tuple[float, float]:
    """The median time and the most memory of runs with an empty cache."""
    found = []
    for _ in range(runs):
        shutil.rmtree(folder / "out", ignore_errors=True)
        found.append(measured([*ENTRONET, "run", *options, "--out=out"], folder, **variables))
    return median(seconds for seconds, _ in found), max(memory for _, memory in found)


def genome_rows(aracne3: Sequence[str], loop_seconds: float, folder: Path) -> Iterator[Row]:
    """`loop_seconds` is the plain loop's time for one pair."""
    listed = "data.tsv", "--regulators=regulators.txt"
    all_pairs = loop_seconds * math.comb(GENES, 2)
    for kind in ("sparse", "dense"):
        frame = expression(GENES, SAMPLES, dense=kind == "dense")
        frame.to_csv(folder / "data.tsv", sep="\t")
        (folder / "regulators.txt").write_text("\n".join(frame.index[:REGULATORS]) + "\n")
        fresh(folder, *listed, runs=1)  # compiles
        seconds, memory = fresh(folder, *listed)
        loop = "Plain loop, all pairs, one core"
        yield Row(f"Default run, {kind}", loop, seconds, all_pairs, f"{memory:.1f} GiB")
        if aracne3:
            theirs = [*aracne3, *ARACNE3.split()]
            (folder / "two.txt").write_text("\n".join(frame.index[:2]) + "\n")
            measured([*theirs, "-r", "two.txt"], folder)  # makes the null model that it caches
            peer = measured([*theirs, "-r", "regulators.txt"], folder)
            seconds, memory = fresh(folder, *listed, *ARACNE_ALONE)
            note = f"{memory:.1f} GiB against {peer[1]:.1f}"
            yield Row(f"File to ARACNE network, {kind}", "ARACNe3", seconds, peer[0], note)
        seconds, memory = fresh(folder, "data.tsv", runs=1)
        yield Row(
            f"Default run, no regulators, {kind}", loop, seconds, all_pairs, f"{memory:.1f} GiB"
        )


def thread_rows() -> Iterator[Row]:
    """The work of the chunked stages, on the dense input with regulators."""
    frame = expression(GENES, SAMPLES, dense=True)
    genes = list(frame.index)
    dataset = Dataset(frame.to_numpy(), genes, [], regulators=genes[:REGULATORS])
    stages = InMemory(Settings().scope(), {"prepare": dataset}, threads=2)
    binned, threshold = stages.one("discretize"), stages.one("threshold")
    blocks = stages.each(Parent("pairs", "blocks"))
    null = stages.one("triplet_null", {"criterion": "zero_one"})
    chunks: dict[str, Callable[[int], object]] = {
        "pairs": lambda threads: list(pairs(binned, SMOOTH, 0, 1, threads).blocks),
        "ranking": partial(candidates, embedding(dataset), 100_000, 0, 1),
    }
    for name in ("zero_one", "aracne"):
        how = name, SMOOTH, Settings().network.fdr, 0.0, "witnesses"
        chunks[CRITERIA[name]] = partial(triplets, binned, blocks, threshold, null, *how, 0, 1)
    for name, work in chunks.items():
        two, one = (best_time(partial(work, threads), 3) for threads in (2, 1))
        yield Row(f"A chunk of {name} on two threads", "One thread", two, one)


def start_rows(folder: Path) -> Iterator[Row]:
    """On the bundled example."""
    measured([*ENTRONET, "init", "project"], folder)
    folder /= "project"
    first = fresh(folder, runs=1, NUMBA_CACHE_DIR=str(folder / "kernels"))[0]
    yield Row("The example, first run after installing", "A later run", first, fresh(folder)[0])

    (folder / "one.smk").write_text('rule one:\n    output: "one"\n    shell: "touch one"\n')
    snakemake = sys.executable, "-m", "snakemake", "--cores=2"
    commands = [(*snakemake, "-s", "one.smk"), (*ENTRONET, "run"), snakemake]
    theirs, *ours = (median(measured(c, folder)[0] for _ in range(7)) for c in commands)
    for name, seconds in zip(("entronet run", "snakemake"), ours, strict=True):
        yield Row(f"Nothing to do, `{name}`", "A one-rule workflow", seconds, theirs)
