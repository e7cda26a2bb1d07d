"""Put all samples on one logarithmic scale, in the way that suits the kind of values."""

import numpy as np

from entronet.core.arrays import Floats
from entronet.core.dataset import Dataset
from entronet.core.errors import counted
from entronet.prepare.kinds import has_floor, kind_of_values
from entronet.prepare.nuisance import rank_among_like, remove_background
from entronet.prepare.offsets import MANY_GENES, has_offsets, offsets_of, spared, with_noise
from entronet.prepare.quantiles import quantiles
from entronet.prepare.sequencing import normalize_counts, normalize_scaled
from entronet.prepare.ties import is_coarse, keeping_limits, limits, rounded_like


def normalize(dataset: Dataset, method: str) -> Dataset:
    """By the setting `normalize.method`. Under `auto`, the values tell their own kind."""
    if method == "none":
        return dataset.after("Left the values as given (normalize.method is none).")
    if method in ("auto", "quantile"):
        kind, reason = kind_of_values(dataset)
    else:
        kind, reason = method, "normalize.method says so"
    name = {"intensities": "linear intensities"}.get(kind, kind.replace("_", " "))
    dataset = dataset.after(f"Took the values for {name}, as {reason}.")
    is_linear = kind in ("counts", "intensities")
    if method == "quantile":
        dataset = _logarithms(dataset) if is_linear else dataset
        return dataset.after("Quantile-normalised the samples.", values=quantiles(dataset.values))
    if kind == "counts":
        return remove_background(normalize_counts(dataset))
    low, high = np.nanmin(dataset.values), np.nanmax(dataset.values)
    could_be_reads = low == 0 if is_linear else kind == "log_intensities" and high - low < 100
    if could_be_reads and has_floor(dataset):
        return normalize_scaled(dataset, is_log=not is_linear)
    dataset = _logarithms(dataset) if is_linear else dataset
    values, rows = dataset.values, len(dataset.features)
    # Quantiles need many rows, about the same ones in each sample, and values that are not tied.
    is_whole = rows >= MANY_GENES and np.isnan(values).mean() < 0.01
    if kind != "log_ratios" and is_whole and not is_coarse(values):
        normalised = rounded_like(values, quantiles(values, max(100, rows // 50)))
        dataset = _adjusted(dataset, normalised, "Quantile-normalised the samples")
    elif has_offsets(values):
        dataset = _shifted(dataset)
    else:
        dataset = dataset.after("Left the samples' levels alone, as the rows show no common one.")
    return dataset if kind == "log_ratios" else remove_background(dataset)


def _logarithms(dataset: Dataset) -> Dataset:
    values = dataset.values
    if np.nanmin(values) > 0:
        return dataset.after("Took log2.", values=np.log2(values))
    negative = int(np.sum(values < 0))
    raised = f" {counted(negative, 'negative value')} became 0." if negative else ""
    return dataset.after(f"Took log2(x + 1).{raised}", values=np.log2(np.maximum(values, 0) + 1))


def _adjusted(dataset: Dataset, new: Floats, action: str) -> Dataset:
    kept, words = spared(dataset.values, new)
    values = new.astype(np.float32)
    values[kept[:, 0]] = dataset.values[kept[:, 0]]
    return dataset.after(f"{action}{words}.", values=values)


def _shifted(dataset: Dataset) -> Dataset:
    """A sample's level still decides which faint values it misses, or has at the limit."""
    given = dataset.values
    offsets, lacking = offsets_of(given)
    shifted = rounded_like(given, given - offsets)
    dataset = _adjusted(dataset, keeping_limits(given, shifted), "Shifted the samples to one level")
    is_censored = (np.isnan(given) | np.any(limits(given), axis=0)).any(axis=1, keepdims=True)
    dataset = rank_among_like(dataset, offsets, "the level", is_censored & ~np.isnan(given))
    return with_noise(dataset, lacking)
