"""How the benchmarks take a time."""

from collections.abc import Callable
from timeit import repeat


def best_time(work: Callable[[], object]) -> float:
    """The least of four runs, of which the first may have to compile."""
    return min(repeat(work, number=1, repeat=4))
