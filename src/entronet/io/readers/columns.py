"""Tell a table's names from its values, and its samples from statistics and positions."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from entronet.genes.organisms import symbol_share

NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
NO_WORD = re.compile(r"[-+]?[\d.,'\s]+([eE][-+]?\d+)?|(?i:[-+]?inf)|#.*")
"""A number however it is written, or a spreadsheet's error."""
SYMBOL_HEADING = re.compile(
    r"(pr|hgnc|hugo|mgi|approved|official|external|associated|feature)?(gene)?(symbols?|shortname)"
    r"|(external|associated)?genenames?|featurename|externalgeneid|hgnc|hugo|ilmngene"
)
MAYBE_SYMBOL_HEADING = re.compile(r"genes?|names?|description|identifier")
TRANSCRIPT_HEADING = re.compile(
    r"(ensembl)?(tx|transcript|isoform)s?(stable)?(id|name)?(version)?|targetid|tname"
)
ID_HEADING = re.compile(
    r"(pr|ensemble?|entrez|ncbi|locuslink|refseq|unigene|hgnc|mgi|tax|tracking|arrayaddress)?"
    r"(gene|probe|probeset|feature|transcript|tx)?(stable)?(id|ids|accession|accessionnumber)"
    r"|ensembl|entrez(gene)?|locuslink|probe|probeset|genes?|idref"
)
ROW_NUMBER_HEADING = re.compile(r"|x|x1|v1|1|unnamed0|index|row|rows?(names?|number)|no|n|sno")
NOT_SAMPLES = re.compile(
    r"(gene|transcript|tx|exon|exonic|cds|effective|eff|union)*(length|len|width|size)(bp|kb)?"
    r"|(gene|tx|transcript|chr|chrom|chromosome|probe|cds)?(start|end|stop)(bp|pos|position)?"
    r"|(gene)?(chr|chrom|chromosome|strand)(name)?|seqnames?|pos|position|tss|(num|n)?exons|exoncount"
    r"|(percentage)?(gene)?gc(content|percent)?|gweight|gorder|copies|index|level0|unnamed0\d?"
    r"|basemean[ab]?|aveexpr|logcpm|lfcse|(test|wald|t)?stat(istic)?|[tz]?score|rank|dispersion"
    r"|total|sum|mean|average|median|min|max|sd|stdev|std|var|variance|iqr"
    r"|.*(pval|pvalue|qval|qvalue|padj|adjp|fdr|foldchange|logfc|log2fc)"
    r"|(pval|padj|fdr|logfc|log2f|foldchange|detectionp).*"
)
STATISTIC_WORD = re.compile(
    r"(?i)(?<![a-z])(mean|basemean|average|avg|median|stdev|ratio|fold|log2ratio)(?![a-z])"
)
SHORT_STATISTICS = {"t", "B", "F", "z", "p", "q", "P", "FC", "LR", "SE", "CV"}
"""As limma and edgeR write them. Samples can be called so too."""


def plain(name: str) -> str:
    """A column's name in lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def is_text(cells: Sequence[str]) -> bool:
    """Whether a column holds words. One with a few words among numbers is a faulty sample."""
    return sum(map(is_word, cells)) > 0.9 * len(cells)


def is_word(cell: str) -> bool:
    return not NO_WORD.fullmatch(cell)


def are_names(cells: Sequence[str]) -> bool:
    """Whether cells could name genes, as descriptions and sequences cannot."""
    is_prose = (re.search(r"\w[,;]? +[(\w]|^[ACGT]{20}", cell) for cell in cells)
    return 2 * sum(map(bool, is_prose)) < len(cells)


def not_samples(headings: Mapping[int, str]) -> set[int]:
    """The columns of numbers that are called like identifiers, positions or statistics."""
    known = (NOT_SAMPLES, ID_HEADING, SYMBOL_HEADING)
    found = {at for at, name in headings.items() if any(k.fullmatch(plain(name)) for k in known)}
    rest = {at: name for at, name in headings.items() if at not in found}
    summaries = {at for at, name in rest.items() if STATISTIC_WORD.search(name)}
    short = {at for at, name in rest.items() if name in SHORT_STATISTICS}
    has_like_samples = any(len(name) < 3 for at, name in rest.items() if at not in short)
    is_test = any(re.search("p.?val|fdr|log.?f", headings[at].lower()) for at in found)
    if (is_test or any(rest[at] in ("t", "FC") for at in short)) and not has_like_samples:
        found |= short
    return found | summaries if 2 * len(summaries) < len(rest) else found


def identifier_column(headings: Mapping[int, str], cells: Mapping[int, list[str]]) -> int:
    """The column that names the rows: the first, unless it numbers, places or describes them.

    `cells` has the first few of that column, and of the others that are no samples.
    """
    first, heading = cells[0], plain(headings[0])
    others = [at for at in cells if at and are_names(cells[at]) and _differ(cells[at])]
    ids = [at for at in others if _is_id_heading(plain(headings[at]))]
    words = [at for at in others if is_text(cells[at])]
    if ROW_NUMBER_HEADING.fullmatch(heading) and all(map(str.isdecimal, first)):
        is_run = all(int(b) - int(a) == 1 for a, b in pairwise(first)) and first[0] in ("0", "1")
        return [*ids, *(words if is_run or not heading else []), 0][0]
    is_kind = not _differ(first) and not _is_id_heading(heading)  # such as a biotype
    is_place = NOT_SAMPLES.fullmatch(heading) or is_kind
    is_prose = not are_names(first) or re.search("description|title", heading)
    is_value = not any(map(is_word, first)) and not _is_id_heading(heading)
    return [*ids, *words, 0][0] if is_place or is_prose or is_value else 0


def symbol_column(
    headings: Mapping[int, str], cells: Mapping[int, list[str]], identifiers: int
) -> int | None:
    """The column that has the genes of the rows' identifiers, if any."""
    own = plain(headings[identifiers])
    if SYMBOL_HEADING.fullmatch(own) and symbol_share(cells[identifiers]):
        return None
    named = {
        at: plain(headings[at])
        for at, some in cells.items()
        if at != identifiers and are_names(some) and any(map(is_word, some))
    }
    sure = [at for at, name in named.items() if SYMBOL_HEADING.fullmatch(name)]
    varied = [at for at in named if 5 * len(set(cells[at])) > len(cells[at]) > 1]
    likely = [at for at in varied if MAYBE_SYMBOL_HEADING.fullmatch(named[at])]
    likely += [at for at in varied if symbol_share(cells[at]) > 0.5]
    if TRANSCRIPT_HEADING.fullmatch(own):
        likely += [at for at, name in named.items() if "gene" in name and name.endswith("id")]
    if symbol_share(cells[identifiers]) > 0.5:
        return None
    return next(iter(sure + likely), None)


def _is_id_heading(heading: str) -> bool:
    known = (ID_HEADING, TRANSCRIPT_HEADING, SYMBOL_HEADING)
    return any(pattern.fullmatch(heading) for pattern in known)


def _differ(cells: Sequence[str]) -> bool:
    return 2 * len(set(cells)) > len(cells)
