"""The numbers of a run, for the report and for provenance.json."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from entronet.analysis.answer import Answer
from entronet.analysis.cautions import cautions
from entronet.analysis.direction import Directed
from entronet.analysis.modulation import Modulators
from entronet.core.dataset import Dataset
from entronet.network.edges import Network
from entronet.network.threshold import Threshold
from entronet.prepare.cohorts.agreement import Cohorts
from entronet.ranking import Ranking
from entronet.settings.labels import strictest


@dataclass(frozen=True)
class Run:
    """Everything that was computed for one dataset."""

    name: str
    settings: Mapping[str, Any]  # by section
    choices: Mapping[str, Any]  # the dataset's own settings, and its `group` if it was split
    dataset: Dataset
    answer: Answer
    bins: Mapping[str, int]
    threshold: Threshold
    networks: Mapping[str, Network]  # the strictest criterion first
    ranking: Ranking | None
    cohorts: Cohorts | None
    directed: Directed | None
    modulators: Modulators | None
    evaluation: Mapping[str, Any]  # "scores" by name and "notes", if there is a gold standard

    @property
    def main(self) -> Network:
        return self.networks[strictest(self.networks)]

    @property
    def experiments(self) -> dict[str, Any]:
        """The summaries of direction and modulation, where they were asked for."""
        found = {"direction": self.directed, "modulation": self.modulators}
        return {name: own.summary for name, own in found.items() if own}


def summarize(run: Run) -> dict[str, Any]:
    """Sizes and steps, as plain JSON."""
    dataset, scores = run.dataset, run.evaluation.get("scores", {})
    return {
        "dataset": dataset.about,
        "genes": len(dataset.features),
        "samples": len(dataset.samples),
        "independent_samples": dataset.independent_values.shape[1],
        "regulators": dataset.regulators and len(dataset.regulators),
        "steps": dataset.steps,
        **run.bins,
        "pairs": int(run.threshold.observed[0]),
        "significant_pairs": run.threshold.significant,
        "expected_false_pairs": round(run.threshold.false, 1),
        "edges": {name: len(network.mi) for name, network in run.networks.items()},
        "expected_false_edges": {name: network.false for name, network in run.networks.items()},
        "ranked_pairs": run.ranking and len(run.ranking.score),
        "modules": len(run.answer.modules.eigengenes),
        **{name: own["figures"] for name, own in run.experiments.items()},
        "answer": [*run.answer.lines(), *(own["line"] for own in run.experiments.values())],
        "evaluation": {n: {k: v for k, v in s.items() if k != "curve"} for n, s in scores.items()},
        "warnings": cautions(dataset, run.answer, run.threshold, run.networks)
        + [warning for own in run.experiments.values() for warning in own["warnings"]],
    }
