"""Read which genes were changed in each sample."""

import re

from entronet.core.characteristics import labels_of
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few
from entronet.genes import match_names
from entronet.prepare.samples import characteristic

CONTROL = re.compile(
    r"(?i)0?|none|no|wt|wild.?type|controls?|ctrl|mock|untreated|parental|scrambled?|ntc?"
    r"|non.?targeting|empty.?vector"
)
SEPARATOR = re.compile(r"[,;]|(?<!/)\+(?!/)")
AFFIX = re.compile(
    r"^(si|sh|sg|\N{GREEK CAPITAL LETTER DELTA}|delta)(RNA)?[\s_-]*|\s*-/-$"
    r"|(?i:[\s_-]+(ko|kd|oe|null|knock.?(out|down)|overexpress(ed|ion)|s[ihg]rna))(?=\s*#|$)"
    r"|(?<=\w{3})(KO|KD|OE)(?=\s*#|$)|[\s_-]*#\s*\d+$"
)
"""How the change is told beside the gene, as in shTP53#1, TP53KO or TP53 knockout."""


def perturbations(
    dataset: Dataset, perturbed: str | None
) -> tuple[dict[str, list[int]], list[str]]:
    """The samples in which each gene was changed, and the names that are no gene's or control's."""
    if not perturbed:
        return {}, []
    cells = [
        [name for name in labels_of(SEPARATOR.split(cell)) if name]
        for cell in characteristic(dataset, perturbed)
    ]
    names = list(dict.fromkeys(name for cell in cells for name in cell))
    # WT, for one, is also an old symbol of a gene.
    genes = set(dataset.features)
    bare = {name: AFFIX.sub("", name) for name in names}
    names = [name for name in names if name in genes or not CONTROL.fullmatch(bare[name])]
    found = match_names([*names, *map(bare.__getitem__, names)], dataset)
    matched = {name: gene for name in names if (gene := found.get(name, found.get(bare[name])))}
    if names and not matched:
        raise InputError(
            f"{perturbed!r} should name the genes that were changed, but has {a_few(names)}. None "
            f"is among the genes that are measured well enough, such as {a_few(dataset.features)}."
        )
    samples: dict[str, list[int]] = {}
    for sample, cell in enumerate(cells):
        for gene in dict.fromkeys(matched[name] for name in cell if name in matched):
            samples.setdefault(gene, []).append(sample)
    return samples, [name for name in names if name not in matched]
