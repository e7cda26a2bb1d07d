"""Put all samples on one logarithmic scale."""

import numpy as np

from entronet.arrays import Floats
from entronet.dataset import Dataset
from entronet.errors import counted

# With few rows, one gene's rise shifts the ranks of the others, which links them all.
MIN_ROWS_FOR_QUANTILES = 1000


def normalize(dataset: Dataset, method: str) -> Dataset:
    """Take logarithms if they are needed, then equalise the samples' distributions."""
    if method == "none":
        return dataset.after("Left the values as given (normalize.method is none).")
    dataset = _logarithms(dataset)
    if method == "auto" and len(dataset.features) < MIN_ROWS_FOR_QUANTILES:
        return dataset.after(
            f"Skipped quantile normalisation, which can invent links among fewer than "
            f"{MIN_ROWS_FOR_QUANTILES:,} rows."
        )
    return dataset.after("Quantile-normalised the samples.", values=quantiles(dataset.values))


def _logarithms(dataset: Dataset) -> Dataset:
    """GEO2R's test for linear intensities, except that widely negative values are not such."""
    values = dataset.values
    present = values[~np.isnan(values)]
    low, high = present.min(), present.max()
    some_low, some_high = np.mean(present <= 0) >= 0.25, np.mean(present > 100) > 0.01
    if not (some_high or (high - low > 50 and not some_low)) or np.mean(present < 0) >= 0.25:
        return dataset.after(f"Took no logarithm: values run from {low:.3g} to {high:.3g}.")
    reason = f"as values up to {high:,.0f} are on a linear scale"
    if low > 0:
        return dataset.after(f"Took log2, {reason}.", values=np.log2(values))
    raised = f" {counted(int(np.sum(present < 0)), 'negative value')} became 0." if low < 0 else ""
    logarithms = np.log2(np.maximum(values, 0) + 1)
    return dataset.after(f"Took log2(x + 1), {reason}.{raised}", values=logarithms)


def quantiles(values: Floats) -> Floats:
    """Give each sample the mean distribution. Ties take their mean rank.

    Values tied at a gene's lowest stay tied. Otherwise each zero would become a label of its
    sample, shared by every gene that is zero there.
    """
    by_sample = np.ascontiguousarray(values.T)
    positions = np.linspace(0, 1, len(values))
    target = np.zeros(len(values))
    result = np.full(by_sample.shape, np.nan, np.float32)
    ranked = []
    for sample in by_sample:
        rows = np.flatnonzero(~np.isnan(sample))
        if len(rows):
            rows = rows[np.argsort(sample[rows])].astype(np.int32)
            target += np.interp(positions, np.linspace(0, 1, len(rows)), sample[rows])
        ranked.append(rows)
    target /= sum(len(rows) > 0 for rows in ranked)
    for sample, rows, normalised in zip(by_sample, ranked, result, strict=True):
        starts = np.flatnonzero(np.diff(sample[rows], prepend=np.nan) != 0)
        sizes = np.diff(starts, append=len(rows))
        mean_ranks = (starts + (sizes - 1) / 2) / max(len(rows) - 1, 1)
        normalised[rows] = np.repeat(np.interp(mean_ranks, positions, target), sizes)
    floor = by_sample == np.fmin.reduce(by_sample, axis=0)
    tied = floor & (floor.sum(axis=0) > 1)
    return np.ascontiguousarray(np.where(tied, np.fmin.reduce(result, axis=0), result).T)
