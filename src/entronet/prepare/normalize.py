"""Tell what kind of values a matrix holds, and put all samples on one logarithmic scale."""

import numpy as np

from entronet.dataset import Dataset
from entronet.errors import counted
from entronet.prepare.counts import normalize_counts
from entronet.prepare.quantiles import quantiles
from entronet.prepare.ties import keeping_floor

MIN_ROWS_TO_EQUALISE = 1000
"""With fewer, one gene's rise shifts the others, which links them all."""


def kind_of_values(dataset: Dataset) -> tuple[str, str]:
    """The method that suits the values, and the reason."""
    values = dataset.values[:: dataset.values.size // 2_000_000 + 1]
    values = values[~np.isnan(values)]
    low, high = np.nanmin(dataset.values), np.nanmax(dataset.values)
    span, negative = f"run from {low:,.3g} to {round(high, 2):,.12g}", np.mean(values < 0)
    if low >= 0 and high > 30 and dataset.about.get("technology") != "array":
        if np.all(values == np.rint(values)):
            return "counts", f"they are whole numbers up to {high:,.0f}"
        # TPM and FPKM add up to a million or so.
        if np.mean(values == 0) > 0.02 and np.median(np.nansum(dataset.values, axis=0)) > 3e6:
            return "counts", "they have zeros and add up to millions a sample"
    # GEO2R's test, except that widely negative values are not intensities.
    if negative < 0.25 and (
        np.mean(values > 100) > 0.01 or (high - low > 50 and np.mean(values <= 0) < 0.25)
    ):
        return "intensities", f"they {span}"
    if 0.3 < negative < 0.7 and abs(np.median(values)) < 1:
        return "log_ratios", f"they {span} and centre on 0"
    return "log_intensities", f"they {span}"


def normalize(dataset: Dataset, method: str) -> Dataset:
    if method == "none":
        return dataset.after("Left the values as given (normalize.method is none).")
    if method in ("auto", "quantile"):
        kind, reason = kind_of_values(dataset)
    else:
        kind, reason = method, "normalize.method says so"
    name = {"intensities": "linear intensities"}.get(kind, kind.replace("_", " "))
    dataset = dataset.after(f"Took the values for {name}, as {reason}.")
    if kind == "counts" and method != "quantile":
        return normalize_counts(dataset)
    if kind in ("counts", "intensities"):
        dataset = _logarithms(dataset)
    values, rows = dataset.values, len(dataset.features)
    if method != "quantile" and rows < MIN_ROWS_TO_EQUALISE:
        return dataset.after(
            f"Left the samples' distributions alone: among fewer than {MIN_ROWS_TO_EQUALISE:,} "
            "rows, equalising them can invent links."
        )
    if kind == "log_ratios" and method != "quantile":
        medians = [np.nanmedian(each) if np.isfinite(each).any() else 0 for each in values.T]
        centred = keeping_floor(values, values - medians)
        return dataset.after("Centred each sample on its median.", values=centred)
    spared = 0 if method == "quantile" else max(100, rows // 50)
    return dataset.after("Quantile-normalised the samples.", values=quantiles(values, spared))


def _logarithms(dataset: Dataset) -> Dataset:
    values = dataset.values
    if np.nanmin(values) > 0:
        return dataset.after("Took log2.", values=np.log2(values))
    negative = int(np.sum(values < 0))
    raised = f" {counted(negative, 'negative value')} became 0." if negative else ""
    return dataset.after(f"Took log2(x + 1).{raised}", values=np.log2(np.maximum(values, 0) + 1))
