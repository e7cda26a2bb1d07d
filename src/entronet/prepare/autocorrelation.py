"""Make the points of time courses as good as independent, so that pairs can be tested.

Any two genes that drift seem linked. So each gene keeps only what its own past does not predict
(prewhitening: Box and Jenkins 1970), and what likeness is left between times costs degrees of
freedom (Bartlett 1935).
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from entronet.core.arrays import Floats, Integers, row_batches
from entronet.core.dataset import Dataset
from entronet.core.errors import MIN_SAMPLES, counted
from entronet.core.ranks import ranks_of, standardised
from entronet.prepare.offsets import FEWEST_GENES
from entronet.prepare.times import Course

ORDER = 3
"""The earlier times from which a value is predicted."""


def decorrelate(dataset: Dataset, courses: Sequence[Course], individual: Integers) -> Dataset:
    """Change the columns that the networks count, of which `individual` gives each sample's."""
    chains = _chains(courses, individual)
    if not chains:
        return dataset
    values = dataset.independent_values
    means, spreads = np.nanmean(values, 1, keepdims=True), np.nanstd(values, 1, keepdims=True)
    scores = (values - means) / spreads.clip(1e-30)
    is_timed = np.isin(np.arange(values.shape[1]), np.concatenate(chains))
    if min(is_timed.sum(), np.sum(~is_timed)) >= MIN_SAMPLES:
        # Otherwise genes are linked by varying more in the courses than in the other samples.
        for part in (is_timed, ~is_timed):
            own = (
                standardised(scores[:, part])
                * np.sqrt(np.sum(~np.isnan(scores[:, part]), 1))[:, None]
            )
            scores[:, part] = np.where(np.isnan(scores[:, part]), np.nan, own)
    new = _innovations(scores, chains)
    inflation = _inflation(new, chains)
    count = values.shape[1]
    return replace(dataset, freedom=dataset.freedom / inflation).after(
        f"For the networks, removed what each gene's past predicts in "
        f"{counted(len(chains), 'time course')}. The {count:,} independent samples then count as "
        f"{count / inflation:,.0f}.",
        pooled=(means + spreads * new).astype(np.float32),
    )


def _chains(courses: Sequence[Course], individual: Integers) -> list[Integers]:
    """Each course's columns in order. A column that several times share stands at the first."""
    chains, seen = [], set[int]()
    for course in courses:
        columns = dict.fromkeys(individual[np.concatenate(course)].tolist())
        chains.append(np.array([column for column in columns if column not in seen]))
        seen.update(columns)
    return [chain for chain in chains if len(chain) > 1]


def _apart(chains: Sequence[Integers], steps: int) -> tuple[Integers, Integers]:
    """The earlier and the later column of all pairs that lie so many steps apart."""
    earlier = np.concatenate([chain[:-steps] for chain in chains])
    return earlier, np.concatenate([chain[steps:] for chain in chains])


def _innovations(scores: Floats, chains: Sequence[Integers]) -> Floats:
    """The errors of an autoregression, at their variance before, by Burg's lattice filter."""
    forward, backward = np.nan_to_num(scores), np.nan_to_num(scores)
    earlier, later = _apart(chains, 1)
    for order in range(1, ORDER + 1):
        is_reached = np.isin(later, _apart(chains, order)[1])
        earlier, later = earlier[is_reached], later[is_reached]
        if not len(later):
            break
        now, past = forward[:, later], backward[:, earlier]
        reflection = _reflections(now, past)[:, None]
        forward[:, later] = (now - reflection * past) / np.sqrt(1 - reflection**2)
        backward[:, later] = (past - reflection * now) / np.sqrt(1 - reflection**2)
    forward[np.isnan(scores)] = np.nan
    if len(forward) >= FEWEST_GENES:  # after a long interval all genes are far from their past
        timed = np.concatenate(chains)
        sizes = np.sqrt(np.mean(np.nan_to_num(forward) ** 2, axis=0) + 1e-12)
        forward[:, timed] *= np.median(sizes) / sizes[timed]
    return forward


def _reflections(now: Floats, past: Floats) -> Floats:
    """Each gene's correlation of the two, drawn towards the mean as far as chance explains them."""
    own = 2 * np.sum(now * past, axis=1) / np.sum(now**2 + past**2, axis=1).clip(1e-30)
    own = np.arctanh(own.clip(-0.999, 0.999))
    real_share = max(0, 1 - 1 / (now.shape[1] * own.var() + 1e-12))
    return np.asarray(np.tanh(own.mean() + real_share * (own - own.mean())))


def _inflation(values: Floats, chains: Sequence[Integers]) -> float:
    """The variance of a chance correlation, over that among independent samples.

    That is 1 plus the squared correlations of a sample with all the others. They are averaged over
    the pairs of samples that lie as many steps apart, in one course or in two, which leaves out the
    likeness that comes from genes that are truly linked.
    """
    count = values.shape[1]
    sums = _by_steps_apart(standardised(ranks_of(values)), chains) * (count - 1) / len(values)
    pairs = _by_steps_apart(np.ones((1, count)), chains).round()
    # Centring alone gives any two samples a correlation of -1 / (count - 1).
    squares = (sums + pairs / count) ** 2 / pairs.clip(1)
    return float(1 + squares.ravel()[1:].sum() / count)  # the first is each sample with itself


def _by_steps_apart(rows: Floats, chains: Sequence[Integers]) -> Floats:
    """[in one course or in two, steps]: the sum of the products of all pairs of columns."""
    longest = max(map(len, chains))
    powers = np.zeros((2, longest + 1))
    for some in row_batches(rows):
        spectra = [np.fft.rfft(rows[some, chain].astype(float), 2 * longest) for chain in chains]
        within = sum(np.sum(abs(spectrum) ** 2, axis=0) for spectrum in spectra)
        powers += [within, np.sum(abs(np.sum(spectra, axis=0)) ** 2, axis=0) - within]
    sums = np.fft.irfft(powers)[:, :longest]
    sums[:, 1:] *= 2  # either column may be the earlier
    return sums
