"""Test whether a correlation rises or falls with a third gene.

The third gene's effect on the mean and the spread of the two is removed first, so that one which
only adds to them changes nothing. A sample's influence on their correlation r is then
psi = x y - r (x^2 + y^2) / 2. With w for the centred rank of the third gene, the score is
sum(w psi) / sqrt(sum(w^2 psi^2)), which is normal by chance whatever the tails.
"""

from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import Floats, Integers, Mask, row_batches
from entronet.core.dataset import Dataset
from entronet.core.ranks import ranks_of, standardised
from entronet.prepare.draws import draws

MOST_KNOTS, SAMPLES_A_KNOT = 6, 15


@dataclass(frozen=True)
class Modulator:
    """One gene, over the samples that have it."""

    samples: Integers
    trend: Floats  # the centred rank, of length 1
    knots: Floats  # [knot, sample]: soft bins, which add up to 1
    basis: Floats  # [term, sample]: orthonormal, for the shapes that its effect on a mean may have


def normal_scores(dataset: Dataset, rows: Integers) -> Floats:
    """Ties are broken at random, or a regression would sort them by the modulator in every gene."""
    from scipy.special import ndtri

    ranks = ranks_of(dataset.independent_values[rows])
    tied = np.flatnonzero((np.diff(np.sort(ranks, axis=1)) == 0).any(axis=1))
    columns = dataset.samples if dataset.pooled is None else list(map(str, range(ranks.shape[1])))
    drawn = draws([dataset.features[row] for row in rows[tied]], columns, "modulators")
    ranks[tied] = ranks_of(ranks[tied].astype(float) + drawn / 2)
    return np.asarray(ndtri((ranks + 1) / (np.sum(~np.isnan(ranks), 1, keepdims=True) + 1)), "f4")


def modulator_of(values: Floats) -> Modulator:
    from scipy.special import ndtri

    samples = np.flatnonzero(~np.isnan(values))
    ranks = ranks_of(values[None, samples])
    shares = (ranks[0].astype(float) + 1) / (len(samples) + 1)
    count = int(np.clip(len(samples) // SAMPLES_A_KNOT, 2, MOST_KNOTS))
    places = np.linspace(0, 1, count)
    knots = np.array([np.interp(shares, places, peak) for peak in np.eye(count)])
    shapes = np.vstack([knots, standardised(np.array([ndtri(shares), values[samples]]))])
    _, sizes, axes = np.linalg.svd(shapes, full_matrices=False)
    basis = axes[sizes > 0.02]  # ties, or values that are about normal, make some shapes the same
    return Modulator(samples, standardised(ranks)[0], knots.astype("f4"), basis.astype("f4"))


def freed(scores: Floats, modulator: Modulator) -> Floats:
    """[gene, sample], with a mean of 0 and a spread of 1 at any level of the modulator."""
    result = np.ascontiguousarray(scores[:, modulator.samples])
    basis, knots = modulator.basis, modulator.knots
    for rows in row_batches(result):
        some = result[rows]
        known, filled = ~np.isnan(some), np.nan_to_num(some)
        slopes, gaps = filled @ basis.T, np.flatnonzero(~known.all(axis=1))
        normal = (known[gaps, None] * basis) @ basis.T + 1e-3 * np.eye(len(basis))
        slopes[gaps] = np.linalg.solve(normal, slopes[gaps, :, None])[..., 0]
        some -= slopes @ basis
        spreads = np.nan_to_num(abs(some)) @ knots.T / (known @ knots.T).clip(1e-6)
        some /= (spreads @ knots).clip(1e-3)
        some[:] = np.where(known, standardised(some), np.nan)
    return result


class Powers:
    """Some genes' values to the powers 1 to 4, for sums over the samples that a pair shares."""

    def __init__(self, values: Floats) -> None:
        known: Mask = ~np.isnan(values)
        self.known = None if known.all() else known.astype(np.float32)
        first = np.nan_to_num(values)
        square = first * first
        self.of = {1: first, 2: square, 3: square * first, 4: square * square}


def trend_scores(ys: Powers, xs: Powers, sources: int, trend: Floats) -> Floats:
    """[y, x]: the score's size, for the first `sources` of `xs`."""

    def total(weights: Floats, of_y: int, of_x: int) -> Floats:
        y = ys.of[of_y] if of_y else ys.known
        x = xs.of[of_x] if of_x else xs.known
        weighted = weights[None] if y is None else y * weights
        return weighted.sum(axis=1, keepdims=True) if x is None else weighted @ x[:sources].T

    def both(weights: Floats, one: int, other: int) -> Floats:
        return total(weights, one, other) + total(weights, other, one)

    ones, squares = np.ones_like(trend), trend * trend
    r = (2 * total(ones, 1, 1) / (both(ones, 2, 0) + np.float32(1e-9))).clip(-0.99, 0.99)
    rise = total(trend, 1, 1) - r / 2 * both(trend, 2, 0)
    middle, outer = total(squares, 2, 2), both(squares, 4, 0)
    variance = middle - r * both(squares, 3, 1) + r * r / 4 * (outer + 2 * middle)
    # Copies leave nothing but rounding.
    is_known = (abs(r) < 0.99) & (variance > 1e-6 * outer)
    square = np.where(is_known, rise * rise / variance.clip(1e-30), 0)
    # A sum over its own spread has lighter tails than the normal. Under shuffled modulators, of 20
    # to 400 samples, this widens them to just short of it.
    return np.asarray(np.sqrt(square + square * (square - 6).clip(0) * (1.3 / len(trend))))


def thirds(ys: Floats, xs: Floats, modulator: Modulator) -> tuple[Floats, Floats, Floats]:
    """Each row's correlation where the modulator is lowest and highest, and its chance error."""
    lowest, highest = np.quantile(modulator.trend, [1 / 3, 2 / 3])
    is_low, is_high = modulator.trend <= lowest, modulator.trend >= highest
    if lowest == highest:  # most samples share one value, which goes to the side where it lies
        is_low = modulator.trend <= lowest if is_low.sum() < is_high.sum() else ~is_high
        is_high = ~is_low
    is_shared = ~np.isnan(xs + ys)

    def link(samples: Mask) -> Floats:
        x, y = (standardised(np.where(is_shared, each, np.nan)[:, samples]) for each in (xs, ys))
        return np.asarray(np.sum(x * y, axis=1))

    fewest = np.minimum(is_shared[:, is_low].sum(axis=1), is_shared[:, is_high].sum(axis=1))
    return link(is_low), link(is_high), 1 / np.sqrt(fewest.clip(1))
