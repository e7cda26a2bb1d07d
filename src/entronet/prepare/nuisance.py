"""Free genes of a technical property of the samples, such as their depth or background."""

from dataclasses import replace
from itertools import takewhile

import numpy as np

from entronet.arrays import Floats, Integers, Mask, row_batches
from entronet.dataset import Dataset
from entronet.discretize.ranks import standardised
from entronet.errors import counted
from entronet.prepare.draws import draws
from entronet.prepare.levels import SMALLEST_STRATUM, dependence, equalised, strata
from entronet.prepare.offsets import FEWEST_GENES, moves_all

NOTICED = 6
"""Samples times `dependence`, at a level of 5%. Genes below it are linked too faintly to notice."""


def rank_among_like(
    dataset: Dataset,
    nuisance: Floats,
    what: str,
    exposed: Mask,
    blur: Floats | None = None,
    most: float = np.inf,
    least_gap: float = 0,
) -> Dataset:
    """Rank the `exposed` values among the samples of like `nuisance`, in the genes that follow it.

    Scaling corrects a gene's mean but not its noise or its zeros, and genes that are noisy in the
    same samples share information. `blur` is the width of the interval that each value stands for.
    A `dependence` well above `most` is not technical, and is left alone.
    """
    levels, values, changed = strata(nuisance, least_gap), dataset.values.copy(), 0
    candidates = np.flatnonzero(exposed.sum(axis=1) >= SMALLEST_STRATUM)
    for batch in row_batches(values[: len(candidates)]):
        rows = candidates[batch]
        own = np.where(exposed[rows], values[rows], np.nan)
        known = exposed[rows].sum(axis=1)
        size = np.sqrt(known * dependence(own, nuisance))
        needy = (size > np.sqrt(NOTICED)) & (size < np.sqrt(known * most) + 3)
        rows, own, changed = rows[needy], own[needy], changed + int(needy.sum())
        widths = np.zeros_like(own) if blur is None else blur[rows]
        drawn = _draws_for_ties(dataset, rows, own, widths, what)
        new = equalised(own, levels, drawn, own + (drawn - 0.5) * widths)
        values[rows] = np.where(exposed[rows], new, values[rows])
    if not changed:
        return dataset
    spent = levels.max() / (len(levels) - 1) * changed / len(values)
    action = f"Ranked {counted(changed, 'gene')} that followed {what} among samples alike in it."
    return replace(dataset, freedom=dataset.freedom * (1 - spent)).after(action, values=values)


def _draws_for_ties(
    dataset: Dataset, rows: Integers, values: Floats, widths: Floats, purpose: str
) -> Floats:
    """Nothing is left to chance in a gene whose values are all sharp and different."""
    is_tied = (np.diff(np.sort(values, axis=1)) == 0).any(axis=1) | widths.any(axis=1)
    result = np.full(values.shape, 0.5, np.float32)
    result[is_tied] = draws([dataset.features[r] for r in rows[is_tied]], dataset.samples, purpose)
    return result


def remove_background(dataset: Dataset) -> Dataset:
    """If the faintest genes all rise and fall together, free them of that, and the brighter ones
    as far up as nine in ten go with them."""
    values, genes = dataset.values, len(dataset.values)
    if genes < 3 * FEWEST_GENES:
        return dataset
    rising = np.argsort(np.nanmean(values, axis=1), kind="stable")
    faintest, *others = np.array_split(rising, min(genes // FEWEST_GENES, 50))
    if not moves_all(values[faintest]):
        return dataset
    background = standardised(values[faintest]).sum(axis=0, dtype=np.float64)
    going = takewhile(
        lambda rows: np.mean(standardised(values[rows]) @ background > 0) >= 0.9, others
    )
    exposed = np.isin(np.arange(genes), np.concatenate([faintest, *going]))
    if exposed.mean() > 0.9:  # what moves all genes is no background
        return dataset
    return rank_among_like(
        dataset, background, "the background", exposed[:, None] & ~np.isnan(values)
    )
