"""The study's figures."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from entronet.report.pages import BLUE, GREEN, GREY, ORANGE, PINK, RED
from entronet.study.estimators.slides import LongTail, SpikeTrains
from entronet.study.estimators.thesis import DISTRIBUTIONS, SAMPLES, Errors, Fits, Priors, Timings

COLOURS, MARKERS = (GREY, ORANGE, GREEN, PINK, BLUE, RED), "xs^voD"
LABELS = {"frequency_mse": "MSE of the frequencies", "mse": "MSE (bits²)", "bias": "Bias (bits)"}


def _grid(rows: int, columns: int, height: float = 2.3) -> tuple[Figure, Any]:
    figure = Figure(figsize=(10, height * rows + 0.5), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False)


def _legend(figure: Figure, axes: Any) -> Figure:
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside upper center", ncols=6, frameon=False
    )
    return figure


def _curves(axes: Any, x: Any, curves: dict[str, Any]) -> None:
    for (name, y), colour, marker in zip(curves.items(), COLOURS, MARKERS, strict=False):
        axes.plot(x, y, color=colour, marker=marker, markersize=3.5, linewidth=1.2, label=name)


def errors(
    found: Errors, distributions: Sequence[str], names: Sequence[str], quantities: Sequence[str]
) -> Figure:
    """A row for each distribution: a typical draw, then each quantity against n."""
    figure, grid = _grid(len(distributions), 1 + len(quantities))
    for distribution, (first, *rest) in zip(distributions, grid, strict=True):
        first.stairs(found.typical[list(DISTRIBUTIONS).index(distribution)], fill=True, color=GREY)
        first.set(title=distribution, xlabel="Cell", ylabel="Probability")
        for quantity, axes in zip(quantities, rest, strict=True):
            _curves(axes, SAMPLES, {name: found.of(quantity, distribution, name) for name in names})
            axes.set(xscale="log", xlabel="Samples", ylabel=LABELS[quantity])
            if quantity == "bias":
                axes.axhline(0, color="black", linewidth=0.5)
            else:
                axes.set_yscale("log")
    return _legend(figure, grid[0, 1])


def fits(found: Fits) -> Figure:
    figure, grid = _grid(2, 2)
    for row, (left, right) in enumerate(grid):
        left.stairs(found.probabilities[row], fill=True, color=GREY)
        left.set(title=found.distributions[row], xlabel="Cell", ylabel="Probability")
        counts = np.arange(np.flatnonzero(found.observed[row])[-1] + 2)
        right.bar(counts, found.observed[row, counts], color="#ccc", label="Observed")
        for fit, (name, colour, marker) in enumerate([("ZIP", BLUE, "o"), ("ZINB", RED, "x")]):
            shares = found.fitted[row, fit, counts]
            right.plot(counts, shares, marker, color=colour, label=name)
            right.hlines(shares[0] - found.structural_zeros[row, fit], -0.4, 0.4, colour)
        zeros = "q = {:.2f} (ZIP) and {:.2f} (ZINB)".format(*found.structural_zeros[row])
        right.set(title=zeros, xlabel="Count", ylabel="Share of cells", xticks=counts)
    return _legend(figure, grid[0, 1])


def cost_and_priors(timings: Timings, priors: Priors) -> Figure:
    figure, ((left, right),) = _grid(1, 2, 2.8)
    left.barh(
        list(timings.seconds), [1e6 * value for value in timings.seconds.values()], color=BLUE
    )
    left.set(xlabel="Microseconds an estimate")
    for a, entropies, colour in zip(priors.pseudocounts, priors.entropies, COLOURS, strict=True):
        counts, edges = np.histogram(entropies, 30)
        right.stairs(counts / counts.max(), edges, color=colour, linewidth=1.3)
        right.text(edges[counts.argmax()], 1.03, f"{a:g}", color=colour, ha="center")
    right.set(xlabel="Entropy (bits)", ylabel="Density, scaled", yticks=[], ylim=(0, 1.15))
    return figure


def _against_truth(axes: Any, samples: list[int], truth: float, runs: dict[str, Any]) -> None:
    _curves(axes, samples, {name: values.mean(axis=1) for name, values in runs.items()})
    for values, colour in zip(runs.values(), COLOURS, strict=False):
        axes.fill_between(
            samples, *np.quantile(values, [0.1, 0.9], axis=1), color=colour, alpha=0.2, lw=0
        )
    axes.axhline(truth, color="black", linestyle="--", linewidth=0.8, label="True entropy")
    axes.set(xscale="log", xlabel="Samples", ylabel="Entropy (bits)")


def spike_trains(found: SpikeTrains) -> Figure:
    figure, ((left, right),) = _grid(1, 2, 2.8)
    _against_truth(left, found.samples, found.truth, {"ml": found.ml, "nsb": found.nsb})
    error = np.sqrt(np.mean((found.nsb - found.truth) ** 2, axis=1))
    _curves(right, found.samples, {"Actual error": error, "Posterior SD": found.sd.mean(axis=1)})
    right.set(xscale="log", yscale="log", xlabel="Samples", ylabel="NSB's error (bits)")
    for axes in (left, right):
        axes.legend(frameon=False)
    return figure


def long_tail(found: LongTail) -> Figure:
    figure, ((left, right),) = _grid(1, 2, 3.2)
    runs = {"ml": found.ml, "nsb": found.nsb, "Partitioned NSB": found.partitioned}
    _against_truth(left, found.samples, found.truth, runs)
    curves = {f"n = {n:,}": row for n, row in zip(found.samples, found.by_groups, strict=True)}
    _curves(right, np.arange(found.by_groups.shape[1]) + 1, curves)
    right.axhline(found.truth, color="black", linestyle="--", linewidth=0.8)
    right.xaxis.set_major_locator(MaxNLocator(integer=True))
    right.set(xlabel="Groups", ylabel="Partitioned NSB (bits)")
    left.legend(frameon=False, loc="lower right")
    right.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    return figure
