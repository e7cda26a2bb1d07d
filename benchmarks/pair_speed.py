"""Shrinkage information of pairs and of triplets, on one thread."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numba
import numpy as np
from matplotlib.figure import Figure
from plain_loop import plain_loop
from timing import Row, best_time, expression, printed

import entronet
from entronet.core.arrays import LANES, Bits, Codes
from entronet.core.dataset import Dataset
from entronet.information.kernels.tables import Columns, suits_bit_sets
from entronet.information.kernels.vectors import load, popcount, repeat, store
from entronet.network.criteria.conditional import conditional_test
from entronet.network.discretize import discretize
from entronet.network.discretize.bins import bin_codes
from entronet.network.null.triplets import triplet_null
from entronet.report.pages import BLUE, GREY, ORANGE

GENES = 3000
PAIRS = math.comb(GENES, 2)
SIZES = [(n, 8) for n in (30, 100, 500, 2000, 5000)] + [(500, b) for b in (3, 5, 16, 30)]
"""Samples and bins."""
BNLEARN = """
suppressMessages(library(bnlearn))
genes <- as.data.frame(lapply(read.table(commandArgs(TRUE)), factor))
seconds <- system.time(net <- pc.stable(genes, test = "mi-sh", max.sx = 1, undirected = TRUE))
cat(seconds[["elapsed"]], ntests(net), "\\n")
"""


def pair_times(fastgenemi: Sequence[str], scratch: Path) -> dict[tuple[int, int], dict[str, float]]:
    """Seconds by size and tool. entronet's include binning, while the others are handed bins."""
    times = {}
    for samples, bins in SIZES:
        frame = expression(GENES, samples, dense=True)
        codes = bin_codes(frame.to_numpy(), "equal_frequency", bins)
        ours = partial(entronet.mi_matrix, frame, "shrink", bins, threads=1)
        if np.abs(np.tril(ours(), -1) - plain_loop(codes, bins)).max() > 1e-5:
            raise SystemExit("entronet and the plain loop disagree.")
        found = {"entronet": best_time(ours)}
        found["Plain Numba loop"] = best_time(partial(plain_loop, codes, bins), 1)
        if fastgenemi:
            np.savetxt(scratch / "bins.txt", codes.T + 1, "%d")
            found["fastGeneMI"] = printed(*fastgenemi, scratch / "bins.txt", 1)[0]
        times[samples, bins] = found
    return times


def pair_rows(times: dict[tuple[int, int], dict[str, float]]) -> Iterator[Row]:
    for peer in list(times[500, 8])[1:]:
        worst = min(times, key=lambda size: times[size][peer] / times[size]["entronet"])
        for size, note in (((500, 8), ""), (worst, "The worst of nine sizes")):
            task = f"Pairs of {GENES:,} genes, {size[0]:,} samples, {size[1]} bins"
            yield Row(task, peer, times[size]["entronet"], times[size][peer], note)
    few, many = (times[samples, 8]["entronet"] for samples in (500, 5000))
    yield Row("The same with 5,000 samples, 8 bins", "Ten times that of 500", many, 10 * few)


def scaling_plot(times: dict[tuple[int, int], dict[str, float]]) -> Figure:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for at, (label, fixed) in enumerate(
        (("Samples, with 8 bins", 8), ("Bins, at 500 samples", 500))
    ):
        sizes = sorted(size for size in times if size[1 - at] == fixed)
        ticks = [size[at] for size in sizes]
        for tool, colour, marker in zip(times[500, 8], (BLUE, GREY, ORANGE), "os^", strict=False):
            each = [times[size][tool] / PAIRS * 1e9 for size in sizes]
            panels[at].loglog(ticks, each, color=colour, marker=marker, label=tool)
        panels[at].set_xticks(ticks, [f"{tick:,}" for tick in ticks])
        panels[at].set_xlabel(label)
        panels[at].minorticks_off()
    panels[0].set_ylabel("Nanoseconds a pair")
    panels[0].yaxis.set_major_formatter("{x:,.0f}")
    panels[0].legend(frameon=False)
    return figure


def _popcounts(words: Bits, rounds: int) -> None:
    total = repeat(np.uint64(0), 32)
    for mask in range(rounds):
        for first in range(32, len(words), 32):
            total += popcount(load(words, (first,), 32) & mask)
    store(words, (0,), total)


def popcount_rows() -> Iterator[Row]:
    """Counting tables, against nothing but the ANDs and popcounts of their free cells."""
    rate = best_time(partial(numba.njit(_popcounts), np.ones(2080, np.uint64), 100_000)) / 2048e5
    for bins in (4, 8):
        codes = bin_codes(expression(2048, 500).to_numpy(), "equal_frequency", bins)
        columns = Columns(codes, bins, bit_sets=suits_bit_sets(codes, bins))
        ours = best_time(partial(_count, columns, codes))
        task = f"Counting the tables of 2,048² pairs, 500 samples, {bins} bins"
        yield Row(task, "The popcount limit", ours, rate * 2048**2 * (bins - 1) ** 2 * 8)


def _count(columns: Columns, codes: Codes) -> None:
    for rows in np.split(codes, len(codes) // LANES):
        list(columns.tables(rows, columns.bins))


def triplet_rows(rscript: Path, scratch: Path) -> Iterator[Row]:
    """bnlearn's time is that of the PC algorithm on 150 genes, over the tests that it made."""
    frame = expression(GENES, 500)
    binned = discretize(
        Dataset(frame.to_numpy(), list(frame.index), []), "equal_frequency", 3, ordered=False
    )
    np.savetxt(scratch / "bins.txt", binned.codes[:: GENES // 150].T, "%d")
    (scratch / "tests.R").write_text(BNLEARN)
    seconds, tests = printed(rscript, scratch / "tests.R", scratch / "bins.txt")
    triplets = np.random.default_rng(0).integers(0, GENES, (3, 10**6), np.int32)
    alike = replace(binned, witness_bins=3, witness_codes=binned.end_codes)
    for genes, note in ((alike, "The same 3 bins"), (binned, "With 9 bins for Z, as in a run")):
        dependent = conditional_test(genes, triplet_null(genes, "shrink", 0, 1), "shrink")
        ours, task = (
            best_time(partial(dependent, *triplets)),
            "A million conditional tests, 500 samples",
        )
        yield Row(task, "bnlearn's mi-sh", ours, seconds / tests * 1e6, note)
