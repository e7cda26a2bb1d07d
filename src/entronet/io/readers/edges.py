"""A list of edges: a known network, or anyone's predictions."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from entronet.core.characteristics import MISSING
from entronet.core.errors import InputError
from entronet.io.readers.text import (
    cells,
    check_names,
    find_separator,
    read_lines,
    read_text,
    records_of,
)

_SOURCE = re.compile(r"(?i)(regulators?|source|from|tfs?|transcription.?factor|gene.?[1a])(\W|_|$)")
_TARGET = re.compile(r"(?i)(targets?|to|tg|gene.?[2b]?|regulated)(\W|_|gene|$)")
_RELATION = re.compile(r"[A-Za-z][a-z _-]+|[+-]1?|1|-[>|]")
_MARK = re.compile(r"(?i)weight|score|edge|label|value|interaction")


@dataclass(frozen=True)
class EdgeList:
    sources: list[str]
    targets: list[str]
    scores: list[float] | None  # the third column, if it has numbers; NaN where one lacks
    is_ours: bool = False  # entronet's tables have each pair once, for both directions
    is_directed: bool = False  # but for directed.tsv


@dataclass(frozen=True)
class EdgeTable:
    header: list[str]  # empty if there is none
    rows: list[list[str]]
    places: list[str]  # of the rows, for a message
    source: int  # the column
    target: int


def read_edges(path: Path) -> EdgeList:
    """Sources and targets from the columns that the header names so, or else from the first two."""
    return edges_in(read_edge_table(path))


def read_edge_table(path: Path) -> EdgeTable:
    """The cells below any title, with a row for each edge."""
    lines = records_of(read_text(path), path)
    separator = find_separator(lines)
    rows = [cells(line.text, separator) for line in lines]
    start, source, target = find_header(rows)
    is_headed = start > 0 and sum(map(bool, rows[start - 1])) > 1  # and not merely titled
    header, body = rows[start - 1] if is_headed else [], rows[start:]
    places = [f"{path}, line {line.number}" for line in lines[start:]]
    marks = ["".join(row[2:3]) for row in body]
    if header and body and len(body[0]) == len(header) + 1 and body[0][-1]:  # R's row names
        header = ["", *header]
    elif not header and (".sif" in path.name.lower() or _has_relations(body)):
        found = [
            ([row[0], end, row[1]], at)
            for row, at in zip(body, places, strict=True)
            for end in row[2:]
            if end
        ]
        body, places = [row for row, _ in found], [at for _, at in found]
    elif not header and len(body) > 2 and _is_word(marks[0]) and as_scores(marks[1:]):
        header, body, places = body[0], body[1:], places[1:]  # a header in other words
    check_names(["".join(row[at : at + 1]) for row in body for at in (source, target)], path)
    return EdgeTable(header, body, places, source, target)


def _has_relations(rows: list[list[str]]) -> bool:
    """Whether, as in Cytoscape's SIF, a word or a sign stands between a source and its targets."""
    relations, ends = ([row[at] for row in rows if any(row[2:3])] for at in (1, 2))
    is_plain = all(map(_RELATION.fullmatch, relations)) and len(set(relations)) < len(set(ends))
    return is_plain and not set(relations) & set(ends) and as_scores(ends) is None


def edges_in(table: EdgeTable) -> EdgeList:
    """The score is in the column after the two genes', or in one that is headed as such."""
    header, body, ends = table.header, table.rows, (table.source, table.target)
    for place, row in zip(table.places, body, strict=True):
        if len(row) <= max(ends) or not all(row[at] for at in ends):
            raise InputError(f"{place} should name a regulator and a target.")
    sources, targets = ([unescaped(row[at]) for row in body] for at in ends)
    third = max(ends) + 1
    if body and len(header) == len(body[0]) == third:  # no column follows, but one may precede
        third = next((at for at, name in enumerate(header) if _MARK.fullmatch(name)), third)
    scores = as_scores(["".join(row[third : third + 1]) for row in body])
    is_ours = header[:3] in (["source", "target", name] for name in ("mi", "score"))
    return EdgeList(sources, targets, scores, is_ours, has_direction(header))


def has_direction(header: Iterable[object]) -> bool:
    """Whether these are the columns of directed.tsv."""
    return {"static", "lag", "effect"} <= set(header)


def as_scores(marks: list[str]) -> list[float] | None:
    """A column's numbers, with NaN for other cells. None if it has no more numbers than words."""
    scores = list(map(_number, marks))
    numbers = len(scores) - sum(map(math.isnan, scores))
    return scores if numbers == len(scores) or numbers > sum(map(_is_word, marks)) else None


def read_genes(path: Path) -> tuple[list[str], list[str] | None]:
    """The genes of a result's genes.tsv, and its regulators if it had a list."""
    header, *rows = (cells(line.text, "\t") for line in read_lines(path))
    genes = [unescaped(row[0]) for row in rows]
    if "regulator" not in header:
        return genes, None
    at = header.index("regulator")
    marks = ("".join(row[at : at + 1]).lower() for row in rows)
    return genes, [gene for gene, mark in zip(genes, marks, strict=True) if mark == "true"]


def find_header(rows: list[list[str]]) -> tuple[int, int, int]:
    """The first row of edges, and the columns of sources and targets."""
    for at, row in enumerate(rows[:20]):
        places = sorted(range(len(row)), key=lambda place: "symbol" not in row[place].lower())
        sources = [place for place in places if _SOURCE.match(row[place])]
        targets = [p for p in places if _TARGET.match(row[p]) and p not in sources[:1]]
        if not (sources and targets):
            continue
        named = {row[sources[0]], row[targets[0]]}
        if not any(named.intersection(other) for other in rows if other != row):  # as genes are
            following = rows[at + 1] if at + 1 < len(rows) else row
            shift = len(following) > len(row) and bool(following[-1])  # R's row names
            return at + 1, sources[0] + shift, targets[0] + shift
    titles = next((at for at, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    return titles, 0, 1


def unescaped(cell: str) -> str:
    """A name without the mark that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def _is_word(cell: str) -> bool:
    return math.isnan(_number(cell)) and not MISSING.fullmatch(cell)


def _number(cell: str) -> float:
    marks = {"true": "1", "yes": "1", "false": "0", "no": "0"}
    cell = unicodedata.normalize("NFKC", cell)
    if negative := re.fullmatch(r"\(([\d.,]+)\)|([\d.,]+)-", cell):  # as spreadsheets can write it
        cell = f"-{negative[1] or negative[2]}"
    try:
        return float(marks.get(cell.lower(), cell).replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return math.nan
