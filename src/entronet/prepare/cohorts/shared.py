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
Between unrelated tumours of two cohorts the share stays above 0.6."""


def without_shared(cohorts: Mapping[str, Dataset]) -> tuple[dict[str, Dataset], list[str]]:
    """The cohorts without the samples that an earlier one has, and warnings that name those."""
    kept: dict[str, Dataset] = {}
    notes = []
    for name, part in cohorts.items():
        is_shared = np.zeros(len(part.samples), bool)
        is_counted = np.zeros(part.independent_values.shape[1], bool)
        for earlier in kept:
            twins, counted_twins = _twins(part, cohorts[earlier])
            is_shared, is_counted = is_shared | twins, is_counted | counted_twins
            if twins.any():
                names = a_few(np.array(part.samples)[twins])
                notes.append(
                    f"{name} shares {counted(twins.sum(), 'sample')} with {earlier}, where they "
                    f"count: {names}."
                )
        if not is_shared.any():
            kept[name] = part
        elif np.sum(~is_shared) < MIN_SAMPLES or np.sum(~is_counted) < 2:
            own = counted(np.sum(~is_shared), "sample")
            notes.append(
                f"Left out {name}, which has {own} of its own. It would need {MIN_SAMPLES}."
            )
        else:
            kept[name] = _without(part, is_shared, is_counted)
    return kept, notes


def _without(part: Dataset, is_shared: Mask, is_counted: Mask) -> Dataset:
    rest = drop_uninformative(part.of_samples(np.flatnonzero(~is_shared), ""))
    if part.pooled is None:
        return rest
    return replace(rest, pooled=part.pooled[rows_in(part, rest.features)][:, ~is_counted])


def _twins(part: Dataset, other: Dataset) -> tuple[Mask, Mask]:
    """Which of a cohort's samples are in another, and which of its independent columns."""
    theirs = rows_in(other, part.features)
    rows = np.flatnonzero(theirs >= 0)
    rows = rows[np.argsort(-np.nanvar(part.values[rows], axis=1), kind="stable")[:MOST_GENES]]
    accessions = {name for name in other.samples if re.fullmatch(r"GSM\d+", name)}
    twins = np.isin(part.samples, list(accessions))
    if len(rows) < FEWEST_GENES:
        return twins, twins if part.pooled is None else np.zeros(part.pooled.shape[1], bool)
    # With few genes samples can be close by chance, so only near copies count.
    apart = APART if len(rows) >= ENOUGH_GENES else APART / 5
    twins |= _alike(part.values[rows], other.values[theirs[rows]], apart)
    if part.pooled is None:
        return twins, twins
    return twins, _alike(part.pooled[rows], other.independent_values[theirs[rows]], apart)


def _alike(ours: Floats, theirs: Floats, apart: float) -> Mask:
    """Our samples that are much nearer to one of theirs than to the next, by standardised genes."""
    first, second = (standardised(standardised(values).T) for values in (ours, theirs))
    found = []
    for start in range(0, len(first), 256):
        nearest = np.partition(1 - first[start : start + 256] @ second.T, 1, axis=1)
        found.append(nearest[:, 0] <= apart * nearest[:, 1])
    return np.concatenate(found)
