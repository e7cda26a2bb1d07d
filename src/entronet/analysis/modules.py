"""Groups of genes that are linked more among themselves than to others."""

import networkx as nx
import numpy as np

from entronet.core.arrays import Integers
from entronet.network.edges import Network, place_at_gene

EDGES_A_GENE = 2
"""Only each gene's strongest edges count, which bounds the time and keeps chance edges out."""
SMALLEST = 5


def find_modules(network: Network, seed: int) -> Integers:
    """Each gene's module, from 1 for the largest, or 0 for none.

    Each gene joins its strongest partner, and the Louvain method (Blondel et al. 2008) merges those
    groups, with edges weighted by information. Starting from single genes takes ten times as long.
    """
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
    return np.asarray((number * (sizes >= SMALLEST))[merged[group]], np.int32)
