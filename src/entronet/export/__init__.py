"""The files that people and other programs open."""

MOST_GRAPHML_EDGES = 500_000
SPREADSHEET_ROWS = 2_000
