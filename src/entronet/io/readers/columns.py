"""Tell a table's samples from its other columns, and from its genes."""

import re
from collections.abc import Sequence

NOT_SAMPLES = re.compile(
    r"(gene|transcript|exon|effective|eff)?(length|len|width|size)(bp|kb)?|(gene|tx)?(start|end|stop)(bp|pos)?"
    r"|chr|chrom|chromosome|strand|position|gc(content|percent)?|basemean[ab]?|aveexpr|logcpm|lfcse|stat"
    r"|(entrez|ncbi)?(gene)?id|entrez(gene)?|gene|symbol|taxid|total|sum|mean|average"
    r"|.*(pval|pvalue|qval|qvalue|padj|adjp|fdr|foldchange|logfc|log2fc)|(pval|padj|fdr|logfc|log2f|detectionp).*"
)
IDENTIFIERS = re.compile(r"(?i).*(gene|probe|feature|symbol|name|entrez|id|ref).*|")
SAMPLE_NAME = re.compile(r"(?i)(GSM|[SED]RR)\d+.*|TCGA[-.].+|sample\W?_?\d+")
GENE_NAME = re.compile(
    r"(?i)ENS[A-Z]*[GT]\d{11}.*|.+_at|ILMN_\d+|ACTB|GAPDH|TP53|RPL\d\dA?|RPS\d\dA?"
)


def plain(name: str) -> str:
    """A column's name in lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def is_text(cells: Sequence[str]) -> bool:
    """Whether a column holds words. One with a few words among numbers is a faulty sample."""
    words = sum(
        not re.fullmatch(r"[-+]?[\d.,'\s]+([eE][-+]?\d+)?|(?i:[-+]?inf)|#.*", c) for c in cells
    )
    return words > 0.9 * len(cells)


def looks_transposed(rows: Sequence[str], columns: Sequence[str]) -> bool:
    """Whether the rows are named like samples, or the columns like genes, and not the reverse."""

    def share(pattern: re.Pattern[str], names: Sequence[str]) -> float:
        return sum(bool(pattern.fullmatch(name)) for name in names) / len(names)

    if share(SAMPLE_NAME, rows[:1000]) > 0.5 > share(SAMPLE_NAME, columns):
        return True
    return share(GENE_NAME, columns) * len(columns) >= 5 and not share(GENE_NAME, rows)
