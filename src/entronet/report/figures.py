"""The report's figures, as SVG."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from entronet.kernels.grid import LOWER_EDGES
from entronet.networks import Network
from entronet.pages import BLUE, GREEN, GREY, ORANGE
from entronet.report.summary import degrees
from entronet.settings import CRITERIA
from entronet.threshold import Threshold

MARKS = {"relevance": (GREEN, "^"), "zero_one": (ORANGE, "s"), "aracne": (BLUE, "o")}


def evidence(threshold: Threshold) -> Figure:
    """How many pairs reach each information, against how many would by chance."""
    figure, axes = _figure("Mutual information (nats)", "Pairs with at least this much")
    reached = threshold.observed > 0
    axes.plot(LOWER_EDGES[reached], threshold.observed[reached], color=BLUE, label="Observed")
    axes.plot(LOWER_EDGES, threshold.expected, "--", color=GREY, label="Shuffled")
    if threshold.significant:
        cutoff = threshold.cutoff.min()
        axes.axvline(cutoff, color=ORANGE, label=f"Significant from {cutoff:.2g}")
    axes.set(yscale="log", ylim=(0.5, 2 * threshold.observed[0]))
    lowest = LOWER_EDGES[threshold.observed == threshold.observed[0]][-1]
    axes.set_xlim(min(lowest, 0), max(1.05 * LOWER_EDGES[reached][-1], 0.01))
    return _finish(figure)


def degree_distribution(networks: Mapping[str, Network]) -> Figure:
    """How many genes have at least each number of edges."""
    figure, axes = _figure("Edges at a gene", "Genes with at least this many")
    for name, network in networks.items():
        degree = degrees(network)
        values, genes = np.unique(degree[degree > 0], return_counts=True)
        colour, marker = MARKS[name]
        at_least = genes[::-1].cumsum()[::-1]
        axes.loglog(values, at_least, marker, color=colour, markersize=3.5, label=CRITERIA[name])
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.minorticks_off()
    axes.set(xlim=(0.8, max(12, axes.get_xlim()[1])), ylim=(0.8, max(12, axes.get_ylim()[1])))
    return _finish(figure)


def _figure(x_label: str, y_label: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(5, 3.4))
    figure.subplots_adjust(left=0.16, bottom=0.15, right=0.97, top=0.88)
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
    return figure, axes


def _finish(figure: Figure) -> Figure:
    figure.legend(frameon=False, loc="upper right", ncols=3, columnspacing=1, handlelength=1.4)
    return figure
