"""The numbers of a run and what to be careful of, for the report and for provenance.json."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from entronet.arrays import Integers
from entronet.dataset import Dataset
from entronet.networks import Network, pair_keys
from entronet.ranking import Ranking
from entronet.report.components import Components, as_numbers
from entronet.threshold import Threshold

FEW_SAMPLES = 30
SAMPLES_TO_TELL_CRITERIA_APART = 500
"""Where 0-1 starts to find the weak sides of the study's triangles: see docs/methods.md."""


@dataclass(frozen=True)
class Run:
    """Everything that was computed for one dataset."""

    read: Dataset
    dataset: Dataset
    components: Components
    bins: Mapping[str, int]
    threshold: Threshold
    networks: Mapping[str, Network]  # the sparsest first
    ranking: Ranking | None
    modules: Integers  # of each gene
    evaluation: Mapping[str, Any]  # "scores" by name and "notes", if there is a gold standard


def summarize(run: Run) -> dict[str, Any]:
    """Sizes and steps, as plain JSON."""
    dataset, scores = run.dataset, run.evaluation.get("scores", {})
    return {
        "dataset": dataset.about,
        "genes": len(dataset.features),
        "samples": len(dataset.samples),
        "regulators": dataset.regulators and len(dataset.regulators),
        "steps": dataset.steps,
        **run.bins,
        "pairs": int(run.threshold.observed[0]),
        "significant_pairs": run.threshold.significant,
        "expected_false_pairs": round(run.threshold.false, 1),
        "edges": {name: len(network.mi) for name, network in run.networks.items()},
        "ranked_pairs": run.ranking and len(run.ranking.score),
        "modules": int(run.modules.max()),
        "evaluation": {n: {k: v for k, v in s.items() if k != "curve"} for n, s in scores.items()},
        "warnings": _warnings(run),
    }


def shared_edges(run: Run) -> int | None:
    """The edges of both ARACNE and 0-1, if both were made."""
    if not {"aracne", "zero_one"} <= run.networks.keys():
        return None
    both = run.networks["aracne"], run.networks["zero_one"]
    keys = (pair_keys(network.source, network.target) for network in both)
    return len(np.intersect1d(next(keys), next(keys), assume_unique=True))


def _warnings(run: Run) -> list[str]:
    warnings, samples = list(run.dataset.warnings), len(run.dataset.samples)
    if not run.threshold.significant:
        warnings.append(
            "No pair of genes shares more information than chance explains, so the networks are "
            f"empty. Either the genes are independent, or {samples:,} samples are too few to test "
            f"{run.threshold.observed[0]:,} pairs. More samples, fewer genes or a list of "
            "regulators may give the test more power."
        )
    if samples < FEW_SAMPLES:
        warnings.append(f"With {samples} samples only the very strongest links can be found.")
    if run.threshold.significant and "zero_one" in run.networks:
        warnings += [
            f"{samples} samples are too few to tell 0-1 from ARACNE: the conditional test needs "
            f"{SAMPLES_TO_TELL_CRITERIA_APART} or more to find the weak side of a triangle."
        ] * (samples < SAMPLES_TO_TELL_CRITERIA_APART)
    return warnings + _main_source(run)


def _main_source(run: Run) -> list[str]:
    """The characteristic that explains most of the first component, if one does."""
    explained, share = run.components.explained, run.components.shares[0]
    name = max(explained, key=lambda name: explained[name][0], default=None)
    if name is None or explained[name][0] < 0.5:
        dense = 2 * run.threshold.significant > run.threshold.observed[0]
        return [
            f"Most pairs are significant, and the first principal component holds {share:.0%} of "
            "the variance. No known characteristic explains it. If the samples mix cell types or "
            "batches, describe them with --sheet, and the report will name the cause."
        ] * bool(dense and share > 0.2)
    split = f" or make one network a group with --split-by {shlex.quote(name)}"
    is_number = as_numbers(run.dataset.characteristics[name]) is not None
    return [
        f"{name!r} explains {explained[name][0]:.0%} of the first principal component, which holds "
        f"{share:.0%} of the variance. Genes that follow it are linked for that "
        f"reason alone. Unless you want that, remove it with --covariates {shlex.quote(name)}"
        f"{'' if is_number else split}."
    ]
