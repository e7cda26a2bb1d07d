"""What the page puts first: the rows of each table that answer the study's question."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from entronet.analysis.answer import significant
from entronet.analysis.tables import rows_of
from entronet.network.edges import Network, degrees
from entronet.report.summary import Run

SHOWN, REGULATORS, TRAITS = 10, 15, 5
Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Findings:
    groups: list[str]  # of the contrast, in words that can stand alone
    regulators: Rows  # that differ
    active: list[str]  # the regulators whose activity is drawn
    changed_modules: Rows
    modules: Rows  # of modules.tsv, for the page's table
    traits: list[str]  # that the table sets them against
    cluster_sizes: list[int]
    hubs: dict[int, int]  # their edges


def findings_of(run: Run) -> Findings:
    changes, regulons = run.answer.changes, run.answer.regulons
    groups, regulators, changed = [], [], []
    if changes:
        key = run.choices["contrast"].partition("=")[0].strip()
        groups = [name if _says_enough(name) else f"{key} {name}" for name in changes.groups]
        regulators = significant(changes.regulators, changes.fdr)
        changed = significant(changes.modules, changes.fdr)
    most_variable = np.argsort(-regulons.activity.var(axis=1), kind="stable")
    by_side = sorted(regulators[:REGULATORS], key=lambda row: row["score"] < 0)
    active = [row["regulator"] for row in by_side] or [regulons.names[at] for at in most_variable]
    every = rows_of(run.answer.modules.table)
    first = [row["module"] for row in changed] or [row["module"] for row in every if row["name"]]
    numbers = list(dict.fromkeys([*first, *range(1, len(every) + 1)]))
    modules = [every[number - 1] for number in numbers[:SHOWN]]
    return Findings(
        groups,
        regulators,
        active[:REGULATORS],
        changed,
        modules,
        _telling_traits(run, modules),
        np.bincount(run.answer.samples.cluster)[1:].tolist(),
        hubs(run.main, len(run.dataset.regulators or [])),
    )


def _says_enough(group: str) -> bool:
    """Unlike "1" or "yes", which need their characteristic beside them."""
    is_word = sum(map(str.isalpha, group)) > 3
    return is_word and group not in ("true", "false", "high", "positive", "negative")


def _telling_traits(run: Run, modules: Rows) -> list[str]:
    def most_explained(trait: str) -> float:
        return max((row[f"{trait}: r2"] for row in modules), default=0)

    tested = [
        name for name in run.answer.samples.traits if f"{name}: r2" in run.answer.modules.table
    ]
    return sorted(tested, key=most_explained, reverse=True)[:TRAITS]


def hubs(network: Network, regulators: int = 0) -> dict[int, int]:
    """The genes with more edges than any would have if the edges fell on the linked genes alike.

    Regulators, which come first, are tested with more genes, so they are compared with each other.
    """
    degree = degrees(network)[: regulators or None]
    if not (linked := np.count_nonzero(degree)):
        return {}
    mean, best = float(degree.sum() / linked), np.argsort(-degree, kind="stable")[:SHOWN]

    def is_hub(edges: int) -> bool:
        # Chernoff's bound on a Poisson tail, at a level of 0.05 for all genes together.
        return edges > mean and edges * math.log(edges / mean / math.e) + mean > math.log(
            20 * linked
        )

    return {int(gene): int(degree[gene]) for gene in best if is_hub(int(degree[gene]))}
