"""A platform table: the genes that each probe measures."""

from dataclasses import replace
from pathlib import Path

from entronet.core.dataset import CONTROL, Dataset
from entronet.core.errors import InputError, a_few
from entronet.io.readers.columns import plain
from entronet.io.readers.geo import find_table
from entronet.io.readers.text import cells, check_names, find_separator, lines_of

# By preference. Old platforms have only open reading frames or GenBank accessions.
SYMBOL_COLUMNS = (
    *("genesymbol", "symbol", "ilmngene", "geneassignment", "genename", "gene", "identifier"),
    *("orf", "gblist", "gbacc"),
)
NO_GENE = ("", "---", "NA")


def annotate(
    dataset: Dataset, text: str, path: Path, *, required: bool, must_fit: bool = False
) -> Dataset:
    """Give each feature its genes.

    A table that names none is an error if it was `required`. One for another platform is an error
    if it `must_fit`, unlike the table inside a SOFT file, which the user cannot take out.
    """
    column, genes = _genes_by_probe(text, path)
    if all(some in ([], [CONTROL]) for some in genes.values()):
        if required:
            raise InputError(
                f"{path} has no table with a column such as 'Gene Symbol' or 'SYMBOL' filled in."
            )
        return dataset.after("Found no table of the platform's genes.")
    known = sum(feature in genes for feature in dataset.features)
    if 2 * known < len(dataset.features):
        share = f"knows {known:,} of the matrix's {len(dataset.features):,} rows"
        if not must_fit:
            return dataset.after(f"Set the file's own platform table aside, as it {share}.")
        raise InputError(
            f"{path} {share}, so it is for another platform.\n"
            f"It has {a_few(genes)}; the matrix has {a_few(dataset.features)}."
        )
    symbols = [genes.get(feature, []) for feature in dataset.features]
    check_names([symbol for some in symbols for symbol in some], path)
    return replace(dataset, symbols=symbols).after(f"Took genes from the column {column!r}.")


def _genes_by_probe(text: str, path: Path) -> tuple[str, dict[str, list[str]]]:
    """The heading of the genes' column, and its content. Both are empty if there is none."""
    text = "\n" + text
    begin, end = find_table(text, "platform", path) or (0, len(text))
    every = lines_of(text[begin:end], path) if end > begin else []
    lines = [line for line in every if not line.text.startswith(("#", "!", "^"))]
    separator = find_separator(lines)
    rows = (cells(line.text, separator) for line in lines)
    for header in rows:
        names = list(map(plain, header))
        if len(names) > 1 and (kinds := [name for name in SYMBOL_COLUMNS if name in names]):
            break
    else:
        return "", {}

    kind, column = kinds[0], names.index(kinds[0])
    probe = names.index("id") if "id" in names else int(column == 0)
    genes: dict[str, list[str]] = {}
    for row in rows:
        row += [""] * (len(names) - len(row))
        named = dict(zip(names, row, strict=False))
        found = [CONTROL] if _is_control(named) else _symbols(row[column], kind)
        genes[row[probe]] = list(dict.fromkeys(genes.get(row[probe], []) + found))
    return header[column], genes


def _is_control(row: dict[str, str]) -> bool:
    return (
        row.get("controltype", "").lower() not in ("", "false", "0")  # Agilent
        or row.get("category", "").startswith(("control", "normgene"))  # Affymetrix Gene ST
        or row.get("spotid", "").lower().lstrip("-") == "control"
        or row.get("species", "").lower() == "ilmn controls"
    )


def _symbols(cell: str, kind: str) -> list[str]:
    records = cell.split("," if kind == "gblist" else "///")
    if kind == "geneassignment":  # accession // symbol // description
        records = [record.split("//")[1] for record in records if "//" in record]
    return [symbol for record in records if (symbol := record.strip()) not in NO_GENE]
