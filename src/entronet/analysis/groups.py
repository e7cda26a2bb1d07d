"""The two groups of a contrast, and the test of a difference between their means."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import Floats, Integers, Mask, means_by
from entronet.core.characteristics import NUMBER, labels_of
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, counted
from entronet.prepare.covariates import design_of
from entronet.prepare.samples import characteristic, groups

FEWEST_INDIVIDUALS, FEWEST_FOR_LINKS = 2, 8


@dataclass(frozen=True)
class Groups:
    """An observation is the mean of one individual's samples in one group."""

    names: list[str]
    samples: Integers  # those in either group
    observation: Integers  # of each of those
    is_first: Mask  # of each observation
    individual: Integers  # of each observation, from 0
    covariates: Floats  # [observation, term], with the intercept

    def observed(self, rows: Floats) -> Floats:
        """[row, observation], from [row, sample]."""
        return means_by(self.observation, rows[:, self.samples])

    @property
    def can_compare_links(self) -> bool:
        return bool(np.bincount(self.is_first).min() >= FEWEST_FOR_LINKS)

    @property
    def sizes(self) -> list[int]:
        """The samples in each group."""
        first = int(self.is_first[self.observation].sum())
        return [first, len(self.samples) - first]


def group_members(dataset: Dataset, contrast: str) -> dict[str, Integers]:
    """The samples of each group of KEY=FIRST,SECOND, or of KEY=FIRST and the rest that have KEY."""
    found, (key, _, patterns) = list(groups(dataset, contrast).values()), contrast.partition("=")
    if len(found) > 2:
        raise InputError(
            f"The contrast {contrast!r} has {len(found)} groups. Give two, or one to set against "
            "the rest. A pattern with * can join values."
        )
    if len(found) == 1:
        known = np.flatnonzero(np.array(labels_of(characteristic(dataset, key))) != "")
        found.append(np.setdiff1d(known, found[0]))
        names = [patterns.strip("* ") or patterns, "the rest"]
    else:
        names = [pattern.strip("* ") for pattern in patterns.split(",")]
    names = [f"{key.strip()} {name}" if NUMBER.fullmatch(name) else name for name in names]
    if len(names) != 2 or names[0] == names[1]:
        names = ["the first group", "the second group"]
    for name, samples in zip(names, found, strict=True):
        _check_size(contrast, name, len(samples), "sample")
    return dict(zip(names, found, strict=True))


def _check_size(contrast: str, name: str, size: int, noun: str) -> None:
    if size < FEWEST_INDIVIDUALS:
        raise InputError(
            f"In the contrast {contrast!r}, {name!r} has {counted(size, noun)}. "
            f"Each group needs {FEWEST_INDIVIDUALS}."
        )


def groups_of(dataset: Dataset, contrast: str, covariates: Sequence[str]) -> Groups:
    found = group_members(dataset, contrast)
    first, second = found.values()
    samples = np.r_[first, second]
    keys = np.c_[np.isin(samples, second), dataset.individuals[samples]]
    cells, observation = np.unique(keys, axis=0, return_inverse=True)
    is_first, individual = cells[:, 0] == 0, np.unique(cells[:, 1], return_inverse=True)[1]
    for name, size in zip(found, (is_first.sum(), (~is_first).sum()), strict=True):
        _check_size(contrast, name, size, "individual")
    terms = means_by(observation.ravel(), _design(dataset, covariates)[samples].T).T
    terms = np.c_[np.ones(len(cells)), terms]
    rank = np.linalg.matrix_rank(np.c_[terms, is_first])
    if rank == np.linalg.matrix_rank(terms) or rank == len(cells):
        removed = [*covariates] if dataset.cohort is None else ["cohort", *covariates]
        raise InputError(
            f"The contrast {contrast!r} cannot be told apart from what was removed from every "
            f"gene: {', '.join(removed)}."
        )
    return Groups(list(found), samples, observation.ravel(), is_first, individual, terms)


def _design(dataset: Dataset, covariates: Sequence[str]) -> Floats:
    """[sample, term]. Each joined cohort lost its own mean and effects of the covariates."""
    if dataset.cohort is None:
        return design_of(dataset, covariates)
    cohort, bare, blocks = (
        np.array(dataset.characteristics["cohort"]),
        dataset.keeping(np.arange(0), ""),
        [],
    )
    for name in np.unique(cohort):
        own = np.flatnonzero(cohort == name)
        terms = np.c_[np.ones(len(own)), design_of(bare.of_samples(own, ""), covariates)]
        blocks.append(np.zeros((len(cohort), terms.shape[1])))
        blocks[-1][own] = terms
    return np.hstack(blocks)


def differences(rows: Floats, groups: Groups) -> tuple[Floats, Floats]:
    """Each row's mean in the first group less that in the second, and its two-sided p-value.

    The difference is adjusted for the covariates. Its variance is summed over individuals (Bell and
    McCaffrey 2002), which gives Welch's test for separate groups and the paired test for pairs.
    """
    from scipy.special import stdtr

    observed = groups.observed(rows).astype(np.float64)
    design = np.c_[groups.covariates, groups.is_first]
    inverse = np.linalg.pinv(design)
    weights, leverage = inverse[-1], np.einsum("ij,ji->i", design, inverse)
    residuals, left = observed - observed @ inverse.T @ design.T, len(design) - leverage.sum()
    sizes = np.bincount(groups.individual)
    shares = residuals * weights / np.sqrt((1 - leverage).clip(1e-6))
    variance = np.sum((means_by(groups.individual, shares) * sizes) ** 2, axis=1)
    if sizes.max() == 1:
        # A small group that misses a skewed row's long tail would seem too steady.
        variance = np.maximum(variance, np.sum(residuals**2, axis=1) / left * (weights @ weights))
    parts = np.bincount(groups.individual, weights**2)
    freedom = np.clip(parts.sum() ** 2 / (parts @ parts) - 2 + (sizes.max() > 1), 1, left)
    difference = observed @ weights
    return difference, 2 * stdtr(freedom, -abs(difference) / np.sqrt(variance + 1e-12))
