"""Choose samples, and split them into groups, by their characteristics."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np

from entronet.core.arrays import Integers, Mask, medians
from entronet.core.characteristics import labels_of
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few, counted


def characteristic(dataset: Dataset, key: str) -> list[str]:
    """Each sample's value."""
    known = dataset.sample_table
    if (key := key.strip().lower()) not in known:
        hint = "" if dataset.characteristics else " Give a sample sheet with --sheet."
        raise InputError(f"The samples have no {key!r}, only {', '.join(map(repr, known))}.{hint}")
    return known[key]


def _matching(dataset: Dataset, key: str, patterns: str) -> dict[str, Mask]:
    """The samples that fit each pattern, in any letter case. Only * is special."""
    values = [value.casefold() for value in characteristic(dataset, key)]
    several = [patterns] if patterns.strip().casefold() in values else patterns.split(",")
    found = {}
    for pattern in map(str.strip, several):
        glob = re.sub(r"([\[?])", r"[\1]", pattern.casefold())
        found[pattern] = np.array([fnmatchcase(value, glob) for value in values])
        if not found[pattern].any():
            given = a_few(dict.fromkeys(characteristic(dataset, key)))
            raise InputError(f"No sample's {key.strip()} is {pattern!r}. They have {given}.")
    return found


def select_samples(dataset: Dataset, conditions: Sequence[str]) -> Dataset:
    """Keep the samples that are listed, if there is a list, and that meet every condition."""
    if dataset.wanted_samples is not None:
        wanted = {name.casefold(): name for name in dataset.wanted_samples}
        names = [name.casefold() for name in dataset.samples]
        unknown = [wanted[name] for name in wanted.keys() - set(names)]
        if len(unknown) == len(wanted):
            raise InputError(
                f"No listed sample is in the matrix. The list has {a_few(wanted.values())}; "
                f"the matrix has {a_few(dataset.samples)}."
            )
        action = "Kept the listed samples."
        if unknown:
            action += f" {counted(len(unknown), 'name')} matched none: {a_few(sorted(unknown))}."
        dataset = dataset.of_samples(np.flatnonzero(np.isin(names, list(wanted))), action)
    every, kept = dataset, np.arange(len(dataset.samples))
    for condition in conditions:
        key, _, patterns = condition.partition("=")
        fits = np.any(list(_matching(every, key.removesuffix("!"), patterns).values()), axis=0)
        stays = np.flatnonzero(fits[kept] != key.endswith("!"))
        action = f"Kept the {counted(len(stays), 'sample')} with {condition}."
        dataset, kept = dataset.of_samples(stays, action), kept[stays]
    return dataset


def groups(dataset: Dataset, split_by: str) -> dict[str, Integers]:
    """The samples with each value of KEY, or that fit each pattern of KEY=PATTERN,PATTERN."""
    key, _, patterns = split_by.partition("=")
    if patterns:
        members = _matching(dataset, key, patterns)
        for at in np.flatnonzero(np.sum(list(members.values()), axis=0) > 1)[:1]:
            fitting = a_few(pattern for pattern in members if members[pattern][at])
            raise InputError(f"The sample {dataset.samples[at]} fits several groups: {fitting}.")
    else:
        values = np.array([label.casefold() for label in labels_of(characteristic(dataset, key))])
        members = {value: values == value for value in sorted(set(values.tolist()) - {""})}
    found: dict[str, Integers] = {}
    for label, mask in members.items():
        spelled = re.sub(r"-(?!\w)", "minus", label.replace("+", "plus"))
        name = re.sub(r"[^\w.-]+", "_", spelled).strip("_.")[:60] or "group"
        found[f"{name}_{len(found) + 1}" if name in found else name] = np.flatnonzero(mask)
    return found


def flag_outliers(dataset: Dataset) -> Dataset:
    """Warn of samples that lie far from the typical one, against how far the others lie."""
    values = dataset.values[:: len(dataset.values) // 5000 + 1]
    if len(values) < 50:
        return dataset
    squares = (values - medians(values)[:, None]) ** 2
    distance = np.sqrt(np.nansum(squares, axis=0) / np.maximum(np.isfinite(squares).sum(axis=0), 1))
    usual = np.median(distance)
    far = distance > max(1.5 * usual, usual + 5 * 1.48 * np.median(abs(distance - usual)))
    if not far.any():
        return dataset
    names = [dataset.samples[at] for at in np.argsort(-distance)[: far.sum()]]
    return replace(dataset, outliers=names).warned(
        f"{counted(len(names), 'sample')} far from the others, and kept: {', '.join(names[:20])}. "
        f"To leave one out, add --select 'sample!={names[0]}'."
    )
