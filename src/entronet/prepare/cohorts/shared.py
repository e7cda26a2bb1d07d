"""Find the samples that two cohorts share, as when one series reuses another's controls."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from entronet.core.arrays import Floats, Mask
from entronet.core.dataset import Dataset
from entronet.core.errors import MIN_SAMPLES, a_few, counted
from entronet.core.ranks import standardised
from entronet.prepare.cohorts.scales import rows_in
from entronet.prepare.filters import drop_uninformative
from entronet.prepare.repeats import ENOUGH_GENES, FEWEST_GENES, MOST_GENES

APART = 0.5
"""A sample and its twin are at most this share as far apart as either is from any other sample.
Between unrelated tumours of two cohorts the share was 0.59 or more."""


def without_shared(cohorts: Mapping[str, Dataset]) -> tuple[dict[str, Dataset], list[str]]:
    """The cohorts without the samples that an earlier one has, and warnings that name those.

    A copy is left out. A twin, such as the same tissue on another platform, is only kept out of the
    networks' tests, as repeats within a cohort are.
    """
    kept: dict[str, Dataset] = {}
    notes = []
    for name, part in cohorts.items():
        is_copy = np.zeros(len(part.samples), bool)
        is_counted = np.zeros(part.independent_values.shape[1], bool)
        for earlier in kept:
            copies, twins, counted_twins = _compare(part, cohorts[earlier])
            is_copy, is_counted = is_copy | copies, is_counted | counted_twins
            for found, text in (
                (copies, f"are in {earlier} too, and count only there"),
                (twins & ~copies, f"repeat some of {earlier}, and count once in the networks"),
            ):
                if found.any():
                    names = a_few(np.array(part.samples)[found])
                    notes.append(f"Of {name}'s samples, {found.sum():,} {text}: {names}.")
        if np.sum(~is_copy) < MIN_SAMPLES:
            own = counted(np.sum(~is_copy), "sample")
            notes.append(f"Left out {name}, which has {own} of its own and needs {MIN_SAMPLES}.")
        else:
            kept[name] = _without(part, is_copy, is_counted)
    return kept, notes


def _without(part: Dataset, is_copy: Mask, is_counted: Mask) -> Dataset:
    if not (is_copy.any() or is_counted.any()):
        return part
    rest = drop_uninformative(part.of_samples(np.flatnonzero(~is_copy), ""))
    is_counted[:2] &= is_counted.sum() < len(is_counted) - 1  # ranks take two samples
    return replace(
        rest, pooled=part.independent_values[rows_in(part, rest.features)][:, ~is_counted]
    )


def _compare(part: Dataset, other: Dataset) -> tuple[Mask, Mask, Mask]:
    """A cohort's copies and twins of another's samples, and the twins among its pooled columns."""
    theirs = rows_in(other, part.features)
    rows = np.flatnonzero(theirs >= 0)
    rows = rows[np.argsort(-np.nanvar(part.values[rows], axis=1), kind="stable")[:MOST_GENES]]
    twins, distance = _twins(part.values[rows], other.values[theirs[rows]])
    # Two cohorts centre a gene differently, which parts copies by about 1/n + 1/m.
    is_close = distance <= 0.05 + 1.5 * (1 / len(part.samples) + 1 / len(other.samples))
    has_name = np.isin(part.samples, other.samples)
    is_accession = np.array([bool(re.fullmatch(r"GSM\d+", name)) for name in part.samples])
    copies = (twins & (is_close | has_name)) | (has_name & is_accession)
    if part.pooled is None:
        return copies, twins, copies | twins
    return copies, twins, _twins(part.pooled[rows], other.independent_values[theirs[rows]])[0]


def _twins(ours: Floats, theirs: Floats) -> tuple[Mask, Floats]:
    """Whether each of our samples is much nearer to one of theirs than to the next, and how near.

    Distance is one minus the correlation of standardised genes.
    """
    if len(ours) < FEWEST_GENES or theirs.shape[1] < 2:
        return np.zeros(ours.shape[1], bool), np.ones(ours.shape[1])
    first, second = (standardised(standardised(values).T) for values in (ours, theirs))
    batches = np.array_split(first, len(first) // 256 + 1)
    nearest = np.vstack([np.partition(1 - some @ second.T, 1)[:, :2] for some in batches])
    # With few genes samples can be close by chance, so only near copies count.
    apart = APART if len(ours) >= ENOUGH_GENES else APART / 5
    return nearest[:, 0] <= apart * nearest[:, 1], nearest[:, 0]
