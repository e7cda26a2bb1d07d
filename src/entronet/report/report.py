"""The stage that makes the page, its figures, and the numbers for provenance.json."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from entronet.analysis.answer import Answer
from entronet.analysis.changes import Changes
from entronet.analysis.direction import Directed
from entronet.analysis.modulation import Modulators
from entronet.analysis.modules import Modules
from entronet.analysis.regulons import Regulons
from entronet.analysis.samples import Samples
from entronet.core.dataset import Dataset
from entronet.core.size import Cost, Size
from entronet.core.stage import History, Output, Parent, Scope, short_name, stage
from entronet.core.store import save_json, save_text, save_texts
from entronet.network.costs import most_edges
from entronet.network.edges import Network, by_criterion
from entronet.network.threshold import Threshold
from entronet.network.variants import NETWORKS
from entronet.prepare.cohorts.agreement import Cohorts
from entronet.ranking import Ranking
from entronet.report.figures import figures_of_contrast
from entronet.report.summary import Run, summarize

CHOICES = ("select", "split_by", "covariates", "unit", "contrast", "time", "series", "perturbed")
"""The dataset's own settings that the page tells of."""


class Report(NamedTuple):
    summary: dict[str, Any]
    page: str
    figures: dict[str, str]  # by file name


def _cost(size: Size, scope: Scope) -> Cost:
    memory = 80 + 24 * size.values + 30 * most_edges(size, scope)
    return Cost(0.8 + size.values / 30, memory, 10)


@stage(
    parents={
        "dataset": Parent("prepare"),
        "bins": Parent("discretize", field="bins"),
        "witness_bins": Parent("discretize", field="witness_bins"),
        "threshold": Parent("threshold"),
        "networks": NETWORKS,
        "ranking": Parent("ranking"),
        "samples": Parent("samples"),
        "modules": Parent("modules"),
        "regulons": Parent("regulons"),
        "changes": Parent("changes"),
        "cohorts": Parent("join", "cohorts"),
        "directed": Parent("directed"),
        "modulators": Parent("modulators"),
        "figures": Parent("figures"),
        "scores": Parent("evaluate"),
    },
    settings=["name", "settings", "inputs", "group", *(f"dataset.{name}" for name in CHOICES)],
    outputs={
        "summary": Output("summary.json", save_json),
        "page": Output("report.html", save_text, place=""),
        "figures": Output("figures", save_texts, place=""),
    },
    cost=_cost,
)
def report(
    dataset: Dataset,
    bins: int,
    witness_bins: int,
    threshold: Threshold,
    networks: Iterable[Network],
    ranking: Ranking | None,
    samples: Samples,
    modules: Modules,
    regulons: Regulons,
    changes: Changes | None,
    cohorts: Cohorts | None,
    directed: Directed | None,
    modulators: Modulators | None,
    figures: dict[str, str],
    scores: dict[str, Any] | None,
    name: str,
    settings: Mapping[str, Any],
    inputs: Mapping[str, Any],
    scope: Scope,
    history: History,
) -> Report:
    """One self-contained page about a run."""
    from entronet.report.render import render

    run = Run(
        name,
        settings,
        {short_name(setting): value for setting, value in scope.items()},
        dataset,
        Answer(samples, modules, regulons, changes),
        {"bins": bins, "witness_bins": witness_bins},
        threshold,
        by_criterion(networks),
        ranking,
        cohorts,
        directed,
        modulators,
        scores or {},
    )
    page, files = render(run, figures, history, inputs), figures | figures_of_contrast(changes)
    return Report(summarize(run), page, {f"{title}.svg": svg for title, svg in files.items()})
