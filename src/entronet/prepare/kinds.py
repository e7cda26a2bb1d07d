"""Tell what kind of values a matrix holds."""

import re

import numpy as np

from entronet.core.arrays import Floats
from entronet.core.dataset import Dataset

PROBE = re.compile(r"(?i).+_[as]t|ILMN_\d+|A_\d\d_P\d+")
MEASURES = {
    "counts": "counts?|numreads|reads|umis?",
    "intensities": "[fr]pkm|[ct]pm|rpm|signal|intensity|intensities",
}
"""Words in the names of columns, by the kind that they announce."""
LARGEST_LOGARITHM = 50
"""Above any log2 of an intensity, and any qPCR cycle."""


def kind_of_values(dataset: Dataset) -> tuple[str, str]:
    """The method that suits the values, and the reason."""
    values = dataset.values[:: dataset.values.size // 2_000_000 + 1]
    values = np.sort(values[~np.isnan(values)])  # which makes each quantile quick
    low, high = np.nanmin(dataset.values), np.nanmax(dataset.values)
    span, negative = f"they run from {low:,.3g} to {round(high, 2):,.12g}", np.mean(values < 0)
    named, word = _announced(dataset)
    says = f"their columns are called {word!r}"
    if low >= 0 and not is_array(dataset) and named != "intensities":
        seen = values[values > 0]
        whole = np.mean(seen == np.rint(seen)) if len(seen) else 0
        # Sequencing sees some of 1,000 genes hardly or not at all. An array sees its background.
        has_background = len(dataset.features) >= 1000 and np.quantile(values, 0.001) >= 20
        # A quantifier shares reads out among transcripts, and so counts in fractions.
        if named == "counts" and (whole > 0.5 or "measure" in dataset.about):
            return "counts", says
        if whole > 0.5 and (high > LARGEST_LOGARITHM or low == 0) and not has_background:
            mostly = "" if whole == 1 else "mostly "
            return "counts", f"they are {mostly}whole numbers up to {high:,.0f}"
    # Subtracting a background leaves negative values, which are small beside the signals.
    if high > LARGEST_LOGARITHM and np.quantile(values, 0.01) > -np.quantile(values, 0.99) / 3:
        return "intensities", span
    if low >= 0 and _is_skewed(values):
        return "intensities", f"{span} and are skewed as logarithms are not"
    if named == "intensities" and low >= 0 and high > 25:
        return "intensities", says
    if not has_floor(dataset):
        if negative > 0 and dataset.about.get("channels") == "2":
            return "log_ratios", f"{span} and compare two channels"
        if negative > 0.3 and abs(np.median(values)) < 1:
            return "log_ratios", f"{span} and centre near 0"
    return "log_intensities", span


def is_array(dataset: Dataset) -> bool:
    """By GEO's description, or by the probes' names."""
    some = dataset.features[:: len(dataset.features) // 500 + 1]
    probes = sum(bool(PROBE.fullmatch(name)) for name in some)
    return dataset.about.get("technology") == "array" or 2 * probes > len(some)


def has_floor(dataset: Dataset) -> bool:
    """Whether several genes share the lowest value of most samples, as those without a read do."""
    at_floor = np.sum(dataset.values == np.fmin.reduce(dataset.values, axis=0), axis=0)
    return bool(np.median(at_floor) >= 3) and not is_array(dataset)


def _announced(dataset: Dataset) -> tuple[str, str]:
    """The kind that all columns are named for, if any, and the word that says so."""
    names = [dataset.about["measure"]] if dataset.about.get("measure") else dataset.samples
    if any(re.search(r"(?i)log|norm|scaled|vst", name) for name in names):
        return "", ""
    for kind, words in MEASURES.items():
        found = [re.search(f"(?i)(?<![a-z])({words})(?![a-z])", name) for name in names]
        if all(found) and found[0]:
            return kind, found[0][0]
    return "", ""


def _is_skewed(values: Floats) -> bool:
    """Whether small positive values lie as ratios do: as far above their median, by factors, as
    below it. Logarithms of counts are skewed too, but have zeros or stay under 5 times it."""
    low, middle, high = np.quantile(values, [0.02, 0.5, 0.98])
    if not low:
        return False
    above, below = np.log(high / middle), np.log(middle / low)
    is_lopsided = high - middle > 1.5 * (middle - low) and above > 0.6 * below
    return bool(is_lopsided and high > 2 * low and (0.7 < middle < 1.4 or high > 5 * middle))
