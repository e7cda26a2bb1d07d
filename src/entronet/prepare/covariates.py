"""Regress known covariates, such as batch, out of every gene."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from entronet.arrays import Floats, Integers
from entronet.dataset import Dataset
from entronet.errors import InputError, a_few, counted
from entronet.prepare.levels import equalise_levels
from entronet.prepare.samples import characteristic
from entronet.prepare.ties import tied_floor

MOST_NUMBERED_LEVELS = 12
"""Batches are often called 1, 2, 3. With more values than this, whole numbers are a measurement."""
SAMPLES_A_TERM = 5
"""With fewer, the residuals of independent genes are so alike that they are linked."""


def regress(dataset: Dataset, covariates: Sequence[str]) -> Dataset:
    """Least squares for each gene, which keeps its mean. Values tied at its lowest stay so."""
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
    rng, step = np.random.default_rng(0), max(1, 2**22 // design.size)
    parts = [
        _residuals(dataset.values[first : first + step].astype(np.float64), design, rng)
        for first in range(0, len(dataset.values), step)
    ]
    action = f"Regressed out {' and '.join(kinds)}."
    for name, levels in zip(covariates, groupings, strict=True):
        if levels is not None and (n := sum(equalise_levels(p, levels, rng).sum() for p in parts)):
            action += (
                f" Equalised {counted(n, 'gene')} whose spread or zeros still followed {name}."
            )
    return dataset.after(action, values=np.concatenate(parts))


def _terms(dataset: Dataset, name: str) -> tuple[Floats, str, Integers | None]:
    """A covariate's columns in the design, its description, and its levels unless a number."""
    values = [value.casefold() for value in characteristic(dataset, name)]
    if unknown := [
        s for s, value in zip(dataset.samples, values, strict=True) if value in ("", "na")
    ]:
        raise InputError(
            f"{name!r} is unknown for {counted(len(unknown), 'sample')}: {a_few(unknown)}."
        )
    levels, codes = np.unique(values, return_inverse=True)
    with suppress(ValueError):
        numbers = np.array([value.replace(",", ".") for value in values], float)
        measured = len(levels) > MOST_NUMBERED_LEVELS or (len(levels) > 2 and (numbers % 1).any())
        if measured and np.isfinite(numbers).all():
            return (numbers / numbers.std())[:, None], f"{name} (as a number)", None
    return np.eye(len(levels))[codes, 1:], f"{name} ({counted(len(levels), 'level')})", codes


def _residuals(values: Floats, design: Floats, rng: np.random.Generator) -> Floats:
    floor = tied_floor(values)
    fitted = ~floor & ~np.isnan(values)
    spread = np.where(fitted, [_spread_ties(gene, rng) for gene in values], 0)
    weighted = fitted[:, None, :] * design.T
    normal = weighted @ design + 1e-6 * np.diag(np.r_[1e-6, np.ones(design.shape[1] - 1)])
    slopes = np.linalg.solve(normal, weighted @ spread[..., None])[:, 1:, 0]
    residuals = np.where(fitted, spread - slopes @ design[:, 1:].T, np.nan)
    below = np.fmin(np.fmin.reduce(values, axis=1), np.fmin.reduce(residuals, axis=1) - 1e-3)
    return np.where(floor, below[:, None], residuals).astype(np.float32)


def _spread_ties(gene: Floats, rng: np.random.Generator) -> Floats:
    """Scatter equal values over the gaps round them.

    A regression would sort them by batch, however small its effect, and the same in every gene.
    """
    levels, places, sizes = np.unique(gene, return_inverse=True, return_counts=True)
    known = levels[~np.isnan(levels)]
    if len(known) < 2:
        return gene
    scattered = np.interp(
        places + rng.uniform(-0.5, 0.5, len(gene)),
        np.arange(-1, len(known) + 1),
        np.r_[2 * known[0] - known[1], known, 2 * known[-1] - known[-2]],
    )
    return np.where(sizes[places] > 1, scattered, gene)
