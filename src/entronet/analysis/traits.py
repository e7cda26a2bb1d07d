"""What is known of the samples, as terms of a linear model, and how much each explains."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from entronet.analysis.titles import title_parts
from entronet.core.arrays import Floats, Integers, Mask, means_by
from entronet.core.characteristics import as_numbers, labels_of
from entronet.core.dataset import Dataset

MOST_LEVELS = 24
MOST_TOGETHER = 3
EXPLAINS = 0.5
"""The share of a pattern's variance from which traits are said to explain it."""
LEAST_GAIN = 0.1
"""Of the variance, what a trait must add to be named with others."""


@dataclass(frozen=True)
class Trait:
    design: Floats  # [sample, term]: a number, or a mark for each level. 0 where unknown.
    known: Mask
    labels: list[str]  # of each sample
    levels: list[str]  # none for a number
    is_numbering: bool = False  # a number in the titles


def traits_of(dataset: Dataset) -> dict[str, Trait]:
    """The characteristics that can explain something, and then what the titles add to them."""
    given = {name: trait_of(values) for name, values in dataset.characteristics.items()}
    traits = {name: trait for name, trait in given.items() if trait}
    what = "title" if "title" in given else "sample name"
    parts = title_parts(dataset.characteristics.get("title", dataset.samples), what)
    for name, values in parts.items():
        trait = trait_of(values)
        if trait and not any(_are_same(trait, other) for other in traits.values()):
            traits[name] = replace(trait, is_numbering=not trait.levels)
    return traits


def trait_of(values: Sequence[str]) -> Trait | None:
    """None unless most samples have the characteristic, and it is a number or forms groups."""
    labels = labels_of(values)
    if 2 * labels.count("") > len(labels):
        return None
    if (numbers := as_numbers(labels)) is not None:
        scaled = (numbers - np.nanmean(numbers)) / np.nanstd(numbers)
        return Trait(np.nan_to_num(scaled)[:, None], np.isfinite(numbers), labels, [])
    known, levels = np.array(labels) != "", sorted(set(labels) - {""})
    if not 2 <= len(levels) <= min(MOST_LEVELS, known.sum() / 2):
        return None
    return Trait((np.array(labels)[:, None] == levels).astype(float), known, labels, levels)


def _are_same(first: Trait, second: Trait) -> bool:
    both = np.hstack([first.design, second.design])
    is_alike = first.design.shape == second.design.shape
    return is_alike and np.linalg.matrix_rank(both) == first.design.shape[1]


def _fit(rows: Floats, design: Floats) -> tuple[Floats, Floats, int]:
    """Each row's variance, that of its residuals, and the terms beside the intercept."""
    design, given = np.c_[np.ones(len(design)), design], rows.T.astype(np.float64)
    slopes, _, rank, _ = np.linalg.lstsq(design, given)
    total = given.var(axis=0, ddof=1).clip(1e-300)
    if rank >= len(design):
        return total, total, 0
    return (
        total,
        np.sum((given - design @ slopes) ** 2, axis=0) / (len(design) - rank),
        int(rank) - 1,
    )


def explained(rows: Floats, trait: Trait) -> Floats:
    """Each row's adjusted R², among the samples that have the trait."""
    total, noise, _ = _fit(rows[:, trait.known], trait.design[trait.known])
    return np.clip(1 - noise / total, 0, 1)


def p_values(rows: Floats, trait: Trait, individual: Integers) -> Floats:
    """Of each row's F test. An individual's samples that are alike in the trait count once."""
    from scipy.special import fdtrc

    keys = np.c_[individual, trait.design][trait.known]
    cells, cell = np.unique(keys, axis=0, return_inverse=True)
    if len(cells) < 3:
        return np.ones(len(rows))
    total, noise, terms = _fit(means_by(cell.ravel(), rows[:, trait.known]), cells[:, 1:])
    if not terms:
        return np.ones(len(rows))
    freedom = len(cells) - terms - 1
    ratio = (total * (len(cells) - 1) - noise * freedom) / terms / noise.clip(1e-300)
    return np.asarray(fdtrc(terms, freedom, ratio.clip(0)))


def explained_jointly(rows: Floats, traits: Sequence[Trait]) -> float:
    """The adjusted R² of all rows by the sum of some traits, among the samples that have them."""
    known = np.all([trait.known for trait in traits], axis=0)
    design = np.hstack([trait.design for trait in traits])[known]
    if 2 * known.sum() < len(known) or (len(traits) > 1 and 2 * design.shape[1] > len(design)):
        return 0.0
    total, noise, _ = _fit(rows[:, known], design)
    return max(0.0, float(1 - noise.sum() / total.sum()))


@dataclass(frozen=True)
class Explanation:
    names: list[str]  # of traits
    share: float  # their adjusted R² together
    is_cause: bool  # whether they explain most, and are more than the order of the samples


def best_explanation(rows: Floats, traits: Mapping[str, Trait]) -> Explanation:
    """The few traits that together explain most. Numbers in titles are the last resort."""
    names, share = _forward(rows, {name: t for name, t in traits.items() if not t.is_numbering})
    if share >= EXPLAINS:
        return Explanation(names, share, is_cause=True)
    return Explanation(*_forward(rows, traits), is_cause=False)


def _forward(rows: Floats, traits: Mapping[str, Trait]) -> tuple[list[str], float]:
    """Traits taken one at a time while they add enough, and their adjusted R²."""
    chosen: list[str] = []
    share = 0.0
    # Among a few samples, the best of several traits explains much by chance.
    gain = max(LEAST_GAIN, 2 * np.log(1 + 10 * len(traits)) / rows.shape[1])
    while len(chosen) < min(MOST_TOGETHER, len(traits)):
        shares = {
            name: explained_jointly(rows, [traits[each] for each in (*chosen, name)])
            for name in traits
            if name not in chosen
        }
        best = max(shares, key=shares.__getitem__)
        if 1 - shares[best] > (1 - share) * (1 - gain) or shares[best] < share + LEAST_GAIN:
            break
        chosen, share = [*chosen, best], shares[best]
    return chosen, share
