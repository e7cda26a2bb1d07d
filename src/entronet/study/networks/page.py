"""The study as a page and as a table."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from entronet.core.store import load_field
from entronet.network.discretize.bins import default_bins
from entronet.report.drawing import as_svg
from entronet.report.pages import BLUE, GREEN, ORANGE, PINK, fill
from entronet.settings.estimators import SMOOTH
from entronet.study.networks import experiments

NAMES = {
    "relevance": "Relevance",
    "aracne": "ARACNE",
    "zero_one": "0-1",
    "zero_one_all": "0-1, all",
}
STYLES = dict(
    zip(NAMES.values(), zip((GREEN, BLUE, ORANGE, PINK), "^osv", strict=True), strict=True)
)


def files(records: Sequence[Path]) -> dict[str, str]:
    """The study's files by name, from its experiments' records."""
    rows = pd.DataFrame([row for path in records for row in load_field(path, "rows")])
    table = rows.to_csv(sep="\t", index=False, float_format="%.4g", na_rep="NA")
    return {"report.html": render(rows), "measurements.tsv": table}


def render(rows: pd.DataFrame) -> str:
    of = dict(list(rows.assign(criterion=rows.criterion.map(NAMES)).groupby("experiment")))
    criteria, motifs = of["criteria"], of["motifs"]
    default = criteria[criteria.estimator == SMOOTH]
    accuracy = {
        name: _means(default, "criterion", name.lower()) for name in ("Precision", "Recall", "F1")
    }
    estimators = {
        name: _means(criteria[criteria.criterion == name], "estimator", "f1")
        for name in NAMES.values()
    }
    kept = {
        str(m): _means(some, "criterion", "kept") for m, some in motifs.groupby("motif", sort=False)
    }
    bins = _means(of["bins"].astype({"bins": int}), "bins", "f1")
    chosen = {
        n: default_bins(np.empty((0, n)), "equal_frequency", True) for n in experiments.SAMPLES
    }
    sums = (
        of["mediators"]
        .groupby(["kind", "criterion", "mediator", "samples"])[["joined", "pairs"]]
        .sum()
    )
    return fill(
        "study/networks/page.html",
        title="Networks: estimator, criterion and number of samples",
        study=experiments,
        accuracy=accuracy,
        accuracy_figure=as_svg(_panels(accuracy, "")),
        estimators=estimators,
        kept=kept,
        kept_figure=as_svg(_panels(kept, "Share of X-Y kept")),
        bins=bins,
        chosen_bins=chosen,
        bins_loss=max(bins[n].max() - bins[n][count] for n, count in chosen.items()),
        levels=_means(of["levels"], "level", "f1"),
        blended_f1=_means(of["blending"], "test", "f1"),
        blended_kept=of["blending"].pivot_table("kept", ["motif", "test"], "samples", sort=False),
        joined=(sums.joined / sums.pairs).unstack("samples"),
    )


def _means(rows: pd.DataFrame, by: str, value: str) -> pd.DataFrame:
    """Over the simulated networks, with a column for each number of samples."""
    return rows.pivot_table(value, by, "samples", sort=False)


def _panels(tables: Mapping[str, pd.DataFrame], label: str) -> Figure:
    figure = Figure(figsize=(10, 3), layout="constrained")
    panels = figure.subplots(1, len(tables), sharey=True)
    for axes, (title, table) in zip(panels, tables.items(), strict=True):
        for name, (colour, marker) in STYLES.items():
            axes.semilogx(
                table.loc[name], color=colour, marker=marker, fillstyle="none", label=name
            )
        axes.set(xlabel="Samples", ylim=(-0.03, 1.03))
        axes.set_title(title.replace(" (", "\n("), fontsize=10)
        axes.xaxis.set_major_formatter("{x:,.0f}")
    panels[0].set_ylabel(label)
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False
    )
    return figure
