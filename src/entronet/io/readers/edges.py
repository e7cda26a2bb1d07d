"""A list of edges: a known network, or anyone's predictions."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from entronet.core.characteristics import MISSING
from entronet.core.errors import InputError
from entronet.io.readers.text import cells, check_names, find_separator, read_lines

_SOURCE = re.compile(r"(?i)(regulators?|source|from|tfs?|transcription.?factor|gene.?[1a])(\W|_|$)")
_TARGET = re.compile(r"(?i)(targets?|to|tg|gene.?[2b]?|regulated)(\W|_|gene|$)")
_MARK = re.compile(r"(?i)weight|score|edge|label|value|interaction")


@dataclass(frozen=True)
class EdgeList:
    sources: list[str]
    targets: list[str]
    scores: list[float] | None  # the third column, if it has numbers; NaN where one lacks
    is_ours: bool = False  # entronet's tables have each pair once, for both directions
    is_directed: bool = False  # but for directed.tsv


def read_edges(path: Path) -> EdgeList:
    """Sources and targets from the columns that the header names so, or else from the first two."""
    lines = [line for line in read_lines(path) if not line.text.startswith("#")]
    separator = find_separator(lines)
    rows = [cells(line.text, separator) for line in lines]
    start, source, target = _header(rows)
    body = rows[start:]
    for line, row in zip(lines[start:], body, strict=True):
        if len(row) <= max(source, target) or not (row[source] and row[target]):
            raise InputError(f"{path}, line {line.number} should name a regulator and a target.")
    sources, targets = ([unescaped(row[at]) for row in body] for at in (source, target))
    check_names(sources + targets, path)
    third, header = max(source, target) + 1, rows[start - 1] if start else []
    if body and len(header) == len(body[0]) == third:  # no column follows, but one may precede
        third = next((at for at, name in enumerate(header) if _MARK.fullmatch(name)), third)
    marks = ["".join(row[third : third + 1]) for row in body]
    if not start and len(body) > 2 and _is_word(marks[0]) and (scores := as_scores(marks[1:])):
        return EdgeList(sources[1:], targets[1:], scores)  # a header in other words
    is_ours = start > 0 and rows[start - 1][:3] in (
        ["source", "target", n] for n in ("mi", "score")
    )
    return EdgeList(sources, targets, as_scores(marks), is_ours, has_direction(header))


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


def _header(rows: list[list[str]]) -> tuple[int, int, int]:
    """The first row of edges, and the columns of sources and targets."""
    for at, row in enumerate(rows[:20]):
        sources = [place for place, cell in enumerate(row) if _SOURCE.match(cell)]
        targets = [p for p, cell in enumerate(row) if _TARGET.match(cell) and p not in sources[:1]]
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
    try:
        return float(marks.get(cell.lower(), cell).replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return math.nan
