"""Apply a criterion to the significant pairs, a tile of genes at a time."""

from entronet.core.arrays import LANES
from entronet.core.threads import in_order
from entronet.information.kernels import grid
from entronet.information.kernels.spearman import complete_genes, spearman
from entronet.network.criteria.evidence import Evidence
from entronet.network.criteria.neighbourhood import Criterion, neighbourhood
from entronet.network.edges import Edges, best_first


def select(evidence: Evidence, criterion: Criterion, tiles: range, threads: int) -> Edges:
    """The edges that a criterion keeps in some tiles, best first."""
    binned, pairs = evidence.binned, evidence.significant()
    complete = complete_genes(binned.ranks)

    def edges(number: int) -> Edges:
        tile = neighbourhood(pairs, number * LANES)
        kept = tile.edges[criterion(tile) < 0]
        source, target, mi = tile.sources[kept], tile.genes[kept], tile.information[kept]
        place = binned.classes[source], binned.classes[target], grid.step_of(mi)
        signs = spearman(binned.ranks, complete, source, target)
        return Edges(source, target, mi, evidence.threshold.chance[place], signs)

    return best_first(in_order(edges, tiles, threads))
