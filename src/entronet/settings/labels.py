"""The names that people see. They stand apart from the model, which takes long to import."""

from collections.abc import Iterable

CRITERIA = {"relevance": "Relevance", "zero_one": "0-1", "aracne": "ARACNE"}
"""Each network holds the next."""
NAMES = CRITERIA | {"ranking": "Ranking", "directed": "Directed"}


def strictest(criteria: Iterable[str]) -> str:
    """The criterion of a result's main network, which the others hold."""
    return max(criteria, key=list(CRITERIA).index)


def by_chance(expected: float) -> str:
    """An expected number of false edges in words."""
    return "fewer than 1" if expected < 1 else f"up to {expected:,.0f}"
