"""Apply a criterion to the significant pairs, a tile of genes at a time."""

from collections.abc import Iterable, Sequence

import numpy as np

from entronet.core.arrays import LANES, Floats
from entronet.core.stage import Output, Parent, stage
from entronet.core.threads import in_order
from entronet.information.kernels import grid
from entronet.network import costs
from entronet.network.discretize import Binned
from entronet.network.edges import Edges, best_first
from entronet.network.null.triplets import TripletNull
from entronet.network.pairs import chunk_tiles
from entronet.network.threshold import Threshold, raised

MOST_EDGES = 50
"""The most edges for each gene that count towards the false discovery rate.

Networks have about 2 to 10. In a small cohort most significant pairs are too weak even for a
network of 50, and the search for their witnesses would be most of the work.
"""


@stage(
    parents={
        "binned": Parent("discretize"),
        "blocks": Parent("pairs", "blocks"),
        "threshold": Parent("threshold"),
        "null": Parent("triplet_null"),
    },
    settings=[
        "criterion",
        "entropy.estimator",
        "network.fdr",
        "network.dpi_tolerance",
        "network.condition_on",
    ],
    outputs={"edges": Output("{chunk}-of-{chunks}.npz")},
    cost=costs.of_triplets,
    chunked=True,
)
def triplets(
    binned: Binned,
    blocks: Iterable[Sequence[Floats]],
    threshold: Threshold,
    null: TripletNull | None,
    criterion: str,
    estimator: str,
    fdr: float,
    dpi_tolerance: float,
    condition_on: str,
    chunk: int,
    chunks: int,
    threads: int,
) -> Edges:
    """The edges that a criterion keeps in one chunk, best first."""
    from entronet.information.kernels.spearman import complete_genes, spearman
    from entronet.network.criteria.definitions import judge
    from entronet.network.criteria.evidence import Evidence
    from entronet.network.criteria.neighbourhood import neighbourhood

    most_chance = np.inf
    if criterion != "relevance" and not dpi_tolerance:
        most_chance = fdr * MOST_EDGES * len(binned.genes)
        threshold = raised(threshold, most_chance)
    evidence = Evidence(binned, [b for some in blocks for b in some], threshold, null, estimator)
    removers = judge(criterion, evidence, dpi_tolerance, condition_on)
    pairs, complete = evidence.significant(), complete_genes(binned.ranks)

    def edges(number: int) -> Edges:
        tile = neighbourhood(pairs, number * LANES)
        kept = tile.edges[removers(tile) < 0]
        source, target, mi = tile.sources[kept], tile.genes[kept], tile.information(kept)
        place = binned.classes[source], binned.classes[target], grid.step_of(mi)
        signs = spearman(binned.ranks, complete, source, target)
        found = Edges(source, target, mi, threshold.chance[place], signs)
        return found.at(found.chance <= most_chance)

    return best_first(in_order(edges, chunk_tiles(binned, chunk, chunks), threads))
