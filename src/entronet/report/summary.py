"""The figures of a run, for the report and for provenance.json."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from entronet.arrays import Integers
from entronet.dataset import Dataset
from entronet.discretize import Binned
from entronet.networks import Network
from entronet.threshold import Threshold

FEW_SAMPLES = 30


@dataclass(frozen=True)
class Run:
    """Everything that was computed for one dataset."""

    dataset: Dataset
    binned: Binned
    threshold: Threshold
    networks: Mapping[str, Network]


def degrees(network: Network) -> Integers:
    """The number of edges at each gene."""
    genes = len(network.genes)
    return np.bincount(network.source, minlength=genes) + np.bincount(
        network.target, minlength=genes
    )


def summarize(run: Run) -> dict[str, Any]:
    """Sizes and steps, as plain JSON."""
    dataset = run.dataset
    return {
        "dataset": dataset.about,
        "genes": len(dataset.features),
        "samples": len(dataset.samples),
        "regulators": dataset.regulators and len(dataset.regulators),
        "steps": dataset.steps,
        "bins": run.binned.bins,
        "witness_bins": run.binned.witness_bins,
        "pairs": int(run.threshold.observed[0]),
        "significant_pairs": run.threshold.significant,
        "edges": {name: len(network.mi) for name, network in run.networks.items()},
        "warnings": _warnings(run),
    }


def _warnings(run: Run) -> list[str]:
    warnings = list(run.dataset.warnings)
    samples = len(run.dataset.samples)
    if not run.threshold.significant:
        warnings.append(
            "No pair of genes shares more information than chance explains, so the networks are "
            "empty. More samples, or a list of regulators, would give the test more power."
        )
    if samples < FEW_SAMPLES:
        warnings.append(f"With {samples} samples only the very strongest links can be found.")
    return warnings
