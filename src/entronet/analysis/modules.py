"""Groups of genes that are linked more among themselves than to others."""

from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import Integers
from entronet.core.stage import Output, stage
from entronet.network.edges import Network, place_at_gene
from entronet.network.variants import MAIN_NETWORK

EDGES_A_GENE = 2
"""Only each gene's strongest edges count, which bounds the time and keeps chance edges out."""
SMALLEST = 5


@dataclass(frozen=True)
class Modules:
    of_genes: Integers  # from 1 for the largest, or 0 for none


@stage(
    parents={"network": MAIN_NETWORK},
    settings=["seed"],
    outputs={"modules": Output("modules.npz")},
)
def modules(network: Network, seed: int) -> Modules:
    """Each gene's module.

    Each gene joins its strongest partner, and the Louvain method (Blondel et al. 2008) merges those
    groups, with edges weighted by information. Starting from single genes takes ten times as long.
    """
    import networkx as nx

    places, genes = place_at_gene(network), len(network.genes)
    kept = np.flatnonzero(places < EDGES_A_GENE)
    ends = np.c_[network.source[kept], network.target[kept]]
    group = np.arange(genes)
    for at, members in enumerate(
        nx.connected_components(nx.Graph(ends[places[kept] == 0].tolist()))
    ):
        group[list(members)] = genes + at
    links, which = np.unique(np.sort(group[ends]), axis=0, return_inverse=True)
    graph = nx.Graph()
    weights = np.bincount(which.ravel(), network.mi[kept]).tolist()
    graph.add_weighted_edges_from(zip(*links.T.tolist(), weights, strict=True))
    merged = np.arange(2 * genes)
    for groups in nx.community.louvain_communities(graph, seed=seed) if len(kept) else []:
        merged[list(groups)] = min(groups)
    sizes = np.bincount(merged[group])
    number = np.argsort(np.argsort(-sizes, kind="stable")) + 1
    return Modules(np.asarray((number * (sizes >= SMALLEST))[merged[group]], np.int32))
