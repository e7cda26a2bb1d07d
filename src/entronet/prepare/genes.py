"""From rows to genes, and from a list of names to regulators."""

from collections import Counter
from dataclasses import replace

import numpy as np

from entronet.core.dataset import CONTROL, Dataset
from entronet.core.errors import InputError, a_few, counted
from entronet.genes.matching import match_names
from entronet.genes.symbols import DATE
from entronet.prepare.perturbations import perturbations
from entronet.prepare.variance import excess_variance

SERIAL_DAYS = range(36_000, 50_000)
"""The years 1998 to 2036, as a spreadsheet stores them."""


def collapse_to_genes(dataset: Dataset) -> Dataset:
    """Give each gene the one of its rows that has the highest mean."""
    if dataset.symbols is None and dataset.about.get("platform"):
        dataset = dataset.after("Kept the rows' own identifiers, as there is no annotation.")
    symbols = dataset.symbols or [[name] if name else [] for name in dataset.features]
    rows = zip(dataset.features, symbols, strict=True)
    control = np.array([name.startswith("AFFX-") or CONTROL in some for name, some in rows])
    sizes = np.where(control, -1, [len(some) for some in symbols])
    given = [name for name, size in zip(dataset.features, sizes, strict=True) if size == 1]
    dataset = replace(dataset, features=["".join(some[:1]) for some in symbols], symbols=None)
    if (sizes != 1).any():
        dataset = dataset.keeping(
            np.flatnonzero(sizes == 1),
            f"Dropped {counted(np.sum(sizes == 0), 'row')} with no gene, {np.sum(sizes > 1):,} "
            f"with several and {counted(control.sum(), 'control')}.",
        )
    if shared := [gene for some in symbols if len(some) > 1 for gene in some]:
        reason = "Dropped the rows that stand for several genes, which they cannot tell apart."
        dataset = replace(dataset, dropped=dataset.dropped | {reason: shared})
    dataset = _with_dates_apart(dataset)
    best = {gene: row for row, gene in enumerate(dataset.features)}
    if surplus := len(dataset.features) - len(best):
        lowest_first = np.lexsort((np.nanvar(dataset.values, 1), np.nanmean(dataset.values, 1)))
        best = {dataset.features[row]: row for row in lowest_first}
        dataset = dataset.keeping(
            np.sort(list(best.values())),
            f"Kept each gene's row with the highest mean, and dropped {counted(surplus, 'other')}.",
        )
    names = (given[best[gene]] for gene in dataset.features)
    pairs = zip(dataset.features, (dataset.identifiers.get(n, n) for n in names), strict=True)
    return replace(dataset, identifiers={gene: name for gene, name in pairs if name != gene})


def _with_dates_apart(dataset: Dataset) -> Dataset:
    """MARC1 and MARCH1 both become 1-Mar. The second is then called '1-Mar (2)'."""
    dates = set(filter(DATE.fullmatch, dataset.features))
    numbers = [name for name in dataset.features if name.isdecimal()]
    if 2 * len(numbers) < len(dataset.features):
        dates |= {name for name in numbers if len(name) == 5 and int(name) in SERIAL_DAYS}
    if not dates:
        return dataset
    seen: Counter[str] = Counter()
    features = []
    for name in dataset.features:
        seen[name] += 1
        features.append(f"{name} ({seen[name]})" if name in dates and seen[name] > 1 else name)
    return replace(dataset, features=features).warned(
        f"A spreadsheet seems to have made dates of genes: {a_few(sorted(dates))}."
    )


def _match(dataset: Dataset, names: list[str], what: str) -> tuple[list[str], str]:
    """The genes that are named, and what to record."""
    matches = match_names(names, dataset)
    found = sorted(set(matches.values()))
    if not found:
        raise InputError(
            f"No {what} is among the genes. The list has {a_few(names)}; "
            f"the matrix has {a_few(dataset.features)}."
        )
    action = f"Found {counted(len(found), what)} among the genes."
    if unknown := [name for name in dict.fromkeys(names) if name not in matches]:
        action += f" {counted(len(unknown), 'name')} matched none: {a_few(unknown)}."
    return found, action


def match_regulators(dataset: Dataset) -> Dataset:
    if dataset.regulators is None:
        return dataset
    found, action = _match(dataset, dataset.regulators, "regulator")
    return dataset.after(action, regulators=found)


def keep_genes(dataset: Dataset, most_variable: int | None, perturbed: str | None) -> Dataset:
    """Keep the listed genes, and of those the most variable. Regulators always stay.

    Nor are the genes that the characteristic `perturbed` names dropped for varying little.
    """
    regulators = dataset.regulators or []
    also = " and the regulators" if regulators else ""
    if dataset.wanted_genes is not None:
        found, action = _match(dataset, dataset.wanted_genes, "listed gene")
        rows = np.flatnonzero(np.isin(dataset.features, found + regulators))
        dataset = dataset.keeping(rows, f"{action} Kept those{also}.")
    if most_variable and most_variable < len(dataset.features):
        best = np.lexsort((np.array(dataset.features), -excess_variance(dataset.values)))
        changed = list(perturbations(dataset, perturbed)[0])
        kept = np.isin(dataset.features, regulators + changed)
        also += " and the perturbed genes" if changed else ""
        kept[best[:most_variable]] = True
        action = f"Kept the {most_variable:,} genes that vary most for their level{also}."
        dataset = dataset.keeping(np.flatnonzero(kept), action)
    return dataset
