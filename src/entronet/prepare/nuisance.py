"""Free genes of a technical property of the samples, such as their depth or background."""

from dataclasses import replace

import numpy as np

from entronet.core.arrays import Floats, Integers, Mask, means, row_batches
from entronet.core.dataset import Dataset
from entronet.core.errors import counted
from entronet.core.ranks import standardised
from entronet.prepare.draws import draws
from entronet.prepare.levels import SMALLEST_STRATUM, dependence, equalised, strata
from entronet.prepare.offsets import FEWEST_GENES, moves_all
from entronet.prepare.ties import keeping_floor

NOTICED = 6
"""Samples times `dependence`, at a level of 5%. Genes below it are linked too faintly to notice."""


def rank_among_like(
    dataset: Dataset,
    nuisance: Floats,
    what: str,
    exposed: Mask,
    *,
    blur: Floats | None = None,
    most: float = np.inf,
    least_gap: float = 0,
    detrend: bool = False,
) -> Dataset:
    """Rank the `exposed` values among the samples of like `nuisance`, in the genes that follow it.

    Scaling corrects a gene's mean but not its noise or its zeros, and genes that are noisy in the
    same samples share information.

    Parameters
    ----------
    blur
        The width of the interval that each value stands for.
    most
        A `dependence` well above this cannot be technical, and is left alone.
    least_gap
        Samples whose `nuisance` differs by less are alike.
    detrend
        For genes that follow it so closely that it still shows among like samples.
    """
    levels, values, changed = strata(nuisance, least_gap), dataset.values.copy(), 0
    candidates = np.flatnonzero(exposed.sum(axis=1) >= 2 * SMALLEST_STRATUM)
    for batch in row_batches(values[: len(candidates)]):
        rows = candidates[batch]
        own, known = np.where(exposed[rows], values[rows], np.nan), exposed[rows].sum(axis=1)
        size = np.sqrt(known * dependence(own, nuisance))
        needy = (size > np.sqrt(NOTICED)) & (size < np.sqrt(known * most) + 3)
        # Scaling sorts equal counts by depth, in a pattern that shows no trend.
        widths = np.zeros_like(own) if blur is None else blur[rows]
        needy |= np.sum(widths**2 / 12, axis=1) > np.sqrt(known) * np.nanvar(own, axis=1) / 4
        rows, own, widths = rows[needy], own[needy], widths[needy]
        drawn = _draws_for_ties(dataset, rows, own, widths, what)
        keys = (_detrended(own, nuisance) if detrend else own) + (drawn - 0.5) * widths
        values[rows] = np.where(exposed[rows], equalised(own, levels, drawn, keys), values[rows])
        changed += len(rows)
    if not changed:
        return dataset
    spent = levels.max() / (len(levels) - 1) * changed / len(values)
    action = f"Ranked {counted(changed, 'gene')} that followed {what} among samples alike in it."
    return replace(dataset, freedom=dataset.freedom * (1 - spent)).after(action, values=values)


def _detrended(values: Floats, nuisance: Floats) -> Floats:
    along = standardised(nuisance[None])
    centred = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))
    return keeping_floor(values, values - centred @ along.T * along)


def _draws_for_ties(
    dataset: Dataset, rows: Integers, values: Floats, widths: Floats, purpose: str
) -> Floats:
    """Nothing is left to chance in a gene whose values are all sharp and different."""
    is_tied = (np.diff(np.sort(values, axis=1)) == 0).any(axis=1) | widths.any(axis=1)
    result = np.full(values.shape, 0.5, np.float32)
    result[is_tied] = draws([dataset.features[r] for r in rows[is_tied]], dataset.samples, purpose)
    return result


def remove_background(dataset: Dataset) -> Dataset:
    """If the faintest genes all rise and fall together, free them of that, and any brighter ones
    among which nine in ten go the same way with them."""
    values, genes = dataset.values, len(dataset.values)
    levels = means(values)
    # A background is told from a programme by sparing genes that are several times as bright.
    if genes < 3 * FEWEST_GENES or np.ptp(np.quantile(levels, [0.02, 0.98])) < 2:
        return dataset
    rising = np.argsort(levels, kind="stable")
    tiers = np.array_split(rising, min(genes // FEWEST_GENES, 50))
    if not moves_all(values[tiers[0]]):
        return dataset
    scores, signs = standardised(values), np.zeros(genes)
    signs[tiers[0]] = 1
    for _ in range(2):  # the second round has the background from more genes
        leaning = scores @ ((signs > 0) @ scores) - (signs > 0) > 0
        for tier in tiers[1:]:
            signs[tier] = int(leaning[tier].mean() >= 0.9) - int(leaning[tier].mean() <= 0.1)
    if np.mean(signs > 0) > 0.9:  # what lifts all genes is no background
        return dataset
    is_exposed = signs != 0
    is_exposed[rising[: np.sum(signs > 0) * 3 // 2]] = True  # the next ones feel it in part
    exposed = is_exposed[:, None] & ~np.isnan(values)
    # Each gene weighs by how well it tells the background.
    fits = (scores @ standardised((signs @ scores)[None])[0]).clip(-0.95, 0.95)
    background = (fits / (1 - fits**2) * (signs != 0)) @ scores
    return rank_among_like(dataset, background, "the background", exposed, detrend=True)
