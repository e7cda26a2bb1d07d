"""From rows to genes, and from a list of names to regulators."""

from collections import Counter
from dataclasses import replace

import numpy as np

from entronet.dataset import Dataset
from entronet.errors import InputError, a_few, counted


def collapse_to_genes(dataset: Dataset) -> Dataset:
    """Give each gene the one of its rows that has the highest mean."""
    if dataset.symbols is None:
        if dataset.about.get("platform"):
            dataset = dataset.after("Kept probe identifiers, as no annotation was given.")
        symbols = [[name] if name else [] for name in dataset.features]
    else:
        symbols = dataset.symbols
    sizes = np.array([len(some) for some in symbols])
    dataset = replace(dataset, features=["".join(some[:1]) for some in symbols], symbols=None)
    if (sizes != 1).any():
        dataset = dataset.keeping(
            np.flatnonzero(sizes == 1),
            f"Dropped {counted(np.sum(sizes == 0), 'row')} with no gene and "
            f"{np.sum(sizes > 1):,} with several.",
        )
    if surplus := len(dataset.features) - len(set(dataset.features)):
        lowest_first = np.argsort(-np.nanmean(dataset.values, axis=1), kind="stable")[::-1]
        best = {dataset.features[row]: row for row in lowest_first}
        dataset = dataset.keeping(
            np.sort(list(best.values())),
            f"Kept each gene's row with the highest mean, and dropped {counted(surplus, 'other')}.",
        )
    return dataset


def match_regulators(dataset: Dataset) -> Dataset:
    """Keep the regulators that are genes, in another letter case where only one gene fits."""
    if dataset.regulators is None:
        return dataset
    spellings = Counter(gene.casefold() for gene in dataset.features)
    folded = {gene.casefold(): gene for gene in dataset.features if spellings[gene.casefold()] == 1}
    genes = set(dataset.features)
    matches = {n: n if n in genes else folded.get(n.casefold()) for n in dataset.regulators}
    found = sorted({gene for gene in matches.values() if gene})
    if not found:
        raise InputError(
            f"No regulator is among the genes. The list has {a_few(matches)}; "
            f"the matrix has {a_few(dataset.features)}."
        )
    action = f"Found {counted(len(found), 'regulator')} among the genes."
    if unknown := [name for name, gene in matches.items() if not gene]:
        action += f" {counted(len(unknown), 'name')} matched none: {a_few(unknown)}."
    return dataset.after(action, regulators=found)
