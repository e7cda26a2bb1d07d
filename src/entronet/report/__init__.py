"""One self-contained page about a run."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from entronet.estimators import ESTIMATORS
from entronet.networks import Network
from entronet.pages import fill
from entronet.report import figures
from entronet.report.summary import Run, degrees, summarize
from entronet.settings import CRITERIA

SHOWN = 15


def render(run: Run, name: str, settings: Mapping[str, Any], inputs: Mapping[str, Any]) -> str:
    """The page's HTML."""
    return fill(
        "report/report.html",
        **summarize(run),
        title=settings["report"]["title"] or run.dataset.about.get("title") or name,
        name=name,
        settings=settings,
        inputs=inputs,
        criteria=CRITERIA,
        estimator=ESTIMATORS[settings["entropy"]["estimator"]][1],
        networks={
            name: _highlights(network) for name, network in reversed([*run.networks.items()])
        },
        evidence=figures.evidence(run.threshold),
        degree_distribution=figures.degree_distribution(run.networks),
    )


def _highlights(network: Network) -> dict[str, Any]:
    genes, degree = network.genes, degrees(network)
    best = zip(network.source[:SHOWN], network.target, network.mi, network.q, strict=False)
    hubs = np.argsort(-degree, kind="stable")[:SHOWN]
    return {
        "linked": np.count_nonzero(degree),
        "best": [(genes[source], genes[target], mi, q) for source, target, mi, q in best],
        "hubs": [(genes[gene], degree[gene]) for gene in hubs if degree[gene]],
    }
