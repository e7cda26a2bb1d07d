"""Reads, counted or already scaled: drop the genes that are hardly seen, and correct depth."""

import numpy as np

from entronet.core.arrays import Floats, Mask, means, variances
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few, counted
from entronet.prepare.filters import drop_empty_samples
from entronet.prepare.nuisance import rank_among_like
from entronet.prepare.offsets import FEWEST_GENES, ROUNDS, has_offsets, spared, weigh, with_noise
from entronet.prepare.ties import rounded_like

FEW_READS = 10
"""Below this, whether a value is 0, 1 or 3 says more of the depth than of the gene."""
LIKE_DEPTH = 0.3
"""Depths whose logarithms are closer are not told apart: noise differs by under a sixth."""
NOISE_SHARE = 0.2
"""From this share of its variance, counting noise shapes all of a gene's values."""


def normalize_counts(dataset: Dataset) -> Dataset:
    if np.nanmin(dataset.values) < 0:
        raise InputError("The values cannot be counts, as some are negative.")
    if (most := np.nanmax(dataset.values)) > 1e12:
        raise InputError(
            f"The values cannot be counts, as one is {most:.3g}. Mend it, or set normalize.method."
        )
    if len(dataset.features) >= FEWEST_GENES:
        dataset = _drop_empty_libraries(dataset)
        dataset = _drop_faint(dataset)
    if len(dataset.features) < FEWEST_GENES:
        dataset = dataset.warned(
            f"Library depth cannot be estimated from fewer than {FEWEST_GENES} genes, and may "
            "link them. Give the whole table of counts, and name the genes with --genes."
        )
        return dataset.after("Took log2(count + 1).", values=np.log2(dataset.values + 1))
    read = _one_read(dataset.values)
    scaled, sizes, lacking = _scaled(dataset.values)
    action = "Scaled the libraries to their median depth, and took log2(count + 1)."
    dataset = dataset.after(action, values=np.log2(scaled + 1, dtype=np.float32))
    return with_noise(_correct_depth(dataset, scaled, read / sizes, 1), lacking)


def normalize_scaled(dataset: Dataset, *, is_log: bool) -> Dataset:
    """CPM, TPM and their like, or their logarithms. A sample's lowest value stands for no read."""
    dataset = _drop_empty_libraries(dataset)
    dataset = _drop_rare(dataset, dataset.values > np.fmin.reduce(dataset.values, axis=0))
    given, prior = dataset.values, 1.0
    amounts = given
    if is_log:
        floors = 2 ** np.fmin.reduce(given, axis=0)
        amounts, prior = 2**given - floors, float(np.median(floors))
    scaled = amounts
    sizes: Floats = np.ones(len(dataset.samples))
    lacking: Floats = np.zeros(len(given))
    action = "Gave all genes without a read one value." if is_log else "Took log2(x + 1)."
    if has_offsets(logs := np.log2(amounts + prior)):
        scaled, sizes, lacking = _scaled(amounts)
        kept, words = spared(logs, np.log2(scaled + prior))
        scaled = np.where(kept, amounts, scaled)
        action = f"Scaled the samples to one level{words}." + ("" if is_log else f" {action}")
    if is_log:
        values = rounded_like(given, np.log2(scaled + prior))
    else:
        values = np.log2(rounded_like(given, scaled) + prior, dtype=np.float32)
    dataset = dataset.after(action, values=values)
    return with_noise(_correct_depth(dataset, scaled, _read_sizes(amounts) / sizes, prior), lacking)


def _drop_empty_libraries(dataset: Dataset) -> Dataset:
    is_empty = np.fmax.reduce(dataset.values, axis=0) == np.fmin.reduce(dataset.values, axis=0)
    if not is_empty.any():
        return dataset
    empty = [dataset.samples[at] for at in np.flatnonzero(is_empty)]
    action = f"Dropped {counted(len(empty), 'sample')} with no reads: {a_few(empty)}."
    return drop_empty_samples(dataset.of_samples(np.flatnonzero(~is_empty), action))


def _one_read(counts: Floats) -> float:
    """1, or the length of a read where its bases were counted."""
    some = counts[:: counts.size // 100_000 + 1]
    return float(max(1, np.gcd.reduce(np.rint(some[some > 0]).astype(np.int64), initial=0)))


def _drop_faint(dataset: Dataset) -> Dataset:
    """Bulk libraries give a gene that matters ten reads. In single cells one molecule is usual."""
    seen, totals = dataset.values > 0, np.nansum(dataset.values, axis=0)
    if 2 * np.sum(dataset.values > 3) < seen.sum():
        return _drop_rare(dataset, seen)
    needed = max(3, len(totals) // 10)
    enough = dataset.values >= FEW_READS * totals / np.median(totals)
    lack = f"with {FEW_READS} reads, at the median depth, in fewer than {needed} samples"
    return _keep(dataset, enough.sum(axis=1) >= needed, lack)


def _drop_rare(dataset: Dataset, seen: Mask) -> Dataset:
    samples = len(dataset.samples)
    needed = max(3, min(samples // 10, 10), samples // 100)
    return _keep(dataset, seen.sum(axis=1) >= needed, f"seen in fewer than {needed} samples")


def _keep(dataset: Dataset, kept: Mask, lack: str) -> Dataset:
    action = f"Dropped {counted(int(np.sum(~kept)), 'row')} {lack}."
    return dataset if kept.all() else dataset.keeping(np.flatnonzero(kept), action)


def _scaled(amounts: Floats) -> tuple[Floats, Floats, Floats]:
    """The amounts at the median library size, each library's size over that, and the variance that
    each gene's log2 lacks: see `weigh`."""
    amounts = amounts.astype(np.float32)
    known, relative = ~np.isnan(amounts), np.empty_like(amounts)
    sizes = np.sum(amounts, axis=0, dtype=np.float64, where=known).clip(1e-9)
    for _ in range(ROUNDS):
        np.divide(amounts, (sizes / np.median(sizes)).astype(np.float32), out=relative)
        relative /= means(relative).clip(1e-30)[:, None]
        weights, lacking = weigh(relative)
        relative[~known] = 0
        total, weight = (np.einsum("g,gs->s", weights, each) for each in (relative, known))
        sizes *= (total / weight.clip(1e-300)).clip(1e-3)
    sizes /= np.median(sizes)
    amounts /= sizes.astype(np.float32)
    return amounts, sizes, lacking / np.log(2) ** 2


def _read_sizes(amounts: Floats) -> Floats:
    """What one read is worth in each sample: about as much as its faintest genes that were seen.

    Where rounding makes that the same in all samples, the one that saw more genes is the deeper.
    """
    ordered = np.sort(np.where(amounts > 0, amounts, np.inf), axis=0)[: len(amounts) // 100 + 3]
    seen = np.sum(amounts > 0, axis=0).clip(1)
    logs = np.log(ordered, out=np.zeros(ordered.shape), where=np.isfinite(ordered))
    return np.asarray(np.exp(logs.sum(axis=0) / np.fmin(seen, len(ordered))) * seen**-0.01)


def _correct_depth(dataset: Dataset, scaled: Floats, read: Floats, prior: float) -> Dataset:
    """`read` is what one read adds to `scaled` in each sample, and values are log2(scaled + prior).

    Only faint values are touched, as depth may also follow the biology.
    """
    read = read.astype(np.float32)
    noise = means(scaled * read / (scaled + prior) ** 2) / np.log(2) ** 2
    is_noisy = noise > NOISE_SHARE * variances(dataset.values)
    limits = np.where(is_noisy, np.inf, FEW_READS * np.quantile(read, 0.97))
    is_coarse = (scaled > 0) & (scaled < (FEW_READS - 0.5) * read)
    blur = np.where(is_coarse, read / ((scaled + prior) * np.float32(np.log(2))), 0)
    # Depth shows most in whether a gene of 1.6 reads is seen, with an R² of 0.65 for each unit of
    # variance in its logarithm.
    depth = -np.log(read)
    most = 0.65 * float(depth.var()) + 0.05
    return rank_among_like(
        dataset,
        depth,
        "the depth",
        scaled < limits[:, None],
        blur=blur,
        most=most,
        least_gap=LIKE_DEPTH,
    )
