"""From a prepared matrix to the bins that the kernels count."""

from dataclasses import dataclass

import numpy as np

from entronet.arrays import Codes, Integers
from entronet.dataset import Dataset
from entronet.discretize.bins import bin_codes
from entronet.discretize.margins import margin_classes

MOST_CLASSES = 16
END_BINS = 3
"""Bins of X and Y in a test of I(X;Y|Z)."""


@dataclass(frozen=True)
class Binned:
    """Genes as the kernels take them: the first `sources` are the regulators, or all are."""

    genes: list[str]
    sources: int
    bins: int
    codes: Codes
    classes: Integers  # genes of one class share a null
    end_codes: Codes
    witness_bins: int
    witness_codes: Codes  # of the sources alone


def default_bins(samples: int) -> int:
    """The cube root of the number of samples: 4 bins for 75 samples, 8 for 500."""
    return int(np.rint(np.cbrt(samples)))


def witness_bins(samples: int) -> int:
    """Bins of Z in a test of I(X;Y|Z). What varies inside a bin of Z still links X and Y."""
    return int(np.clip(np.rint(np.sqrt(samples) / 2.5), END_BINS, 32))


def discretize(dataset: Dataset, method: str, bins: int | None) -> Binned:
    """Bin a prepared matrix for the pair stage and, by equal frequency, for the triplet stage."""
    values, genes = dataset.values, dataset.features
    regulators = set(dataset.regulators or genes)
    is_source = np.array([gene in regulators for gene in genes])
    order = np.argsort(~is_source, kind="stable")
    samples = values.shape[1]
    bins = bins or default_bins(samples)
    codes = bin_codes(values, method, bins)[order]
    return Binned(
        genes=[genes[gene] for gene in order],
        sources=int(is_source.sum()),
        bins=bins,
        codes=codes,
        classes=margin_classes(codes, bins, MOST_CLASSES),
        end_codes=bin_codes(values, "equal_frequency", END_BINS)[order],
        witness_bins=witness_bins(samples),
        witness_codes=bin_codes(values, "equal_frequency", witness_bins(samples))[is_source],
    )
