"""What an estimator is, and how information follows from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entronet.core.arrays import Floats, Tables
from entronet.information.estimators.profiles import Profiles, are_of_kernel, profile
from entronet.information.kernels.compile import reordering_kernel
from entronet.information.kernels.elementary import log
from entronet.information.kernels.mixture import margins_of, mixture_information, moments

Intensity = Callable[[NDArray[Any], NDArray[Any], float], Floats]
"""The weight of the uniform frequencies, from tables' totals, sums of squares, and size."""


@dataclass(frozen=True)
class Estimator:
    """Functions of profiles, which give one value for each."""

    entropy: Callable[[Profiles], Floats]
    details: Callable[[Profiles], dict[str, Floats]] = lambda _: {}
    intensity: Intensity | None = None  # only for those that estimate frequencies
    needs_whole_counts: bool = True

    def information(self, tables: NDArray[Any], *, joint: bool) -> Floats:
        """I(X;Y|Z) = H(X,Z) + H(Y,Z) - H(X,Y,Z) - H(Z), of `tables[batch, z, x, y, lane]`.

        The joint form estimates the frequencies of the whole table, and sums them for its margins.
        The separate form estimates each entropy from its own counts.
        """
        batches, strata, *_, lanes = tables.shape
        xz, yz = _margins(tables)
        parts = [(tables, -1), (xz, 1), (yz, 1)]
        if strata > 1:
            parts.append((xz.sum(2, dtype=tables.dtype), -1))
        result, weights = np.zeros(batches * lanes), None
        for counts, sign in parts:
            profiles = profile(counts.reshape(batches, -1, lanes), merge=not joint)
            if joint and self.intensity:
                if weights is None:
                    weights = self.intensity(profiles.totals, profiles.squares, profiles.size)
                result += sign * mixture_entropy(profiles, weights)
            else:
                result += sign * self.entropy(profiles)[profiles.of_table]
            if counts is tables:
                any_counts = profiles.totals[profiles.of_table] > 0
        result *= any_counts  # two genes may have no sample in common
        return (np.maximum(result, 0) if joint else result).reshape(batches, lanes)

    def __call__(self, tables: Tables) -> Floats:
        """The information of a kernel's tables in single precision, in the joint form if it can."""
        if self.intensity is None:
            return self.information(tables, joint=False).astype(np.float32)
        totals, squares = moments(tables)
        weights = self.intensity(totals.ravel(), squares.ravel(), float(tables.size // totals.size))
        return mixture_information(tables, totals, weights.reshape(totals.shape))


def _margins(tables: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """XZ and YZ. NumPy would take as long over those of a kernel's tables as the estimate does."""
    if are_of_kernel(tables):
        return margins_of(tables)
    return tables.sum(3, dtype=tables.dtype), tables.sum(2, dtype=tables.dtype)


def mixture(intensity: Intensity, *, needs_whole_counts: bool) -> Estimator:
    """The estimator with frequencies intensity / K + (1 - intensity) count / n."""

    def weights(profiles: Profiles) -> Floats:
        return intensity(profiles.totals, profiles.squares, profiles.size)

    return Estimator(
        lambda profiles: mixture_entropy(profiles, weights(profiles)),
        lambda profiles: {"intensity": weights(profiles)},
        intensity,
        needs_whole_counts,
    )


def mixture_entropy(p: Profiles, weights: Floats, supports: Floats | None = None) -> Floats:
    """The entropy of the observed frequencies, mixed with uniform ones over K or fewer cells."""
    supports = np.full(len(weights), p.size) if supports is None else supports
    return _mixture_entropy(p.counts, p.cells, p.starts, p.totals, p.occupied, weights, supports)


@reordering_kernel
def _mixture_entropy(
    counts: Floats,
    cells: Floats,
    starts: Any,
    totals: Floats,
    occupied: Floats,
    weights: Floats,
    supports: Floats,
) -> Floats:
    result, terms, flat = np.empty(len(totals)), np.empty(len(counts)), weights / supports
    for item in range(len(totals)):
        seen = (1 - weights[item]) / totals[item]
        for entry in range(np.uintp(starts[item]), np.uintp(starts[item + 1])):
            terms[entry] = flat[item] + seen * counts[entry]
    # Logarithms are taken in long loops of their own, where they fill vectors.
    for entry in range(len(terms)):
        terms[entry] *= cells[entry] * log(terms[entry])
    for item in range(len(totals)):
        result[item] = (supports[item] - occupied[item]) * flat[item] * log(flat[item])
    for item in range(len(totals)):
        total = result[item]
        for entry in range(np.uintp(starts[item]), np.uintp(starts[item + 1])):
            total += terms[entry]
        result[item] = max(0.0, -total)
    return result
