"""Whether each cohort shows the links that the others do, and in how many cohorts an edge holds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import Floats, Integers, Mask, row_batches
from entronet.core.dataset import Dataset

GENES, SAMPLES, LINKS, FEWEST_LINKS = 1500, 500, 1000, 10
CLEAR = 5.5
"""Fisher's z that one of a million independent pairs reaches once in 25 datasets."""
HOLDS = 1.96


@dataclass(frozen=True)
class Cohorts:
    """The columns of cohorts.tsv."""

    cohort: list[str]
    samples: Integers  # that count
    shared: Integers  # left out, as an earlier cohort has them
    genes: Integers
    agreement: Floats
    """The others' strongest links: their mean correlation here, over that in the others."""


def agreement(
    given: Mapping[str, Dataset], parts: Mapping[str, Dataset], scores: Floats, cohort: Integers
) -> Cohorts:
    """`parts` are the cohorts without their shared samples, and `scores` their joint matrix."""
    found = {name: _agreement(scores, cohort == at) for at, name in enumerate(parts)}
    samples = np.array([len(parts[name].samples) if name in parts else 0 for name in given])
    return Cohorts(
        list(given),
        samples,
        np.array([len(part.samples) for part in given.values()]) - samples,
        np.array([len(part.features) for part in given.values()]),
        np.array([found.get(name, np.nan) for name in given]).round(3),
    )


def _agreement(scores: Floats, is_own: Mask) -> float:
    """NaN if the others show too few clear links. A small cohort's noise does not bias it."""
    others = np.count_nonzero(~np.isnan(scores[:, ~is_own]), axis=1)
    rows = np.flatnonzero(~np.isnan(scores[:, is_own.argmax()]) & (others > 0))
    rows = np.random.default_rng(0).permutation(rows)
    some = scores[rows[np.argsort(-others[rows], kind="stable")[:GENES]]]
    columns = np.flatnonzero(~is_own)
    theirs = some[:, columns[:: len(columns) // SAMPLES + 1]]
    is_known, theirs = ~np.isnan(theirs), np.nan_to_num(theirs)
    shared = (is_known.astype(np.float32) @ is_known.T).clip(1)
    correlation = np.tril(theirs @ theirs.T / shared, -1)
    z = (np.arctanh(abs(correlation).clip(max=0.999)) * np.sqrt((shared - 3).clip(0))).ravel()
    clear = np.flatnonzero(z > CLEAR)
    if len(clear) < FEWEST_LINKS:
        return np.nan
    x, y = np.divmod(clear[np.argsort(-z[clear], kind="stable")[:LINKS]], len(some))
    own = (some[x][:, is_own] * some[y][:, is_own]).mean(axis=1)
    return float(own @ np.sign(correlation[x, y]) / abs(correlation[x, y]).sum())


def disagreements(cohorts: Cohorts) -> Iterator[str]:
    """Warn of each cohort whose agreement is under 0.5, or under 0.6 of the others' median."""
    for at, name in enumerate(cohorts.cohort):
        others = np.delete(cohorts.agreement, at)
        others = others[~np.isnan(others)]
        if cohorts.agreement[at] < max(0.5, 0.6 * np.median(others) if len(others) else 0):
            yield (
                f"{name} disagrees with the other cohorts: their strongest links have only "
                f"{max(cohorts.agreement[at], 0):.0%} of their strength in it. Check its tissue, "
                "its annotation and its quality, or leave it out."
            )


def cohorts_holding(
    scores: Floats, cohort: Integers, source: Integers, target: Integers
) -> tuple[Integers, Integers]:
    """For each edge, the cohorts that show it by themselves, and those that measured both genes.

    A link's shape is its four correlations between the scores of its genes and their squares, so a
    curved one counts too. A cohort shows it if its own four lean that way, at p = 0.025.
    """
    starts = np.flatnonzero(np.diff(cohort, prepend=-1))
    sizes = np.diff(starts, append=len(cohort))
    holding, measured = np.zeros((2, len(source)), np.int32)
    for edges in row_batches(np.broadcast_to(scores[:1], (len(source), len(cohort)))):
        xs, ys = (
            (z, (z**2 - 1) / np.sqrt(2)) for z in (scores[source[edges]], scores[target[edges]])
        )
        sums = np.array([np.add.reduceat(x * y, starts, axis=1) for x in xs for y in ys])
        shape = np.nansum(sums, axis=2, keepdims=True)
        shape /= np.linalg.norm(shape, axis=0).clip(1e-30)
        z = (sums * shape).sum(axis=0) / np.sqrt(sizes)
        holding[edges], measured[edges] = (z > HOLDS).sum(axis=1), (~np.isnan(z)).sum(axis=1)
    return holding, measured
