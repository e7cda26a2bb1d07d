"""One score for every pair, which needs no threshold. docs/ranking.md has the method."""

from dataclasses import dataclass

from entronet.core.arrays import Floats, Integers
from entronet.core.size import Size

USUAL_TOP = 100_000


def candidate_count(genes: int, sources: int, top: int = 0) -> int:
    """The sources kept for each target, enough to fill `top` places.

    Only as many as fill the usual length bear on other pairs' scores, which so never follow `top`.
    """
    return min(sources, max(50, -(-4 * max(top, USUAL_TOP) // genes)))


def millions_kept(size: Size, top: int) -> float:
    """The candidates of all targets."""
    return size.genes * candidate_count(size.genes, size.sources, top) / 1e6


@dataclass(frozen=True)
class Embedding:
    """Genes as vectors whose products give the parts of the score. The sources come first."""

    genes: list[str]
    sources: int
    weights: Floats  # of the samples, adding up to 1
    ranks: Floats  # [gene, sample]
    positions: Floats  # [gene, sample], from 0 to 1
    margins: Floats  # [soft bin, gene]
    whitened: Floats  # [gene, dimension], of length 1
    scales: Floats  # turn the product of two whitened genes into their partial correlation
    levels: Floats  # each gene's mean above the median gene's, in standard deviations of the median


@dataclass(frozen=True)
class Candidates:
    """For some genes as targets, the best sources and the most similar genes."""

    source: Integers  # [target, candidate]: those that vote, rising, then any others
    information: Floats
    neighbour: Integers  # [target, neighbour]
    similarity: Floats  # the product of the whitened genes, from -1 to 1


@dataclass(frozen=True)
class Ranking:
    """Pairs with the best first. The score is the sum of the four columns after it."""

    source: Integers
    target: Integers
    score: Floats
    information: Floats
    partial: Floats
    neighbours: Floats
    hub: Floats
    spearman: Floats
    genes: list[str]
