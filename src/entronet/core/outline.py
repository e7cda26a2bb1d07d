"""The little that planning needs to know of a dataset."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Outline:
    """Preparation can only lower these numbers."""

    rows: int
    genes: int
    regulators: int | None
    is_uneven: bool  # ties or missing values, for which genes need several nulls
    samples: list[str]
    characteristics: dict[str, list[str]]
    wanted_samples: list[str] | None


def pair_count(genes: int, sources: int) -> int:
    """The pairs that hold at least one source."""
    return sources * (2 * genes - sources - 1) // 2
