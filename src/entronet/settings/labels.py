"""The names that people see. They stand apart from the settings, which take long to import."""

CRITERIA = {"relevance": "Relevance", "zero_one": "0-1", "aracne": "ARACNE"}
"""Each network holds the next."""
NAMES = CRITERIA | {"ranking": "Ranking"}


def by_chance(expected: float) -> str:
    """An expected number of false edges in words."""
    return "fewer than 1" if expected < 1 else f"up to {expected:,.0f}"
