"""How large a dataset is, and what a job on it takes. docs/slurm.md has the measurements."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    """What is known after reading. Preparation can only lower these numbers."""

    rows: int = 0
    genes: int = 0
    sources: int = 0
    samples: int = 0
    is_uneven: bool = False  # ties or missing values, for which genes need several nulls

    @property
    def read(self) -> float:
        """Millions of values in the file."""
        return self.rows * self.samples / 1e6

    @property
    def values(self) -> float:
        """Millions of values in the prepared matrix."""
        return self.genes * self.samples / 1e6

    @property
    def pairs(self) -> float:
        """Millions of pairs."""
        return pair_count(self.genes, self.sources) / 1e6


@dataclass(frozen=True)
class Cost:
    """A stage's work on one core, without start-up. Chunks divide all of it but `memory_mb`."""

    seconds: float = 0
    memory_mb: float = 0
    disk_mb: float = 0
    divided_memory_mb: float = 0


def pair_count(genes: int, sources: int) -> int:
    """The pairs that hold at least one source."""
    return sources * (2 * genes - sources - 1) // 2
