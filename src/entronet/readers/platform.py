"""A platform table: the genes that each probe measures."""

import re
from pathlib import Path

from entronet.errors import InputError, a_few
from entronet.readers.series import find_marker
from entronet.readers.text import cells, check_names, find_separator, read_lines

# By preference, in lower case and without spaces or punctuation.
SYMBOL_COLUMNS = ("genesymbol", "symbol", "ilmngene", "geneassignment", "genename", "gene")
NO_GENE = ("", "---", "NA")


def read_symbols(path: Path, features: list[str]) -> tuple[list[list[str]], str]:
    """The genes of each feature, and the name of the column that gave them."""
    lines = read_lines(path)
    begin = find_marker(lines, "!platform_table_begin")
    if begin is not None:
        end = find_marker(lines, "!platform_table_end")
        if end is None:
            raise InputError(
                f"{path} is incomplete: its table has no end marker. Download it again."
            )
        lines = lines[begin + 1 : end]
    lines = [line for line in lines if not line.text.startswith(("#", "!", "^"))]
    separator = find_separator(lines)
    rows = (cells(line.text, separator) for line in lines)
    for header in rows:
        names = [re.sub("[^a-z]", "", name.lower()) for name in header]
        if kind := next((name for name in SYMBOL_COLUMNS if name in names), None):
            break
    else:
        raise InputError(f"{path} has no table with a column such as 'Gene Symbol' or 'SYMBOL'.")

    column = names.index(kind)
    probe = names.index("id") if "id" in names else int(column == 0)
    genes: dict[str, list[str]] = {}
    for row in rows:
        name, cell = (row[at] if at < len(row) else "" for at in (probe, column))
        genes[name] = list(dict.fromkeys(genes.get(name, []) + _symbols(cell, kind)))
    known = sum(feature in genes for feature in features)
    if 2 * known < len(features):
        raise InputError(
            f"{path} knows {known:,} of the matrix's {len(features):,} rows, so it is for another "
            f"platform.\nIt has {a_few(genes)}; the matrix has {a_few(features)}."
        )
    symbols = [genes.get(feature, []) for feature in features]
    check_names([symbol for some in symbols for symbol in some], path)
    return symbols, header[column]


def _symbols(cell: str, kind: str) -> list[str]:
    records = cell.split("///")
    if kind == "geneassignment":  # accession // symbol // description
        records = [record.split("//")[1] for record in records if "//" in record]
    return [symbol for record in records if (symbol := record.strip()) not in NO_GENE]
