"""From rows to genes, and from a list of names to regulators."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from entronet.core.dataset import CONTROL, Dataset
from entronet.core.errors import InputError, a_few, counted
from entronet.prepare.variance import excess_variance

DATE = re.compile(r"\d{1,2}-(Sep|Mar|Dec|Oct|Feb|Nov|Apr)(-\d+)?|\d{4}-\d\d-\d\d.*")


def collapse_to_genes(dataset: Dataset) -> Dataset:
    """Give each gene the one of its rows that has the highest mean."""
    if dataset.symbols is None and dataset.about.get("platform"):
        dataset = dataset.after("Kept the rows' own identifiers, as there is no annotation.")
    symbols = dataset.symbols or [[name] if name else [] for name in dataset.features]
    rows = zip(dataset.features, symbols, strict=True)
    control = np.array([name.startswith("AFFX-") or CONTROL in some for name, some in rows])
    sizes = np.where(control, -1, [len(some) for some in symbols])
    dataset = replace(dataset, features=["".join(some[:1]) for some in symbols], symbols=None)
    if (sizes != 1).any():
        dataset = dataset.keeping(
            np.flatnonzero(sizes == 1),
            f"Dropped {counted(np.sum(sizes == 0), 'row')} with no gene, {np.sum(sizes > 1):,} "
            f"with several and {counted(control.sum(), 'control')}.",
        )
    if dates := sorted(set(filter(DATE.fullmatch, dataset.features))):
        dataset = dataset.warned(
            f"A spreadsheet seems to have made dates of genes: {a_few(dates)}."
        )
    if surplus := len(dataset.features) - len(set(dataset.features)):
        lowest_first = np.lexsort((np.nanvar(dataset.values, 1), np.nanmean(dataset.values, 1)))
        best = {dataset.features[row]: row for row in lowest_first}
        dataset = dataset.keeping(
            np.sort(list(best.values())),
            f"Kept each gene's row with the highest mean, and dropped {counted(surplus, 'other')}.",
        )
    return dataset


def _match(dataset: Dataset, names: list[str], what: str) -> tuple[list[str], str]:
    """The genes that are named, in another letter case where only one fits, and what to record."""
    spellings = Counter(gene.casefold() for gene in dataset.features)
    folded = {gene.casefold(): gene for gene in dataset.features if spellings[gene.casefold()] == 1}
    genes = set(dataset.features)
    matches = {name: name if name in genes else folded.get(name.casefold()) for name in names}
    found = sorted({gene for gene in matches.values() if gene})
    if not found:
        raise InputError(
            f"No {what} is among the genes. The list has {a_few(matches)}; "
            f"the matrix has {a_few(dataset.features)}."
        )
    action = f"Found {counted(len(found), what)} among the genes."
    if unknown := [name for name, gene in matches.items() if not gene]:
        action += f" {counted(len(unknown), 'name')} matched none: {a_few(unknown)}."
    return found, action


def match_regulators(dataset: Dataset) -> Dataset:
    if dataset.regulators is None:
        return dataset
    found, action = _match(dataset, dataset.regulators, "regulator")
    return dataset.after(action, regulators=found)


def keep_genes(dataset: Dataset, most_variable: int | None) -> Dataset:
    """Keep the listed genes, and of those the most variable. Regulators always stay."""
    regulators = dataset.regulators or []
    also = " and the regulators" if regulators else ""
    if dataset.wanted_genes is not None:
        found, action = _match(dataset, dataset.wanted_genes, "listed gene")
        rows = np.flatnonzero(np.isin(dataset.features, found + regulators))
        dataset = dataset.keeping(rows, f"{action} Kept those{also}.")
    if most_variable and most_variable < len(dataset.features):
        best = np.lexsort((np.array(dataset.features), -excess_variance(dataset.values)))
        kept = np.isin(dataset.features, regulators)
        kept[best[:most_variable]] = True
        action = f"Kept the {most_variable:,} genes that vary most for their level{also}."
        dataset = dataset.keeping(np.flatnonzero(kept), action)
    return dataset
