"""Gene sets, and regulators' known targets."""

import math
import re
from pathlib import Path

from entronet.core.errors import InputError
from entronet.io.readers.edges import as_scores, read_edges
from entronet.io.readers.text import cells, check_names, find_separator, read_lines

_REPRESSES = re.compile(
    r"(?i)repress(ion|es|or)|inhibit(ion|s|or)|down|negative|\u2212[\d.]*|\([\d.]+\)|[\d.]*-"
)


def read_sets(path: Path) -> dict[str, list[str]]:
    """GMT: a set a line, with its name, a description that may be empty, and its genes."""
    lines = [line for line in read_lines(path) if not line.text.startswith("#")]
    separator = "\t" if any("\t" in line.text for line in lines) else find_separator(lines)
    sets: dict[str, list[str]] = {}
    for line in lines:
        name, *rest = cells(line.text, separator)
        if genes := [cell.partition(",")[0] for cell in rest[1:] if cell]:  # Enrichr has "TP53,1.0"
            sets.setdefault(name, []).extend(genes)
    if not sets:
        raise InputError(
            f"{path} has no gene set. Each line of a GMT file has a name, a description and the "
            "genes, with tabs between them."
        )
    check_names(list(sets), path)
    return sets


def read_targets(path: Path) -> tuple[list[str], list[str], list[float]]:
    """Regulators, their targets, and the weights of those, from a list of edges or a GMT file."""
    if ".gmt" in path.name.lower():
        pairs = [(name, gene) for name, genes in read_sets(path).items() for gene in genes]
        return [name for name, _ in pairs], [gene for _, gene in pairs], [1.0] * len(pairs)
    edges = read_edges(path)
    lines = [line for line in read_lines(path) if not line.text.startswith("#")]
    separator = find_separator(lines)
    rows = [cells(line.text, separator) for line in lines[len(lines) - len(edges.sources) :]]
    return edges.sources, edges.targets, _weights(edges.scores, rows)


def targets_in(
    header: list[str], rows: list[list[str]]
) -> tuple[list[str], list[str], list[float]]:
    """The same from a table's cells. Its first columns count, unless one is called `target`."""
    target = max(1, header.index("target")) if "target" in header else 1
    scores = as_scores(["".join(row[target + 1 : target + 2]) for row in rows])
    return [row[0] for row in rows], [row[target] for row in rows], _weights(scores, rows)


def _weights(scores: list[float] | None, rows: list[list[str]]) -> list[float]:
    """Each edge's number, or else -1 where one of its later cells says that it represses, or 1."""
    signs = [-1.0 if any(map(_REPRESSES.fullmatch, row[2:])) else 1.0 for row in rows]
    given = zip(scores or signs, signs, strict=True)
    return [score if math.isfinite(score) else sign for score, sign in given]
