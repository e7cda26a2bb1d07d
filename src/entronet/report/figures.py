"""The stage that draws the figures for a paper. A new contrast or title leaves it alone."""

from collections.abc import Iterable
from typing import Any

from entronet.analysis.changes import Changes
from entronet.analysis.samples import Samples
from entronet.core.dataset import Dataset
from entronet.core.size import Cost, Size
from entronet.core.stage import Output, Parent, Scope, stage
from entronet.core.store import save_json
from entronet.network.costs import most_edges
from entronet.network.edges import Network, by_criterion, shared_edges
from entronet.network.threshold import Threshold
from entronet.network.variants import NETWORKS
from entronet.report.colourings import colourings

CHARACTERISTICS = 4


def _cost(size: Size, scope: Scope) -> Cost:
    return Cost(1, 100 + 12 * max(size.read, size.values) + 30 * most_edges(size, scope), 2)


@stage(
    parents={
        "read": Parent("read"),
        "dataset": Parent("prepare"),
        "threshold": Parent("threshold"),
        "networks": NETWORKS,
        "samples": Parent("samples"),
        "scores": Parent("evaluate"),
    },
    outputs={"figures": Output("figures.json", save_json)},
    cost=_cost,
)
def figures(
    read: Dataset | None,
    dataset: Dataset,
    threshold: Threshold,
    networks: Iterable[Network],
    samples: Samples,
    scores: dict[str, Any] | None,
) -> dict[str, str]:
    """SVG by name. Those that would be empty are left out. Joined cohorts have no `read`."""
    from entronet.report import answers, evidence
    from entronet.report.drawing import as_svg

    drawn = {
        "distributions": evidence.draw_distributions(read, dataset),
        "evidence": evidence.draw_evidence(threshold),
    }
    for at, name in enumerate(list(colourings(samples))[:CHARACTERISTICS] or [""], 1):
        drawn[f"components_{at}"] = answers.draw_samples(samples, name)
    every = by_criterion(networks)
    if linked := {name: network for name, network in every.items() if len(network.mi)}:
        drawn["thresholds"] = evidence.draw_thresholds(linked)
        drawn["degrees"] = evidence.draw_degrees(linked)
        if (shared := shared_edges(every)) is not None:
            drawn["overlap"] = evidence.draw_overlap(every, shared)
    if scores:
        drawn["precision"] = evidence.draw_precision(scores["scores"])
    return {name: as_svg(figure) for name, figure in drawn.items()}


def figures_of_contrast(changes: Changes | None) -> dict[str, str]:
    """SVG by name. The report's own job draws these, and otherwise needs no Matplotlib."""
    if not (changes and changes.regulators["q"]):
        return {}
    from entronet.report.answers import draw_regulators
    from entronet.report.drawing import as_svg

    return {"regulators": as_svg(draw_regulators(changes))}
