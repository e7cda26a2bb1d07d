"""Figures of the values, and of the evidence for the networks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from entronet.core.arrays import Floats
from entronet.core.dataset import Dataset
from entronet.information.kernels.grid import LOWER_EDGES
from entronet.network.edges import Network, degrees
from entronet.network.threshold import Threshold
from entronet.report.drawing import OUTLIER, log_scale, new_figure
from entronet.report.pages import BLUE, GREEN, GREY, ORANGE, PINK
from entronet.settings.labels import NAMES

STYLES = {
    "aracne": (BLUE, "o", "-"),
    "zero_one": (ORANGE, "s", "--"),
    "relevance": (GREEN, "^", ":"),
    "ranking": (PINK, "v", "-."),
    "directed": (GREY, "D", "-"),
}


def draw_distributions(read: Dataset | None, dataset: Dataset) -> Figure:
    """Each sample's quantiles, as read and as prepared."""
    figure = Figure(figsize=(10, 2.9))
    figure.subplots_adjust(left=0.07, bottom=0.18, right=0.975, top=0.89, wspace=0.17)
    panels = {"As prepared": dataset.values[:: len(dataset.features) // 2000 + 1]}
    if read and not read.is_sparse:  # the quantiles of single cells are all 0
        used = set(dataset.samples)
        columns = [at for at, sample in enumerate(read.samples) if sample in used]
        some = read.values[:: len(read.features) // 2000 + 1]
        panels = {"As read": some[:, columns]} | panels
    flagged = np.flatnonzero(np.isin(dataset.samples, dataset.outliers))
    for at, (title, values) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), at)
        is_linear = np.fmax.reduce(values, axis=None) > 100 and np.mean(values < 0) < 0.25
        bands = _quantiles(np.log2(np.maximum(values, 0) + 1) if is_linear else values)
        edges = np.arange(bands.shape[1] + 1) + 0.5
        corners, steps = edges.repeat(2)[1:-1], bands.repeat(2, axis=1)
        for low, high, shade in ((0, 4, "#d6e8f4"), (1, 3, "#8cbfdf")):
            axes.fill_between(corners, steps[low], steps[high], color=shade, linewidth=0)
        axes.plot(corners, steps[2], color="#003a5c", linewidth=1)
        if len(flagged):
            axes.plot(flagged + 1, bands[2, flagged], label="Flagged as an outlier", **OUTLIER)
        axes.set_rasterization_zorder(1.2 if len(edges) > 1000 else None)
        axes.set_title(title, loc="left")
        axes.set(xlabel="Sample", ylabel="log2(value + 1)" if is_linear else "Value")
        axes.set_xlim(edges[0], edges[-1])
        axes.locator_params(axis="x", integer=True)
    return _with_legend(figure, axes) if len(flagged) else figure


def _quantiles(values: Floats) -> Floats:
    """Of each sample, over the values that it has."""
    last = np.maximum(np.isfinite(values).sum(axis=0) - 1, 0)
    places = np.rint(np.outer([0.05, 0.25, 0.5, 0.75, 0.95], last)).astype(int)
    return np.take_along_axis(np.sort(values, axis=0), places, axis=0)


def draw_evidence(threshold: Threshold) -> Figure:
    """How many pairs reach each information, against how many would by chance."""
    figure, axes = new_figure("Mutual information (nats)", "Pairs with at least this much")
    reached = threshold.observed > 0
    axes.plot(LOWER_EDGES[reached], threshold.observed[reached], color=BLUE, label="Observed")
    axes.plot(LOWER_EDGES, threshold.expected, "--", color=GREY, label="Shuffled")
    if threshold.significant:
        cutoff = threshold.cutoff.min()
        axes.axvline(cutoff, color=ORANGE, label=f"Significant from {cutoff:.2g}")
    else:
        axes.text(0.98, 0.95, "No pair is significant", ha="right", transform=axes.transAxes)
    log_scale(axes, "y", threshold.observed[0])
    lowest = LOWER_EDGES[threshold.observed == threshold.observed[0]][-1]
    axes.set_xlim(min(lowest, 0), max(1.05 * LOWER_EDGES[reached][-1], 0.01))
    return _with_legend(figure, axes)


def draw_thresholds(networks: Mapping[str, Network]) -> Figure:
    figure, axes = new_figure("Mutual information (nats)", "Edges with at least this much")
    for name, network in networks.items():
        edges = np.unique(np.geomspace(1, len(network.mi), 200).round().astype(int))
        colour, _, dashes = STYLES[name]
        axes.plot(network.mi[edges - 1], edges, dashes, color=colour, label=NAMES[name])
    log_scale(axes, "y", max(len(network.mi) for network in networks.values()))
    axes.set_xlim(left=0)
    return _with_legend(figure, axes)


def draw_overlap(networks: Mapping[str, Network], shared: int) -> Figure:
    figure, axes = new_figure("Edges", "")
    figure.subplots_adjust(left=0.23)
    parts = {
        "Both": shared,
        "0-1 only": len(networks["zero_one"].mi) - shared,
        "ARACNE only": len(networks["aracne"].mi) - shared,
    }
    bars = axes.barh(list(parts), list(parts.values()), 0.6, color=[GREY, ORANGE, BLUE])
    axes.bar_label(bars, fmt="{:,.0f}", padding=3)
    axes.set(xlim=(0, 1.25 * max(parts.values())), ylim=(2.6, -0.6))
    axes.locator_params(axis="x", nbins=4, integer=True)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    return figure


def draw_degrees(networks: Mapping[str, Network]) -> Figure:
    figure, axes = new_figure("Edges at a gene", "Genes with at least this many")
    most = np.ones(2)
    for name, network in networks.items():
        degree = degrees(network)
        values, genes = np.unique(degree[degree > 0], return_counts=True)
        points = np.array([values, genes[::-1].cumsum()[::-1]])
        shown = np.unique(np.log(points).round(1), axis=1, return_index=True)[1]
        colour, marker, _ = STYLES[name]
        hollow = (
            {"markerfacecolor": "none", "markersize": 5} if name != "aracne" else {"markersize": 3}
        )
        axes.plot(*points[:, shown], marker, color=colour, label=NAMES[name], **hollow)
        most = np.maximum(most, points.max(axis=1))
    for axis, top in zip("xy", most, strict=True):
        log_scale(axes, axis, top)
    return _with_legend(figure, axes)


def draw_precision(scores: Mapping[str, Any]) -> Figure:
    figure, axes = new_figure("Recall: share of the known edges found", "Precision")
    for name, score in scores.items():
        colour, _, dashes = STYLES[name]
        axes.plot(*np.reshape(score["curve"], (-1, 2)).T, dashes, color=colour, label=NAMES[name])
    axes.axhline(score["chance"], color=GREY, linewidth=0.8, label="Chance")
    axes.set(xlim=(0, None), ylim=(-0.02, 1.02))
    return _with_legend(figure, axes)


def _with_legend(figure: Figure, axes: Axes) -> Figure:
    spacing = {"columnspacing": 0.9, "handlelength": 1.6, "handletextpad": 0.4}
    handles = axes.get_legend_handles_labels()[0]
    figure.legend(handles=handles, frameon=False, loc="upper right", ncols=5, fontsize=9, **spacing)
    return figure
