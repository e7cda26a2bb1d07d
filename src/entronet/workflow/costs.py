"""What each stage's job takes, from the size of its input. docs/slurm.md has the measurements."""

import math
from dataclasses import dataclass

from entronet.core.outline import pair_count
from entronet.settings.estimators import ESTIMATORS, SMOOTH
from entronet.settings.model import MOST_CHUNKS, Settings

CHUNK_SECONDS = 300
"""Long enough that a cluster's overhead is small, and short enough to lose."""
START_SECONDS, START_MB = 1, 300


@dataclass(frozen=True)
class Size:
    rows: int = 0
    genes: int = 0
    sources: int = 0
    samples: int = 0
    is_uneven: bool = False


def chunk_count(stage: str, size: Size, settings: Settings) -> int:
    seconds = cost(stage, size, settings, 1)[0]
    return settings.chunks or min(max(1, math.ceil(seconds / CHUNK_SECONDS)), MOST_CHUNKS)


def cost(stage: str, size: Size, settings: Settings, chunks: int) -> tuple[float, float, float]:
    """Seconds on one core, megabytes of memory, and megabytes written.

    The triplets of 0-1 count as the stage zero_one.
    """
    read, values = size.rows * size.samples / 1e6, size.genes * size.samples / 1e6
    pairs, ranked = pair_count(size.genes, size.sources) / 1e6, size.genes * size.sources / 1e6
    pair_seconds = pairs * _pair_nanoseconds(size, settings) / 1e3
    # The most that the data can make of these: every pair significant, and a sparse network.
    edges = pairs if "relevance" in settings.network.criteria else min(pairs, size.genes / 1e4)
    kept = min(ranked, max(size.genes * 50, 4 * settings.ranking.top) / 1e6)
    null_seconds = _slowness(settings) * (0.2 + size.samples / 2000) * (40 if size.is_uneven else 1)
    ranking_seconds = ranked * (40 + size.samples / 2) + kept * size.samples / 4
    # For dense data. More samples lengthen each test, and spare more edges for further tests.
    zero_one_seconds = pairs * (0.25 + _slowness(settings) * (size.samples / 1000) ** 2)
    # The blocks are mapped from disk, but the pages that a job has touched count against it.
    triplet_mb = 100 + 10 * values + 4 * pairs + size.sources / 100 + 70 * edges / chunks
    table = {
        "read": (read / 15, 40 * read, 8 * read),
        "prepare": (read / 8, 56 * read, 8 * values),
        "expression": (values / 4, 100 + 10 * values, 8 * values),
        "discretize": (values / 15, 30 * values, 7 * values),
        "pair_null": (null_seconds, 200 + 10 * values, 1),
        "triplet_null": (null_seconds, 200 + 10 * values, 1),
        "pairs": (pair_seconds / chunks, 100 + 12 * values, 4 * pairs / chunks),
        "triplets": (pairs / 4 / chunks, triplet_mb, 20 * edges / chunks),
        "zero_one": (zero_one_seconds / chunks, triplet_mb, 20 * edges / chunks),
        "subsample": (
            pair_seconds + 2 * null_seconds + zero_one_seconds / 2,
            200 + 40 * values + 4 * pairs + 70 * edges,
            1,
        ),
        "network": (edges, 100 + 80 * edges, 60 * edges),
        "embedding": (
            values * (0.1 + size.samples / 1e4),
            30 * values + size.samples**2 / 3e4,
            12 * values,
        ),
        "candidates": (ranking_seconds / 1e3 / chunks, 100 + 14 * values, 16 * kept / chunks),
        "ranking": (kept, 150 * kept, settings.ranking.top / 1e4),
        "evaluate": (edges, 200 * edges, 0),
        "exports": (2 + size.genes / 1e4, 400 + 30 * edges, 10),
        "report": (3 + values / 30, 200 + 24 * max(read, values) + 30 * edges, 10),
        "publish": (values / 20, 0, 8 * values + 60 * edges),
        "experiment": (60, 500, 1),
    }
    seconds, memory, disk = table.get(stage, (0, 0, 0))
    return START_SECONDS + seconds, START_MB + memory, disk


def _pair_nanoseconds(size: Size, settings: Settings) -> float:
    root = size.samples ** (1 / 3)
    bins = settings.discretize.bins or (
        max(8, 1.5 * root) if settings.for_bins()["ordered"] else root
    )
    return 10 + size.samples * bins / 100 + _slowness(settings) * bins**2 / 2


def _slowness(settings: Settings) -> int:
    """Estimators of frequencies have a kernel of their own."""
    name = settings.entropy.estimator
    return 1 if name == SMOOTH or ESTIMATORS[name][0] in ("shrink", "dirichlet") else 12
