"""Regress known covariates, such as batch, out of every gene."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.core.characteristics import as_numbers, labels_of
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few, counted
from entronet.prepare.clusters import find_clusters, sample_components
from entronet.prepare.draws import draws
from entronet.prepare.levels import differs_by_level, equalised
from entronet.prepare.samples import characteristic
from entronet.prepare.ties import tied_floor

SAMPLES_A_TERM = 5
"""With fewer, the residuals of independent genes are so alike that they are linked."""
CLUSTER = "cluster"
"""As a covariate, the clusters that the samples form, unless they have such a characteristic."""


def is_covariate(name: str, covariates: Sequence[str]) -> bool:
    """Whether a characteristic is among the covariates, in any letter case."""
    return name.strip().lower() in (each.strip().lower() for each in covariates)


def names_cluster(covariates: Sequence[str]) -> bool:
    return is_covariate(CLUSTER, covariates)


def regress(dataset: Dataset, covariates: Sequence[str]) -> Dataset:
    """Least squares for each gene, which keeps its mean. Values tied at its lowest stay so."""
    if names_cluster(covariates) and CLUSTER not in dataset.characteristics:
        covariates = [name for name in covariates if not names_cluster([name])]
        cluster = find_clusters(sample_components(regress(dataset, covariates).values)[0])
        described = dataset.characteristics | {CLUSTER: list(map(str, cluster))}
        dataset = replace(dataset, characteristics=described)
        if cluster.max() > 1:
            covariates = [*covariates, CLUSTER]
        else:
            dataset = dataset.warned("The samples form no clusters, so none were removed.")
    if not covariates:
        return dataset
    terms, kinds, groupings = zip(*(_terms(dataset, name) for name in covariates), strict=True)
    design, samples = np.hstack(terms), len(dataset.samples)
    if design.shape[1] * SAMPLES_A_TERM > samples:
        raise InputError(
            f"Regressing out {' and '.join(kinds)} takes {counted(design.shape[1], 'term')}, and "
            f"{samples} samples allow {samples // SAMPLES_A_TERM}. More would invent links."
        )
    design = np.column_stack([np.ones(samples), design - design.mean(axis=0)])
    step, parts = max(1, 2**22 // design.size), []
    changed = dict.fromkeys(covariates, 0)
    for first in range(0, len(dataset.values), step):
        genes, given = dataset.features[first : first + step], dataset.values[first : first + step]
        part = _residuals(given.astype(np.float64), design, draws(genes, dataset.samples, "ties"))
        for name, levels in zip(covariates, groupings, strict=True):
            if levels is not None:
                rows = np.flatnonzero(differs_by_level(part, levels))
                drawn = draws([genes[row] for row in rows], dataset.samples, name)
                part[rows] = equalised(part[rows], levels, drawn)
                changed[name] += len(rows)
        parts.append(part)
    action = f"Regressed out {' and '.join(kinds)}." + "".join(
        f" Equalised {counted(count, 'gene')} whose spread or zeros still followed {name}."
        for name, count in changed.items()
        if count
    )
    return dataset.after(action, values=np.concatenate(parts))


def design_of(dataset: Dataset, covariates: Sequence[str]) -> Floats:
    """[sample, term]: what `regress` removes, without the intercept."""
    nothing = np.empty((len(dataset.samples), 0))
    return np.hstack([nothing, *(_terms(dataset, name)[0] for name in covariates)])


def terms_spent(dataset: Dataset, covariates: Sequence[str], individual: Integers) -> float:
    """The degrees of freedom that `regress` takes from the means of the individuals."""
    if not covariates:
        return 0
    design = design_of(dataset, covariates)
    basis, sizes, _ = np.linalg.svd(design - design.mean(axis=0), full_matrices=False)
    sums = (np.bincount(individual, column) for column in basis.T[sizes > 1e-9])
    return float(sum(np.sum(each**2 / np.bincount(individual)) for each in sums))


def _terms(dataset: Dataset, name: str) -> tuple[Floats, str, Integers | None]:
    """A covariate's columns in the design, its description, and its levels unless a number."""
    values = characteristic(dataset, name)
    labels = labels_of(values)
    numbers = as_numbers(labels)
    unknown = np.flatnonzero(np.equal(labels, "") if numbers is None else np.isnan(numbers))
    if len(unknown):
        names = [dataset.samples[at] for at in unknown]
        words = dict.fromkeys(values[at] for at in unknown if labels[at])
        fault = f"is no number ({a_few(words)})" if words else "is unknown"
        raise InputError(
            f"{name!r} {fault} for {counted(len(names), 'sample')}: {a_few(names)}. Give the "
            f"values with --sheet, or leave samples out with --select 'sample!={names[0]}'."
        )
    if numbers is not None:
        return (numbers / numbers.std())[:, None], f"{name} (as a number)", None
    levels, codes = np.unique(labels, return_inverse=True)
    return np.eye(len(levels))[codes, 1:], f"{name} ({counted(len(levels), 'level')})", codes


def _residuals(values: Floats, design: Floats, drawn: Floats) -> Floats:
    floor = tied_floor(values)
    fitted = ~floor & ~np.isnan(values)
    spread = np.where(fitted, list(map(_spread_ties, values, drawn)), 0)
    weighted = fitted[:, None, :] * design.T
    normal = weighted @ design + 1e-6 * np.diag(np.r_[1e-6, np.ones(design.shape[1] - 1)])
    slopes = np.linalg.solve(normal, weighted @ spread[..., None])[:, 1:, 0]
    residuals = np.where(fitted, spread - slopes @ design[:, 1:].T, np.nan)
    below = np.fmin(np.fmin.reduce(values, axis=1), np.fmin.reduce(residuals, axis=1) - 1e-3)
    return np.where(floor, below[:, None], residuals).astype(np.float32)


def _spread_ties(gene: Floats, drawn: Floats) -> Floats:
    """Scatter equal values over the gaps round them.

    A regression would sort them by batch, however small its effect, and the same in every gene.
    """
    levels, places, sizes = np.unique(gene, return_inverse=True, return_counts=True)
    known = levels[~np.isnan(levels)]
    if len(known) < 2:
        return gene
    scattered = np.interp(
        places + drawn - 0.5,
        np.arange(-1, len(known) + 1),
        np.r_[2 * known[0] - known[1], known, 2 * known[-1] - known[-2]],
    )
    return np.where(sizes[places] > 1, scattered, gene)
