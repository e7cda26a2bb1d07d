"""An annotation's columns, from a platform file, a plain table or a GTF."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from entronet.genes.symbols import without_version
from entronet.io.readers.columns import SYMBOL_HEADING, plain
from entronet.io.readers.geo import find_table
from entronet.io.readers.text import cells, find_separator, lines_of

GENE_HEADINGS = (
    *("genesymbol", "symbol", "ilmngene", "geneassignment", SYMBOL_HEADING.pattern),
    *(
        "(ext)?gene|.*gene(name|symbol)",
        "identifier",
        "orf",
        "(entrez|ncbi|locuslink)(gene)?(id)?|geneid",
    ),
    *("(ensembl|genestable)(gene)?(id)?", "gblist", "gbacc", "refseq.*"),
)
"""By preference. Old platforms have only open reading frames or GenBank accessions."""


@dataclass(frozen=True)
class Table:
    headings: list[str]
    columns: list[tuple[str, ...]]

    def column(self, heading: str) -> tuple[str, ...] | None:
        names = list(map(plain, self.headings))
        return self.columns[names.index(heading)] if heading in names else None


def lookup_key(name: str) -> str:
    """A row's name in any letter case and version, and without what GENCODE's FASTA adds."""
    return without_version(name.partition("|")[0] if name.startswith("ENS") else name).casefold()


def read_annotation(text: str, path: Path, features: set[str]) -> Table:
    text = "\n" + text
    begin, end = find_table(text, "platform", path) or (0, len(text))
    every = lines_of(text[begin:end], path) if end > begin else []
    lines = [line for line in every if not line.text.startswith(("#", "!", "^"))]
    if lines and re.search(r'\t[-+.]\t[012.]\t.*gene_id "', lines[0].text):
        return _of_gtf(text)
    separator = find_separator(lines)
    rows = [cells(line.text, separator) for line in lines]
    names_genes = re.compile("|".join(GENE_HEADINGS)).fullmatch
    headers = (
        at for at, r in enumerate(rows[:50]) if r[1:] and any(names_genes(plain(c)) for c in r)
    )
    at = next(headers, None)
    if at is None and rows and _is_bare(rows[0], features):
        rows.insert(0, ["name", "gene", "symbol"][: len(rows[0])])
    header, *body = rows[at or 0 :] or [[]]
    if body and len(body[0]) == len(header) + 1 and body[0][-1]:  # R's row names
        header = ["", *header]
    columns = [column[1:] for column in zip_longest(header, *body, fillvalue="")]
    return Table(header, columns[: len(header)])


def _is_bare(first: list[str], features: set[str]) -> bool:
    """Whether a table starts with a transcript and its gene, as tx2gene tables may."""
    return 1 < len(first) <= 3 and (
        lookup_key(first[0]) in features or bool(re.search(r"\d{4}", first[0]))
    )


def _of_gtf(text: str) -> Table:
    lines = re.findall(r"\t(?:gene|transcript)\t.*", text) or re.findall(r"\texon\t.*", text)
    rows = []
    for line in lines:
        found = dict(re.findall(r'(gene|gene_id|gene_name|transcript_id) "([^"]*)"', line))
        gene = found.get("gene_id", "")
        symbol = found.get("gene_name") or found.get("gene") or gene
        rows.append((gene, found.get("transcript_id", ""), symbol))
    columns = [tuple(row[at] for row in rows) for at in range(3)]
    return Table(["gene_id", "transcript_id", "gene_name"], columns)
