"""Regulators' known targets, with their signs and weights."""

import math
import re
from pathlib import Path
from statistics import median

from entronet.io.readers.columns import plain
from entronet.io.readers.edges import EdgeTable, as_scores, edges_in, find_header, read_edge_table
from entronet.io.readers.sets import read_sets

Targets = tuple[list[str], list[str], list[float]]
"""Each edge's regulator, its target, and its weight, which is negative for repression."""

_REPRESSES = re.compile(r"(?i)(repress|inhibit|down|negative)[a-z _-]*|[\u2212-]\|?")
_SIGN_HEADINGS = (r"mor|(tf)?mode|modeofregulation|sign", r"weights?")
"""Of the column that tells activation from repression, by preference."""


def read_targets(path: Path) -> Targets:
    """From a list of edges, or from gene sets that are named after their regulators."""
    table = None if re.search(r"(?i)\.gm[tx]", path.name) else read_edge_table(path)
    # In a list of edges, a regulator with one line would have too few targets to be scored.
    if table is None or _has_one_line_each(table):
        pairs = [(name, gene) for name, genes in read_sets(path).items() for gene in genes]
        return [name for name, _ in pairs], [gene for _, gene in pairs], [1.0] * len(pairs)
    return _targets(table)


def targets_in(header: list[str], rows: list[list[str]]) -> Targets:
    """The same from a table's cells. Its first columns count, unless its header names others."""
    _, source, target = find_header([header, *rows])
    places = [f"The regulons, row {number}" for number in range(1, len(rows) + 1)]
    return _targets(EdgeTable(header, rows, places, source, target))


def _has_one_line_each(table: EdgeTable) -> bool:
    names = [row[0] for row in set(map(tuple, table.rows)) if row[0]]
    return table.source == 0 and 0 < len(set(names)) == len(names)


def _targets(table: EdgeTable) -> Targets:
    edges = edges_in(table)
    return edges.sources, edges.targets, _weights(edges.scores, table.header, table.rows)


def _weights(scores: list[float] | None, header: list[str], rows: list[list[str]]) -> list[float]:
    """Each edge's number, or else -1 where it is said to repress, or 1.

    A column that is headed as the signs' decides them. Without one, any later cell may.
    """
    known = [score for score in scores or [] if math.isfinite(score)]
    if known and max(known) > 1000 and all(score % 1 == 0 for score in known):
        scores = None  # PubMed's numbers, or years
    headings = list(enumerate(map(plain, header)))
    column = {name: ["".join(row[at : at + 1]) for row in rows] for at, name in headings}
    up, down = (as_scores(column.get(name, [])) for name in ("isstimulation", "isinhibition"))
    if up and down:  # as OmniPath has them
        return [
            -1.0 if inhibits > excites else 1.0 for excites, inhibits in zip(up, down, strict=True)
        ]
    named = [at for kind in _SIGN_HEADINGS for at, name in headings if re.fullmatch(kind, name)]
    if not named:
        return _numbers_or_signs(scores, [row[2:] for row in rows])
    marks = [row[named[0] : named[0] + 1] for row in rows]
    signed = _numbers_or_signs(as_scores(list(map("".join, marks))), marks)
    return [
        sign if not math.isfinite(score) else -abs(score) if sign < 0 else score
        for score, sign in zip(scores or signed, signed, strict=True)
    ]


def _numbers_or_signs(scores: list[float] | None, marks: list[list[str]]) -> list[float]:
    """An edge that lacks a number, where others have one, gets their median size."""
    signs = [-1.0 if any(map(_REPRESSES.fullmatch, some)) else 1.0 for some in marks]
    usual = median([abs(score) for score in scores or [] if math.isfinite(score)] or [1.0])
    given = zip(scores or signs, signs, strict=True)
    return [score if math.isfinite(score) else sign * usual for score, sign in given]
