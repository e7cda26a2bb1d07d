"""Groups of genes that are linked more among themselves than to others."""

from dataclasses import dataclass

import networkx as nx
import numpy as np

from entronet.arrays import Integers
from entronet.networks import Network, place_at_gene

EDGES_A_GENE = 2
"""Only each gene's strongest edges count, which bounds the time and keeps chance edges out."""
SMALLEST = 5


@dataclass(frozen=True)
class Modules:
    number: Integers  # of each gene's module, from 1 for the largest; 0 for none


def find_modules(network: Network, seed: int) -> Modules:
    """By the Louvain method (Blondel et al. 2008), with edges weighted by information."""
    kept = np.flatnonzero(place_at_gene(network) < EDGES_A_GENE)
    graph = nx.Graph()
    ends = (column[kept].tolist() for column in (network.source, network.target, network.mi))
    graph.add_weighted_edges_from(zip(*ends, strict=True))
    found = nx.community.louvain_communities(graph, threshold=1e-3, seed=seed) if len(kept) else []
    number = np.zeros(len(network.genes), np.int32)
    for at, genes in enumerate(sorted(found, key=lambda genes: (-len(genes), min(genes))), 1):
        number[list(genes)] = at * (len(genes) >= SMALLEST)
    return Modules(number)
