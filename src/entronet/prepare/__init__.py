"""From the values as read to one normalised row a gene. Every step is recorded."""

from entronet.dataset import Dataset
from entronet.prepare.filters import drop_empty_samples, drop_total, drop_uninformative
from entronet.prepare.genes import collapse_to_genes, match_regulators
from entronet.prepare.normalize import normalize


def prepare(dataset: Dataset, method: str) -> Dataset:
    """Filter, normalise by `method`, collapse probes to genes and find the regulators."""
    dataset = drop_total(dataset.after("Read the matrix."))
    dataset = drop_uninformative(drop_empty_samples(dataset))
    dataset = collapse_to_genes(normalize(dataset, method))
    return match_regulators(drop_uninformative(dataset))
