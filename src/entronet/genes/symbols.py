"""From identifiers and old symbols to current symbols."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from entronet.genes.tables import IDENTIFIER, key, numbers, texts

LINE = re.compile(rf"(?:(?:LOC|GENE:|GENEID:)?{IDENTIFIER.pattern}(?:_PAR_Y|_AT)?|.*)\n")
"""Any line. NCBI, GFF files, GENCODE and Brainarray put something round an identifier."""
ENSEMBL = r"ENS[A-Z]*[GT]\d{11}(?:\.\d+)?(?:_PAR_Y)?"
COMPOUND_PATTERNS = (
    r"(?P<id>ENS[A-Z]*T[^|]+)\|(?:[^|]*\|){4}(?P<symbol>[^|]+)\|.*",  # GENCODE's FASTA
    rf"(?P<id>{ENSEMBL})(?: *[|_:,;] *|[ -]+| \()(?P<symbol>[^|()\s]*)\)?(?:\|.*)?",
    rf"(?P<symbol>[^|\s]*?)(?: *[|:,;] *|[ _-]+| \()(?P<id>{ENSEMBL})\)?",
    r"(?P<symbol>[^|\s]*[^|\s\d][^|\s]*)(?:\|| \()(?P<id>\d+)\)?",  # TCGA's and DepMap's
    r"(?P<id>\d+|[^|\s]*\d{4}[^|\s]*)\|(?P<symbol>[^|\s]*)",
)
COMPOUNDS = tuple(map(re.compile, COMPOUND_PATTERNS))
"""Names that hold an identifier and a symbol."""
_MONTH = "(Sep|Sept|Mar|Mrz|Mär|Mars|Dec|Dez|Oct|Okt|Feb|Nov|Apr)"
DATE = re.compile(
    rf"(?i)\d{{1,2}}[-. ]+{_MONTH}\.?([- ]\d+)?|{_MONTH}[- ]\d\d"
    r"|\d{4}[-/]\d\d?[-/]\d\d?([ T].*)?|\d\d?[/.-]\d\d?[/.-]\d{2,4}( .*)?"
)
"""What spreadsheets make of symbols such as MARCH1 and SEPT2."""


def symbols_of_identifiers(names: Sequence[str], organism: str) -> list[str]:
    """The gene of each Entrez, Ensembl or RefSeq identifier, and "" for other names.

    A transcript of a gene that has no symbol gives the gene's Ensembl identifier.
    """
    prefixes = {prefix: at for at, prefix in enumerate(texts(organism, "prefixes"))}
    text = "\n".join([*(name.replace("\n", " ") for name in names), ""]).upper()
    wanted = np.array(
        [key(prefixes[p], n) if n and p in prefixes else -1 for p, n in LINE.findall(text)]
    )
    if not np.any(wanted >= 0):
        return [""] * len(names)
    keys, genes = numbers(organism, "keys"), [*texts(organism, "genes"), ""]
    at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    places = np.where(keys[at] == wanted, numbers(organism, "genes_of_keys")[at], -1)
    return [genes[place] for place in places.tolist()]


@cache
def by_symbol(organism: str) -> dict[str, str]:
    """The current symbol of each symbol, old or current."""
    genes = texts(organism, "genes")
    renamed = (genes[at] for at in numbers(organism, "genes_of_old_symbols").tolist())
    old = dict(zip(texts(organism, "old_symbols"), renamed, strict=True))
    return old | dict(zip(genes, genes, strict=True))


@cache
def all_symbols(organism: str) -> frozenset[str]:
    """Old and current. This loads sooner than `by_symbol`."""
    return frozenset(texts(organism, "genes") + texts(organism, "old_symbols"))


def current_symbols(names: Sequence[str], organism: str) -> list[str]:
    """The current symbol for each symbol or identifier, and "" for what is neither."""
    known = by_symbol(organism)
    others = [name for name in names if name not in known]
    found = dict(zip(others, symbols_of_identifiers(others, organism), strict=True))
    usual_case = str.upper if organism == "human" else str.capitalize
    return [known.get(name) or found[name] or known.get(usual_case(name), "") for name in names]


def without_version(name: str) -> str:
    """Of any organism's Ensembl or RefSeq identifier. Other names stay as they are."""
    found = re.fullmatch(r"(ENS[A-Z]*\d{11}|[NX][MR]_\d+)\.\d+(_\d+)?", name)
    return found[1] if found else name


def identifier_in(name: str) -> str:
    """The identifier of a name such as ENSG00000141510|TP53, and "" for other names."""
    return next((parts["id"] for each in COMPOUNDS if (parts := each.fullmatch(name))), "")
