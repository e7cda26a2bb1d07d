"""Samples that are not independent count once."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from entronet.core.arrays import Integers, means_by, row_batches
from entronet.core.characteristics import as_numbers, labels_of
from entronet.core.dataset import Dataset
from entronet.core.errors import MIN_SAMPLES, a_few, counted
from entronet.prepare.covariates import SAMPLES_A_TERM, is_covariate, terms_spent
from entronet.prepare.nuisance import rank_among_like
from entronet.prepare.repeats import Groups, find_groups
from entronet.prepare.samples import characteristic
from entronet.prepare.times import Course

PERSON = re.compile(r"(donor|patient|subject|individual|participant)[\s_.-]?(id|number|no|code)?")


def individuals(
    dataset: Dataset,
    unit: str | None,
    covariates: Sequence[str],
    courses: Sequence[Course],
    threads: int,
) -> tuple[Dataset, Integers]:
    """Each sample's individual, from 0: as `unit` declares, or else by repeats. Copies always join.

    A sample with no value for `unit` is an individual of its own.
    """
    individual = np.arange(len(dataset.samples))
    if unit and unit.strip().lower() == "sample":
        return dataset, individual
    repeats, clusters = find_groups(dataset.values, threads, only_copies=bool(unit))
    declared = _sharing(characteristic(dataset, unit)) if unit else []
    if unit and is_covariate(unit, covariates):
        declared = []  # what its samples share has been regressed out
    if unit and declared and len(declared) * SAMPLES_A_TERM <= sum(map(len, declared)):
        dataset = dataset.warned(
            f"The networks count each {unit!r} once, and so show links across individuals. For "
            f"links within them, add --covariates {shlex.quote(unit)}."
        )
    for group in declared:
        individual[group] = group[0]
    if courses:  # samples are alike from one time to the next, and that is dealt with later
        repeats, clusters = _simultaneous(repeats, courses, len(individual)), []
    if repeats := _still_apart(repeats, individual):
        dataset = dataset.warned(
            "Samples that repeat one another count once in the networks: "
            f"{_named(dataset, repeats)}. If they are independent, add --unit sample."
        )
    for group in repeats:
        individual[np.isin(individual, individual[group])] = individual[group[0]]
    if not unit:
        dataset = _suggest_unit(dataset, individual, clusters, covariates)
    return dataset, np.unique(individual, return_inverse=True)[1]


def _simultaneous(groups: Groups, courses: Sequence[Course], samples: int) -> Groups:
    """Those whose samples stand at one place in their courses, or in none."""
    step = np.full(samples, -1)
    for course in courses:
        for place, members in enumerate(course):
            step[members] = place
    return [group for group in groups if len(set(step[group]) - {-1}) < 2]


def join_replicates(
    dataset: Dataset,
    individual: Integers,
    courses: Sequence[Course],
    time: str | None,
    covariates: Sequence[str],
) -> tuple[Dataset, Integers]:
    """Samples of one course and time share all that the time does to the genes, and count once."""
    if not time:
        return dataset, individual
    points = [members for course in courses for members in course]
    followed = [course for course in courses if len(course) > 1]
    timed = sum(len(members) for course in followed for members in course)
    dataset = dataset.after(
        f"Found {counted(len(followed), 'time course')} in {time!r}, with {timed:,} of the "
        f"{len(individual):,} samples."
    )
    has_levels = as_numbers(labels_of(characteristic(dataset, time))) is None
    if is_covariate(time, covariates) and has_levels:
        return dataset, individual  # each time's mean has been regressed out
    if 0 < len(points) * SAMPLES_A_TERM <= sum(map(len, points)):
        advice = "add --covariates" if has_levels else "leave out --time and add --split-by"
        dataset = dataset.warned(
            f"The networks count each {time!r} once, and so show links over time. For links "
            f"among the samples of one time, {advice} {shlex.quote(time)}."
        )
    joined, sizes = individual.copy(), np.bincount(individual)
    for members in points:
        # A donor who was followed over time stays one individual, and joins no others.
        present, which, here = np.unique(
            individual[members], return_inverse=True, return_counts=True
        )
        own = members[(here == sizes[present])[which]]
        joined[own] = joined[own[:1]]
    return dataset, np.unique(joined, return_inverse=True)[1]


def _still_apart(groups: Groups, individual: Integers) -> Groups:
    """Those whose samples are not yet one individual."""
    return [group for group in groups if len(set(individual[group])) > 1]


def _sharing(values: Sequence[str]) -> Groups:
    """The samples that share each value, where several do."""
    labels = np.array(labels_of(values))
    levels, sizes = np.unique(labels[labels != ""], return_counts=True)
    return [np.flatnonzero(labels == level) for level in levels[sizes > 1]]


def _suggest_unit(
    dataset: Dataset, individual: Integers, clusters: Groups, covariates: Sequence[str]
) -> Dataset:
    """Large groups may be donors or may be the biology, so they are named and not joined."""
    removed = [name.strip().lower() for name in covariates]
    for name, values in dataset.characteristics.items():
        groups = _sharing(values) if PERSON.fullmatch(name) and name not in removed else []
        people = dict.fromkeys(filter(None, labels_of(values))) if groups else {}
        if len(people) > 1 and _still_apart(groups, individual):
            dataset = dataset.warned(
                f"The samples were counted as independent, but have only {len(people):,} values of "
                f"{name!r}: {a_few(people)}. Genes that differ between individuals can be linked "
                f"by chance. Add --unit {shlex.quote(name)} to count each once."
            )
            break
    if not _still_apart(clusters, individual):
        return dataset
    return dataset.warned(
        f"The samples fall into {len(clusters)} groups, and genes that differ between so few are "
        f"linked by chance: {_named(dataset, clusters)}. If the groups are individuals, name their "
        "characteristic with --unit. If they are batches or cell types, use --covariates."
    )


def _named(dataset: Dataset, groups: Groups) -> str:
    def members(group: Integers) -> str:
        names = [dataset.samples[at] for at in group]
        if len(names) > 4:
            return f"{', '.join(names[:3])} and {len(names) - 3} more"
        return ", ".join(names)

    more = f", and {counted(len(groups) - 12, 'more group')}" if groups[12:] else ""
    return ", ".join(f"({members(group)})" for group in groups[:12]) + more


def pool(
    dataset: Dataset, individual: Integers, unit: str | None, covariates: Sequence[str]
) -> Dataset:
    """Average each individual's samples for the networks, and note the freedom that is left."""
    sizes = np.bincount(individual)
    count, spent = len(sizes), terms_spent(dataset, covariates, individual)
    if count < MIN_SAMPLES or count - spent < MIN_SAMPLES - 2:
        left = " that the covariates leave" if count >= MIN_SAMPLES else ""
        return replace(dataset, freedom=0.0).warned(
            f"The networks are empty: the {len(individual)} samples amount to only "
            f"{count - round(spent) if left else count} independent ones{left}, and testing a link "
            f"takes {MIN_SAMPLES}. The ranking needs no test, and uses all samples."
        )
    dataset = replace(dataset, freedom=dataset.freedom * (1 - spent / (count - 1)))
    if count == len(individual):
        return dataset
    order, starts = np.argsort(individual, kind="stable"), sizes.cumsum() - sizes
    means = np.empty((len(dataset.values), count), np.float32)
    for rows in row_batches(dataset.values):
        means[rows] = means_by(individual, dataset.values[rows].astype(np.float64))
    names = [min(dataset.samples[at] for at in group) for group in np.split(order, starts[1:])]
    pooled = replace(dataset, values=means, samples=names)
    # A mean of more samples is less noisy and less often 0, in all genes alike. Repeats that were
    # found, and not declared, are too alike for that to matter.
    if unit and sizes.min() < sizes.max():
        pooled = rank_among_like(pooled, np.log(sizes), "the repeats", ~np.isnan(means))
    action = (
        f"Averaged the {len(individual):,} samples to {count:,} independent ones for the networks."
    )
    return dataset.after(action, pooled=pooled.values, freedom=pooled.freedom)
