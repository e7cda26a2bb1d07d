"""Assemble the edges of all chunks into a network."""

from collections.abc import Iterable
from types import SimpleNamespace

import numpy as np

from entronet.core.dataset import Dataset
from entronet.core.stage import Output, Parent, Scope, stage
from entronet.io.tables import write_pairs
from entronet.network import costs
from entronet.network.edges import Edges, Network, best_first, pair_keys
from entronet.network.threshold import false_discovery_rates, rounded
from entronet.network.variants import EDGES


def _each_subsample(scope: Scope) -> list[Scope]:
    return [{"subsample": number} for number in range(scope["network.subsamples"])]


@stage(
    parents={
        "edges": EDGES,
        "genes": Parent("discretize", field="genes"),
        "subsamples": Parent("subsample", variants=_each_subsample),
        "joint": Parent("join"),
    },
    settings=["criterion", "network.fdr"],
    outputs={
        "network": Output("{criterion}.npz"),
        "table": Output("{criterion}.tsv", write_pairs, place=""),
    },
    cost=costs.of_network,
)
def network(
    edges: Iterable[Edges],
    genes: list[str],
    subsamples: Iterable[SimpleNamespace],
    joint: Dataset | None,
    criterion: str,
    fdr: float,
) -> Network:
    """The network of all chunks, cut where chance would give more than `fdr` of its edges.

    A criterion removes most real pairs, which are indirect, and few chance ones, which seldom have
    a witness. So all that chance gives are set against the edges that remain. A witness is stronger
    than the pair that it removes, so the cut brings none back.
    """
    every = best_first(edges)
    levels, sizes = np.unique(every.chance, return_counts=True)
    rates = false_discovery_rates(levels, sizes)
    false = float(levels[rates <= fdr].max(initial=0))
    source, target, mi, chance, spearman = vars(every.at(every.chance <= false)).values()
    q = rounded(rates)[np.searchsorted(levels, chance)]
    replicates, found = 0, np.zeros(1, np.float32)
    for subsample in subsamples:
        keys = getattr(subsample, criterion)
        found = found + np.isin(pair_keys(source, target), keys, assume_unique=True)
        replicates += 1
    support = (found / replicates).round(4) if replicates else None
    cohorts = measured = None
    if joint and joint.cohort is not None:
        from entronet.prepare.cohorts.agreement import cohorts_holding

        scores = joint.independent_values[joint.sources_first()[0]]
        cohorts, measured = cohorts_holding(scores, joint.cohort, source, target)
    return Network(
        source, target, mi, q, spearman, support, cohorts, measured, genes, criterion, false
    )
