"""The stage that makes the page, its figures, and the numbers for provenance.json."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from entronet.analysis.answer import Answer
from entronet.analysis.changes import Changes
from entronet.analysis.modules import Modules
from entronet.analysis.regulons import Regulons
from entronet.analysis.samples import Samples
from entronet.core.dataset import Dataset
from entronet.core.size import Cost, Size
from entronet.core.stage import History, Output, Parent, Scope, stage
from entronet.core.store import save_json, save_text, save_texts
from entronet.network.costs import most_edges
from entronet.network.edges import Network, by_criterion
from entronet.network.threshold import Threshold
from entronet.network.variants import NETWORKS
from entronet.ranking import Ranking
from entronet.report.summary import Run, summarize


class Report(NamedTuple):
    summary: dict[str, Any]
    page: str
    figures: dict[str, str]  # by file name


def _cost(size: Size, scope: Scope) -> Cost:
    memory = 80 + 24 * max(size.read, size.values) + 30 * most_edges(size, scope)
    return Cost(0.8 + size.values / 30, memory, 10)


@stage(
    parents={
        "read": Parent("read"),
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
        "direction": Parent("directed", field="summary"),
        "modulation": Parent("modulators", field="summary"),
        "scores": Parent("evaluate"),
    },
    settings=["name", "settings", "inputs"],
    outputs={
        "summary": Output("summary.json", save_json),
        "page": Output("report.html", save_text, place=""),
        "figures": Output("figures", save_texts, place=""),
    },
    cost=_cost,
)
def report(
    read: Dataset | None,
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
    direction: dict[str, Any] | None,
    modulation: dict[str, Any] | None,
    scores: dict[str, Any] | None,
    name: str,
    settings: Mapping[str, Any],
    inputs: Mapping[str, Any],
    history: History,
) -> Report:
    """One self-contained page about a run."""
    from entronet.report.figures import draw
    from entronet.report.render import render

    experiments = {"direction": direction, "modulation": modulation}
    run = Run(
        read,
        dataset,
        Answer(samples, modules, regulons, changes),
        {"bins": bins, "witness_bins": witness_bins},
        threshold,
        by_criterion(networks),
        ranking,
        scores or {},
        {name: own for name, own in experiments.items() if own},
    )
    figures = draw(run)
    page = render(run, figures, history.usage, history.versions, name, settings, inputs)
    return Report(summarize(run), page, {f"{title}.svg": svg for title, svg in figures.items()})
