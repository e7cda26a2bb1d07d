"""Figures of the samples, the modules and the regulators."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from entronet.analysis.changes import Changes
from entronet.analysis.modules import Modules
from entronet.analysis.samples import Samples
from entronet.analysis.tables import rows_of
from entronet.core.characteristics import as_numbers
from entronet.report.colourings import colourings, levels_of
from entronet.report.drawing import OUTLIER, label, new_figure
from entronet.report.pages import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY

REGULATORS, MODULES = 15, 30
LETTER_INCHES = 0.075
"""The width of a capital in a legend."""


def draw_regulators(changes: Changes) -> Figure:
    """The regulators whose activity differs most. Bars are hollow unless that is significant."""
    rows = rows_of(changes.regulators)[:REGULATORS]
    first, second = (label(name, 18) for name in changes.groups)
    figure, axes = new_figure(f"Activity in {first}, less that in {second}", "")
    figure.subplots_adjust(left=0.25, top=0.97)
    colours = [ORANGE if row["score"] > 0 else BLUE for row in rows]
    fills = [
        c if row["q"] <= changes.fdr else "white" for c, row in zip(colours, rows, strict=True)
    ]
    axes.barh(range(len(rows)), [row["score"] for row in rows], 0.7, color=fills, edgecolor=colours)
    axes.set_yticks(range(len(rows)), [label(row["regulator"], 16) for row in rows], fontsize=8)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.invert_yaxis()
    return figure


def draw_modules(modules: Modules, samples: Samples) -> Figure:
    """The largest modules' eigengenes, with the samples by cluster and then by first component."""
    rows, order = rows_of(modules.table)[:MODULES], np.lexsort((samples.scores[0], samples.cluster))
    figure = Figure(figsize=(9, 1.2 + 0.17 * len(rows)), layout="constrained")
    axes = figure.add_subplot(xlabel="Samples", xticks=[])
    shown = modules.eigengenes[:MODULES, order]
    image = axes.imshow(shown, "RdBu_r", aspect="auto", interpolation="nearest", vmin=-3, vmax=3)
    names = [label(f"{row['module']}: {row['name'] or row['hubs']}", 45) for row in rows]
    axes.set_yticks(range(len(rows)), names, fontsize=8)
    figure.colorbar(image, label="Eigengene")
    return figure


def draw_samples(samples: Samples, name: str) -> Figure:
    """The first two components, coloured by one of `colourings`, or by nothing."""
    scores, shares = samples.scores[:2], samples.shares
    figure, axes = new_figure(
        f"Component 1 ({shares[0]:.0%} of the variance)", f"Component 2 ({shares[1]:.0%})"
    )
    dots: dict[str, Any] = {"s": 22 if scores.shape[1] < 300 else 9, "linewidths": 0}
    dots["rasterized"] = scores.shape[1] > 1000
    if any(flagged := samples.table["outlier"]):
        axes.plot(*scores[:, flagged], **OUTLIER)
        figure.text(0.01, 0.01, "○ Outlier", fontsize=8)
    if not name:
        axes.scatter(*scores, color=BLUE, alpha=0.7, **dots)
        return figure
    labels = colourings(samples)[name]
    axes.set_title(label(name, 46, 2), fontsize=10, loc="left")
    if (numbers := as_numbers(labels)) is not None:
        axes.scatter(*scores[:, ~np.isfinite(numbers)], color="#bbbbbb", marker="X", **dots)
        figure.colorbar(axes.scatter(scores[0], scores[1], c=numbers, cmap="viridis", **dots))
        return figure
    levels = levels_of(labels)
    colours = (BLUE, ORANGE, GREEN, PINK, RED, SKY, GREY)
    handles = [
        axes.scatter(*scores[:, np.array(labels) == level], color=colour, marker=marker, **dots)
        for level, colour, marker in zip(levels, cycle(colours), cycle("os^DvP"))
    ]
    _legend_beside(figure, handles, [label(level or "unknown", 40, 4) for level in levels])
    return figure


def _legend_beside(figure: Figure, handles: Sequence[Artist], names: Sequence[str]) -> None:
    """Enlarge the figure by what the names need. Measuring them would take a second drawing."""
    lines = [line for name in names for line in name.splitlines()]
    width, height = figure.get_size_inches()
    wider = width + 0.4 + LETTER_INCHES * max(map(len, lines))
    figure.set_size_inches(wider, max(height, 0.4 + 0.13 * len(lines) + 0.04 * len(names)))
    figure.subplots_adjust(left=0.17 * width / wider, right=0.97 * width / wider)
    place: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (0.96 * width / wider, 0.5)}
    spacing: dict[str, Any] = {"handletextpad": 0, "labelspacing": 0.3, "borderpad": 0}
    figure.legend(handles, names, frameon=False, fontsize=8, **place, **spacing)
