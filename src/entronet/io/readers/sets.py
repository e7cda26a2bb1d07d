"""Gene sets, and regulators' known targets."""

import math
import re
from pathlib import Path

from entronet.core.errors import InputError
from entronet.io.readers.columns import NUMBER, plain
from entronet.io.readers.edges import as_scores, read_edges
from entronet.io.readers.text import cells, check_names, find_separator, read_lines

_REPRESSES = re.compile(
    r"(?i)repress(ion|es|or)|inhibit(ion|s|or)|down|negative|\u2212[\d.]*|\([\d.]+\)|[\d.]*-"
)
_SIGN_HEADINGS = (r"mor|(tf)?mode|modeofregulation|sign", r"weights?")
"""Of the column that tells activation from repression, by preference."""


def read_sets(path: Path) -> dict[str, list[str]]:
    """GMT: a set a line, with its name, a description that may be empty, and its genes."""
    lines = [line for line in read_lines(path) if not line.text.startswith("#")]
    separator = "\t" if any("\t" in line.text for line in lines) else find_separator(lines)
    sets: dict[str, list[str]] = {}
    for line in lines:
        name, *rest = cells(line.text, separator)
        if genes := [gene for cell in rest[1:] for gene in _genes_in(cell)]:
            sets.setdefault(name, []).extend(genes)
    if not sets:
        raise InputError(
            f"{path} has no gene set. Each line of a GMT file has a name, a description and the "
            "genes, with tabs between them."
        )
    check_names(list(sets), path)
    return sets


def _genes_in(cell: str) -> list[str]:
    """One gene, several with commas or semicolons, or one with a weight: Enrichr has "TP53,1.0"."""
    if "," not in cell and ";" not in cell:
        return [cell] if cell else []
    parts = [part.strip() for part in re.split("[,;]", cell) if part.strip()]
    return parts[:1] if len(parts) == 2 and re.fullmatch(NUMBER, parts[1]) else parts


def read_targets(path: Path) -> tuple[list[str], list[str], list[float]]:
    """Regulators, their targets, and the weights of those, from a list of edges or a GMT file."""
    if ".gmt" in path.name.lower():
        pairs = [(name, gene) for name, genes in read_sets(path).items() for gene in genes]
        return [name for name, _ in pairs], [gene for _, gene in pairs], [1.0] * len(pairs)
    edges = read_edges(path)
    lines = [line for line in read_lines(path) if not line.text.startswith("#")]
    separator = find_separator(lines)
    rows = [cells(line.text, separator) for line in lines]
    start = len(rows) - len(edges.sources)
    header, body = rows[start - 1] if start else [], rows[start:]
    if header and body and len(body[0]) == len(header) + 1 and body[0][-1]:  # R's row names
        header = ["", *header]
    return edges.sources, edges.targets, _weights(edges.scores, header, body)


def targets_in(
    header: list[str], rows: list[list[str]]
) -> tuple[list[str], list[str], list[float]]:
    """The same from a table's cells. Its first columns count, unless one is called `target`."""
    target = max(1, header.index("target")) if "target" in header else 1
    scores = as_scores(["".join(row[target + 1 : target + 2]) for row in rows])
    return [row[0] for row in rows], [row[target] for row in rows], _weights(scores, header, rows)


def _weights(scores: list[float] | None, header: list[str], rows: list[list[str]]) -> list[float]:
    """Each edge's number, or else -1 where it is said to repress, or 1.

    A column that is headed as the signs' decides them. Without one, any later cell may.
    """
    known = [score for score in scores or [] if math.isfinite(score)]
    if known and max(known) > 1000 and all(score % 1 == 0 for score in known):
        scores = None  # PubMed's numbers, or years
    headings = list(enumerate(map(plain, header)))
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
    signs = [-1.0 if any(map(_REPRESSES.fullmatch, some)) else 1.0 for some in marks]
    given = zip(scores or signs, signs, strict=True)
    return [score if math.isfinite(score) else sign for score, sign in given]
