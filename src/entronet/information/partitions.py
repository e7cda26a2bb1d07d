"""NSB over a partitioned alphabet, and the check that an estimate agrees with itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from entronet.core.arrays import Integers
from entronet.core.errors import InputError
from entronet.information.checks import as_counts, check, choose, nats_in
from entronet.information.counts import Estimate, estimate

SUBSAMPLES = 6
FEWEST_COINCIDENCES = 10
"""With fewer in a quarter of the data, estimates are too uncertain to disagree."""
MOST_TO_SUBSAMPLE = 10**9 - 1


@dataclass(frozen=True)
class Convergence:
    """How an estimate changes as the data and the partition grow."""

    by_data: pd.DataFrame
    """`observations`, `entropy` and `sd`, for 1/8, 1/4, 1/2 and all of the data."""
    by_partition: pd.DataFrame
    """`groups`, `entropy` and `sd`, as the groups are split off from the rest one by one."""
    agrees: bool
    """Whether a quarter and a half of the data, and one group fewer, give the same estimate.

    It is also False where there are too few coincidences to tell.
    """


def partitioned_nsb(
    groups: Sequence[ArrayLike], sizes: Sequence[float] | None = None, *, unit: str = "nats"
) -> Estimate:
    """The entropy between groups of cells, plus the mean of that within them, each by NSB.

    This lessens NSB's bias on long-tailed distributions, if the cells of a group are about equally
    likely. The groups must be fixed without a look at the counts. NSB is the estimator of
    Nemenman, Shafee and Bialek (2002).

    Parameters
    ----------
    groups
        The counts in each group. Groups with no observation count too.
    sizes
        The number of cells in each group, which may be `math.inf`. By default, those listed.
    unit
        `nats` or `bits`.
    """
    return _partitioned(*_groups(groups, sizes), nats_in(unit))


def convergence(
    groups: Sequence[ArrayLike],
    sizes: Sequence[float] | None = None,
    *,
    unit: str = "nats",
    seed: int = 0,
) -> Convergence:
    """Check `partitioned_nsb` against itself. For plain NSB, give one group: `[counts]`.

    An estimate that still drifts is biased. It agrees with a lesser one if they differ by at most
    that one's standard deviation. Lesser data are the mean of several random subsamples.

    Parameters
    ----------
    groups, sizes, unit
        As for `partitioned_nsb`.
    seed
        Decides which observations the subsamples hold.
    """
    counts, cells = _groups(groups, sizes)
    scale, rng = nats_in(unit), np.random.default_rng(seed)
    every, borders = np.concatenate(counts), np.cumsum([len(group) for group in counts])[:-1]
    n, whole = int(every.sum()), _partitioned(counts, cells, scale)
    if not 8 <= n <= MOST_TO_SUBSAMPLE:
        raise InputError(f"The check takes 8 to {MOST_TO_SUBSAMPLE:,} observations, not {n:,}.")

    def attempt(counts: list[Integers], cells: list[float]) -> tuple[Any, Any]:
        try:
            found = _partitioned(counts, cells, scale)
        except InputError:  # an unbounded group is left with no coincidence
            return np.nan, np.nan
        return found.entropy, found.sd

    by_data, coincidences = [], []
    for size in (n // 8, n // 4, n // 2):
        samples = rng.multivariate_hypergeometric(every, size, SUBSAMPLES)
        found = [attempt(np.split(sample, borders), cells) for sample in samples]
        coincidences.append(size - np.count_nonzero(samples) / SUBSAMPLES)
        by_data.append((size, *np.mean(found, axis=0)))
    by_data.append((n, whole.entropy, whole.sd))
    by_partition = [
        (
            at + 1,
            *attempt([*counts[:at], np.concatenate(counts[at:])], [*cells[:at], sum(cells[at:])]),
        )
        for at in range(len(counts))
    ]
    lesser = by_data[1:3] + by_partition[-2:-1]
    return Convergence(
        pd.DataFrame(by_data, columns=["observations", "entropy", "sd"]),
        pd.DataFrame(by_partition, columns=["groups", "entropy", "sd"]),
        bool(coincidences[1] >= FEWEST_COINCIDENCES)
        and all(abs(value - whole.entropy) <= sd for _, value, sd in lesser),
    )


def _groups(
    groups: Sequence[ArrayLike], sizes: Sequence[float] | None
) -> tuple[list[Integers], list[float]]:
    """The occupied cells and the size of each group."""
    if any(np.ndim(group) != 1 for group in groups):
        raise InputError(
            "Each group should be a list of counts. For a single group, give [counts]."
        )
    counts = [as_counts(group, 1) if np.size(group) else np.zeros(0, int) for group in groups]
    cells = [float(size) for size in (map(len, counts) if sizes is None else sizes)]
    if len(cells) != len(counts):
        raise InputError(f"There are {len(counts)} groups but {len(cells)} sizes.")
    check(as_counts(np.concatenate([np.zeros(0, int), *counts]), 1), 1, *choose("nsb", None))
    return [group[group > 0].astype(np.int64) for group in counts], cells


def _partitioned(counts: list[Integers], cells: list[float], scale: float) -> Estimate:
    totals = np.array([group.sum() for group in counts])
    within = []
    for at in np.flatnonzero(totals):
        try:
            found = estimate(counts[at][counts[at] > 0], "nsb", alphabet=cells[at])
        except InputError as error:
            raise InputError(f"Group {at + 1}: {error}") from None
        within.append((found.entropy, found.sd))
    entropies, deviations = np.array(within).T
    shares = totals[totals > 0] / totals.sum()
    surprise = entropies - np.log(shares)
    # To first order: the groups' own errors, and that of their shares.
    variance = (
        shares**2 @ deviations**2 + shares @ (surprise - shares @ surprise) ** 2 / totals.sum()
    )
    between = estimate(totals, "nsb").entropy
    return Estimate(float(between + shares @ entropies) / scale, float(np.sqrt(variance)) / scale)
