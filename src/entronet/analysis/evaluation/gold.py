"""The user's known edges, among the genes that were analysed."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from entronet.analysis.evaluation import Gold
from entronet.core.dataset import Dataset
from entronet.core.stage import Output, Parent, stage
from entronet.genes.matching import match_names


@stage(
    parents={"dataset": Parent("prepare")},
    files=["gold_standard"],
    outputs={"gold": Output("gold.npz")},
)
def gold(dataset: Dataset, files: Mapping[str, Path]) -> Gold:
    """The known edges by the genes' numbers."""
    from entronet.analysis.evaluation.named import Numbering, gold_standard
    from entronet.io.readers.edges import read_edges

    number = Numbering([dataset.features[gene] for gene in dataset.sources_first()[0]])
    known = read_edges(files["gold_standard"])
    genes = match_names(known.sources + known.targets, dataset)
    sources, targets = ([genes.get(n, n) for n in ends] for ends in (known.sources, known.targets))
    return gold_standard(
        replace(known, sources=sources, targets=targets), number, dataset.regulators
    )
