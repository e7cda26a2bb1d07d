"""Read counts: drop the genes that are hardly seen, and make all libraries equally deep."""

import numpy as np

from entronet.arrays import Floats, Integers, Mask
from entronet.dataset import Dataset
from entronet.errors import InputError, a_few, counted
from entronet.prepare.ties import mean_ranks

MIN_COUNT = 10
MIN_GENES_FOR_DEPTH = 50
"""With fewer, the genes' own variation would be taken for depth, and would link them."""


def normalize_counts(dataset: Dataset) -> Dataset:
    if np.nanmin(dataset.values) < 0:
        raise InputError("The values cannot be counts, as some are negative.")
    if (most := np.nanmax(dataset.values)) > 1e12:
        raise InputError(
            f"The values cannot be counts, as one is {most:.3g}. Mend it, or set normalize.method."
        )
    if not np.array_equal(rounded := np.rint(dataset.values), dataset.values, equal_nan=True):
        dataset = dataset.after("Rounded the counts to whole numbers.", values=rounded)
    if len(dataset.features) >= MIN_GENES_FOR_DEPTH:
        dataset = _drop_low_counts(dataset)
    if len(dataset.features) >= MIN_GENES_FOR_DEPTH:
        return _equalise(dataset)
    dataset = dataset.warned(
        f"Library depth cannot be estimated from fewer than {MIN_GENES_FOR_DEPTH} genes, and may "
        "link them. Give the whole table of counts, and name the genes with --genes."
    )
    return dataset.after("Took log2(count + 1).", values=np.log2(dataset.values + 1))


def _drop_low_counts(dataset: Dataset) -> Dataset:
    totals = np.nansum(dataset.values, axis=0)
    if not totals.all():
        empty = [dataset.samples[at] for at in np.flatnonzero(totals == 0)]
        action = f"Dropped {counted(len(empty), 'sample')} with no reads: {a_few(empty)}."
        dataset, totals = dataset.of_samples(np.flatnonzero(totals), action), totals[totals > 0]
    needed = max(3, len(totals) // 10)
    seen = np.sum(dataset.values >= MIN_COUNT * totals / np.median(totals), axis=1) >= needed
    action = (
        f"Dropped {counted(int(np.sum(~seen)), 'row')} with {MIN_COUNT} reads, at the median "
        f"depth, in fewer than {needed} samples."
    )
    return dataset.keeping(np.flatnonzero(seen), action)


def _equalise(dataset: Dataset) -> Dataset:
    """Thin each library to one depth by keeping each read with one chance.

    Scaling is not enough: noise follows depth, so genes are noisy in the same samples, and that is
    information. The draws have a seed of their own, as the matrix must not depend on `seed`.
    """
    missing = np.isnan(dataset.values)
    counts = np.where(missing, 0, dataset.values).astype(np.int64)
    complete = ~missing.any(axis=1)
    known = complete if complete.sum() >= MIN_GENES_FOR_DEPTH else np.ones(len(counts), bool)
    depths, gene_shares = (
        effective_depths(counts[known][:: known.sum() // 4000 + 1]),
        np.ones(len(counts)),
    )
    for _ in range(3):
        depths, gene_shares[known] = _refine(counts[known], depths)
    shares = _target(depths) / depths
    chances = gene_shares[:, None] * np.minimum(shares, 1)
    thinned = np.where(missing, np.nan, np.random.default_rng(0).binomial(counts, chances))
    # The few libraries below the target are scaled up, to whole numbers so that ties stay ties.
    scaled = np.rint(thinned * np.maximum(shares, 1)) / gene_shares[:, None]
    values = np.log2(scaled + 1, dtype=np.float32)
    action = (
        "Thinned the libraries to one depth, starting from TMM, which kept "
        f"{np.nansum(thinned) / counts.sum():.0%} of the reads, and took log2(count + 1)."
    )
    if np.median(shares) < 1 / 20:
        shallow = [
            dataset.samples[at] for at in np.argsort(depths) if depths[at] < np.median(depths) / 10
        ]
        dataset = dataset.warned(
            f"Most reads were given up to match the shallow libraries {a_few(shallow)}. "
            "Leave those out with --select 'sample!=NAME,NAME' to keep more."
        )
    return dataset.after(action, values=values)


def _refine(counts: Integers, depths: Floats) -> tuple[Floats, Floats]:
    """Better depths, and the share of its reads that each gene may keep.

    An error in a depth is shared by all genes, and links those that hardly vary. So TMM, which is
    noisy and biased at low counts, is only the start: here each gene weighs by its precision. A few
    genes may still be more precise than the depths are. They are thinned until they are not.
    """
    target = _target(depths)
    scaled = counts * (target / depths)
    means = np.maximum(scaled.mean(axis=1), 1e-9)
    from_thinning = np.mean(np.maximum(1 - target / depths, 0)) / means
    noise = np.maximum(scaled.var(axis=1) / means**2 + from_thinning, 0.1 / means)
    # Two genes at the cap have a correlation of about 0.5 / sqrt(n), which cannot be detected.
    precision = 1 / noise
    for _ in range(20):
        cap = max(0.5 / np.sqrt(len(depths)) * precision.sum(), 2 * np.median(precision))
        precision = np.minimum(precision, cap)
    weights = precision / means / precision.sum()
    refined = np.maximum(np.einsum("g,gs->s", weights, scaled), 1e-9) * depths
    return refined, 1 / (1 + means * np.maximum(1 / precision - noise - 1e-12, 0))


def _target(depths: Floats) -> float:
    """The lowest depth, but for one library or one in 100: so few cannot link genes."""
    return float(np.sort(depths)[max(1, len(depths) // 100)])


def effective_depths(counts: Integers) -> Floats:
    """Library sizes times their TMM factors, as in edgeR's calcNormFactors."""
    by_sample = np.ascontiguousarray(counts[counts.any(axis=1)].T, np.float64)
    totals = np.maximum(by_sample.sum(axis=1), 1)
    upper = np.quantile(by_sample, 0.75, axis=1) / totals
    chosen = (
        np.argmin(abs(upper - upper.mean()))
        if np.median(upper)
        else np.sqrt(by_sample).sum(axis=1).argmax()
    )
    reference, reference_total = by_sample[chosen], totals[chosen]
    logs = np.zeros(len(totals))
    for at, (sample, total) in enumerate(zip(by_sample, totals, strict=True)):
        both = (sample > 0) & (reference > 0)
        own, other = sample[both] / total, reference[both] / reference_total
        ratios = np.log2(own / other)
        kept = _central(ratios, 0.3) & _central(np.log2(own) + np.log2(other), 0.05)
        variances = ((1 - own) / sample[both] + (1 - other) / reference[both])[kept]
        if kept.any() and variances.all():
            logs[at] = np.average(ratios[kept], weights=1 / variances)
    return np.asarray(totals * 2 ** (logs - logs.mean()))


def _central(values: Floats, trimmed: float) -> Mask:
    order, ranks, cut = np.argsort(values), np.empty(len(values)), int(len(values) * trimmed)
    ranks[order] = mean_ranks(values[order])
    return (ranks >= cut) & (ranks <= len(values) - 1 - cut)
