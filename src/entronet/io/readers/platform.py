"""An annotation: the genes that each probe, transcript or identifier stands for."""

import re
from dataclasses import replace
from pathlib import Path

from entronet.core.dataset import CONTROL, TRANSCRIPTS, Dataset
from entronet.core.errors import InputError, a_few
from entronet.genes.organisms import known_share
from entronet.genes.symbols import by_symbol
from entronet.genes.tables import ORGANISMS
from entronet.io.readers.annotation_table import GENE_HEADINGS, Table, lookup_key, read_annotation
from entronet.io.readers.columns import SYMBOL_HEADING, TRANSCRIPT_HEADING, are_names, plain
from entronet.io.readers.text import MISSING, check_names

NO_GENE = (*MISSING, "---", "-")
IN_TITLE = re.compile(r"\(([^()\s]+)\), (?:transcript variant|[\w -]*RNA)")
"""Of RefSeq's, such as "Homo sapiens tumor protein p53 (TP53), mRNA"."""
PLACEHOLDER = re.compile(r"(OTT|ENS)[A-Z]*[GT]\d{5,}|LOC\d+|[A-Z]+\d*-?\w*\d\.\d+")
"""Identifiers, and the names of clones, such as RP11-34P13.7."""
LOOKED_AT = 1000


def annotate(
    dataset: Dataset, text: str, path: Path, *, required: bool, must_fit: bool = False
) -> Dataset:
    """Give each feature its genes.

    A table that names none is an error if it was `required`. One for another platform is an error
    if it `must_fit`, unlike the table inside a SOFT file, which the user cannot take out.
    """
    features = list(map(lookup_key, dataset.features))
    table = read_annotation(text, path, set(features))
    probes = _probe_column(table, set(features))
    column = _gene_column(table, probes)
    if column is None:
        if required:
            raise InputError(
                f"{path} has no table with a column such as 'Gene Symbol' or 'SYMBOL' filled in."
            )
        return dataset.after("Found no table of the platform's genes. --annotation gives one.")
    exact: dict[str, list[str]] = {}
    heading = plain(table.headings[column])
    rows = zip(table.columns[probes], table.columns[column], _controls(table), strict=True)
    for probe, cell, is_control in rows:
        found = [CONTROL] if is_control else _symbols(cell, heading)
        exact[probe] = list(dict.fromkeys(exact.get(probe, []) + found))
    loose = {lookup_key(probe): genes for probe, genes in exact.items()}
    known = sum(feature in loose for feature in features)
    if 2 * known < len(features):
        share = f"knows {known:,} of the matrix's {len(features):,} rows"
        if not must_fit:
            return dataset.after(f"Set the file's own platform table aside, as it {share}.")
        raise InputError(
            f"{path} {share}, so it is for another platform.\n"
            f"It has {a_few(exact)}; the matrix has {a_few(dataset.features)}."
        )
    pairs = zip(dataset.features, features, strict=True)
    symbols = [exact.get(name, loose.get(key, [])) for name, key in pairs]
    check_names([symbol for some in symbols for symbol in some], path)
    if TRANSCRIPT_HEADING.fullmatch(plain(table.headings[probes])):
        dataset = replace(dataset, about=dataset.about | TRANSCRIPTS)
    return dataset.after(f"Took genes from the column {table.headings[column]!r}.", symbols=symbols)


def _probe_column(table: Table, features: set[str]) -> int:
    """The one that has most of the matrix's rows. Of equals, `ID` or the first without symbols."""

    def fit(at: int) -> tuple[int, bool, bool]:
        heading, column = plain(table.headings[at]), table.columns[at]
        some = column[:: len(column) // (20 * LOOKED_AT) + 1]
        found = len(features.intersection(map(lookup_key, some)))
        return found, heading == "id", not SYMBOL_HEADING.fullmatch(heading)

    headings = list(map(plain, table.headings))
    if "id" in headings:
        at = headings.index("id")
        if 2 * len(features.intersection(map(lookup_key, table.columns[at]))) >= len(features):
            return at
    return max(range(len(headings)), key=fit, default=0)


def _gene_column(table: Table, probes: int) -> int | None:
    """The first by `GENE_HEADINGS` that is not nearly empty, unless another's content is better."""
    headings = list(map(plain, table.headings))
    found, described = {}, []
    for at, column in enumerate(table.columns):
        some = column[:: len(column) // LOOKED_AT + 1]
        names = [genes[0] for cell in some if (genes := _symbols(cell, headings[at]))]
        if at != probes and names and are_names(names) and set(names) != {CONTROL}:
            found[at] = names
            if 4 * sum(bool(IN_TITLE.search(cell)) for cell in some) > len(some):
                described.append(at)
    ranks = {
        at: min(
            rank
            for rank, each in enumerate([*GENE_HEADINGS, ".*"])
            if re.fullmatch(each, headings[at])
        )
        for at in found
    }
    headed = sorted((at for at in found if ranks[at] < len(GENE_HEADINGS)), key=ranks.__getitem__)
    of_symbols = [at for at in headed if ranks[at] < GENE_HEADINGS.index("orf")]
    if of_symbols and 5 * len(found[of_symbols[0]]) > len(table.columns[0][:LOOKED_AT]):
        return of_symbols[0]
    known = {
        at: len(n) * max(known_share(n, each) for each in ORGANISMS) for at, n in found.items()
    }
    varied = [at for at, names in found.items() if 20 * len(set(names)) > len(names)]
    recognised = [at for at in varied if 2 * known[at] > len(found[at])]
    recognised.sort(key=lambda at: (-round(4 * known[at] / max(known.values())), ranks[at]))
    choices = of_symbols + described + recognised + headed
    most = max((len(found[at]) for at in choices), default=0)
    return next((at for at in choices if 5 * len(found[at]) > most), None)


def _controls(table: Table) -> list[bool]:
    kinds = ("controltype", "category", "spotid", "species", "ilmngene")
    blank = ("",) * len(table.columns[0])
    is_illumina = table.column("species") and table.column("ilmngene")
    return [
        control.lower() not in ("", "false", "0")  # Agilent
        or category.startswith(("control", "normgene"))  # Affymetrix Gene ST
        or spot.lower().lstrip("-") == "control"
        or species.lower() == "ilmn controls"
        or bool(is_illumina and not species and not gene)
        for control, category, spot, species, gene in zip(
            *(table.column(kind) or blank for kind in kinds), strict=True
        )
    ]


def _symbols(cell: str, heading: str) -> list[str]:
    records = cell.split("," if heading == "gblist" else "///")
    if heading == "geneassignment":
        records = _assigned(
            [[part.strip() for part in r.split("//")] for r in records if "//" in r]
        )
    elif " // " in cell:  # Clariom: accession // source // title // ...
        curated = " ".join(record for record in records if "// RefSeq //" in record)
        records = _one_name_a_gene(IN_TITLE.findall(curated)) or [cell.partition("//")[0]]
    else:
        records = IN_TITLE.findall(cell) or records
    return [symbol for record in records if (symbol := record.strip()) not in NO_GENE]


def _assigned(records: list[list[str]]) -> list[str]:
    """Of accession // symbol // description // band // Entrez. A gene has one Entrez number."""
    numbered = {r[4]: r[1] for r in reversed(records) if len(r) > 4 and r[4].isdecimal()}
    return _one_name_a_gene(list(reversed(numbered.values())) or [r[1] for r in records])


def _one_name_a_gene(names: list[str]) -> list[str]:
    """Affymetrix lists each source's name for a gene: its symbol, an old one, or a placeholder."""
    if len(set(names)) < 2:
        return names
    firsts: dict[str, str] = {}
    for name in names:
        if not PLACEHOLDER.fullmatch(name):
            current = (by_symbol(each)[name] for each in ORGANISMS if name in by_symbol(each))
            firsts.setdefault(next(current, name), name)
    return list(firsts.values()) or names
