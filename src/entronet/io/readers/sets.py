"""Gene sets: one a line as in GMT, or one a column as in GMX, with or without descriptions."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import dropwhile, zip_longest
from pathlib import Path

from entronet.core.errors import InputError, a_few
from entronet.io.readers.columns import NUMBER
from entronet.io.readers.text import (
    NO_GENE,
    cells,
    check_names,
    find_separator,
    read_text,
    records_of,
)

Rows = Sequence[Sequence[str]]


def read_sets(path: Path) -> dict[str, list[str]]:
    """The genes of each set, by its name."""
    lines = records_of(read_text(path), path)
    separator = "\t" if any("\t" in line.text for line in lines) else find_separator(lines)
    titled = (cells(line.text, separator) for line in lines)
    rows: Rows = list(dropwhile(lambda row: not any(row[1:]), titled))
    are_genes = _gene_test([cell for row in rows[-200:] for cell in row[2:] or row[1:]])
    if ".gmx" in path.name.lower() or _are_columns(rows, are_genes):
        rows = _turned(rows)
    elif ".gmt" not in path.name.lower() and _could_be_columns(rows, are_genes):
        raise InputError(
            f"{path} has only genes, so its sets could be its lines or its columns. End its name "
            "in .gmt for lines, or in .gmx for columns."
        )
    first = 2 if _are_described(rows, are_genes) else 1
    sets: dict[str, list[str]] = {}
    for row in rows:
        if genes := [gene for cell in row[first:] for gene in _genes_in(cell)]:
            sets.setdefault(row[0], []).extend(genes)
    if not sets:
        raise InputError(
            f"{path} has no gene set. Each line of a GMT file has a name, a description and the "
            "genes, with tabs between them."
        )
    if "" in sets:
        raise InputError(f"{path}: the set with {a_few(sets[''])} has no name.")
    check_names(list(sets), path)
    return sets


def _turned(rows: Rows) -> Rows:
    return list(zip_longest(*rows, fillvalue=""))


def _genes_in(cell: str) -> list[str]:
    """One gene, several with commas or semicolons, or one with a weight: Enrichr has "TP53,1.0"."""
    if "," not in cell and ";" not in cell:
        return [] if cell in NO_GENE else [cell]
    parts = [part.strip() for part in re.split("[,;]", cell) if part.strip()]
    return parts[:1] if len(parts) == 2 and re.fullmatch(NUMBER, parts[1]) else parts


def _gene_test(members: Sequence[str]) -> Callable[[Sequence[str]], bool]:
    """Whether most of some cells are spelt like these members of sets, and so hold genes."""

    def spelling(name: str) -> tuple[bool, ...]:
        marks = (bool(re.search(pattern, name)) for pattern in ("[_:]", r"[\s/]"))
        return name.isupper(), name.islower(), name.isdecimal(), *marks

    genes = (gene for cell in members for gene in _genes_in(cell))
    counts = Counter(spelling(gene) for gene in genes if not re.search(r"[\s/]", gene))
    usual = {each for each, count in counts.items() if 10 * count >= counts.total()}

    def are_genes(some: Sequence[str]) -> bool:
        firsts = (genes[0] for genes in map(_genes_in, some) if genes)
        return 2 * sum(spelling(gene) in usual for gene in firsts) > len(some)

    return are_genes


def _are_columns(rows: Rows, are_genes: Callable[[Sequence[str]], bool]) -> bool:
    """Whether genes hang without a gap below names, or below descriptions."""
    if len(rows) < 3 or max(map(len, rows[2:])) > len(rows[0]):
        return False
    columns = _turned(rows)
    has_gap = any(any(dropwhile(bool, column[2:])) for column in columns)
    first = list(filter(None, columns[0][2:]))
    if has_gap or len(set(first)) < 0.9 * len(first):
        return False
    filled = [column for column in columns if column[1]]
    is_headed = not are_genes(rows[0][2:] or rows[0]) or _are_described(filled, are_genes)
    return len(first) < len(rows) - 2 or (are_genes(first) and is_headed)


def _could_be_columns(rows: Rows, are_genes: Callable[[Sequence[str]], bool]) -> bool:
    """Whether sets that are named after genes, and not described, would look alike if turned."""
    lengths, names = [sum(map(bool, row)) for row in rows], [row[0] for row in rows]
    if len(rows) < 3 or lengths != sorted(lengths, reverse=True):
        return False
    has_lists = any(len(_genes_in(cell)) > 1 for cell in rows[1])
    are_names_genes = are_genes(names) and len(set(names)) >= 0.9 * len(names)
    return are_names_genes and not has_lists and not _are_described(rows, are_genes)


def _are_described(rows: Rows, are_genes: Callable[[Sequence[str]], bool]) -> bool:
    """A description that is spelt like a gene repeats the set's name or size, or a placeholder."""
    seconds = ["".join(row[1:2]) for row in rows]
    repeats = sum(
        second in (row[0], row[0].partition("_")[0], str(sum(map(bool, row[2:]))))
        for second, row in zip(seconds, rows, strict=True)
    )
    is_placeholder = len(rows) > 1 and len(set(seconds)) == 1
    return is_placeholder or 2 * repeats > len(rows) or not are_genes(seconds)
