"""The names that people see. They stand apart from the settings, which take long to import."""

CRITERIA = {"relevance": "Relevance", "zero_one": "0-1", "aracne": "ARACNE"}
"""Each network holds the next."""
NAMES = CRITERIA | {"ranking": "Ranking"}
