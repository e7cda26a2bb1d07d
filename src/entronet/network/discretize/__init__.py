"""From a prepared matrix to the bins that the kernels count."""

from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import Codes, Floats, Integers, Mask
from entronet.core.dataset import Dataset
from entronet.core.ranks import ranks_of, standardised
from entronet.core.size import Cost
from entronet.core.stage import Output, Parent, stage
from entronet.network.discretize.bins import bin_codes, default_bins, equal_frequency
from entronet.network.discretize.margins import cohort_classes, margin_classes

MOST_CLASSES, MOST_ORDERED_CLASSES = 16, 10
"""Each pair of classes needs a null. Blending makes it depend less on the margins."""
END_BINS = 3
"""Bins of X and Y in a test of I(X;Y|Z)."""


@dataclass(frozen=True)
class Binned:
    """Genes as the kernels take them: the first `sources` are the regulators, or all are."""

    genes: list[str]
    sources: int
    freedom: float  # see Dataset.freedom
    ranks: Floats
    standardised: Floats
    bins: int
    codes: Codes
    classes: Integers  # genes of one class share a null
    end_bins: int
    end_codes: Codes
    witness_bins: int
    witness_codes: Codes  # of the sources alone
    present: Mask | None  # [class, sample], where the genes of a class lack the same samples


def witness_bins(samples: int) -> int:
    """Bins of Z in a test of I(X;Y|Z). What varies inside a bin of Z still links X and Y."""
    return int(np.clip(np.rint(np.sqrt(samples) / 2.5), END_BINS, 32))


@stage(
    parents={"dataset": Parent("prepare")},
    settings=["discretize.method", "discretize.bins", "discretize.ordered"],
    outputs={"binned": Output("binned.npz", place="evidence")},
    cost=lambda size, _: Cost(size.values / 15, 30 * size.values, 7 * size.values),
)
def discretize(
    dataset: Dataset, method: str, bins: int | None, ordered: bool, end_bins: int = END_BINS
) -> Binned:
    """Bin a prepared matrix for the pair stage and, by equal frequency, for the triplet stage.

    `ordered` says whether the estimator takes neighbouring bins for alike.
    """
    order, sources = dataset.sources_first()
    values = dataset.independent_values
    bins, strata = bins or default_bins(values, method, ordered), witness_bins(values.shape[1])
    ranks = ranks_of(values)
    codes, ranks = bin_codes(values, method, bins, ranks)[order], ranks[order]
    if dataset.cohort is None:
        most = MOST_ORDERED_CLASSES if ordered else MOST_CLASSES
        classes, present = margin_classes(codes, bins, most, ordered=ordered), None
    else:
        classes, present = cohort_classes(codes)
    return Binned(
        genes=[dataset.features[gene] for gene in order],
        sources=sources,
        freedom=dataset.freedom,
        ranks=ranks,
        standardised=standardised(values)[order],
        bins=bins,
        codes=codes,
        classes=classes,
        end_bins=end_bins,
        end_codes=equal_frequency(ranks, end_bins),
        witness_bins=strata,
        witness_codes=equal_frequency(ranks[:sources], strata),
        present=present,
    )
