"""The prepared matrix as text."""

from pathlib import Path

from entronet.core.dataset import Dataset
from entronet.core.size import Cost
from entronet.core.stage import Output, Parent, stage
from entronet.io.tables import write_matrix


def _write(dataset: Dataset, path: Path) -> None:
    write_matrix("gene", dataset.features, dataset.samples, dataset.values, path)


@stage(
    parents={"dataset": Parent("prepare")},
    outputs={"table": Output("expression.tsv.gz", _write, place="")},
    cost=lambda size, _: Cost(size.values / 8, 20 + 10 * size.values, 8 * size.values),
)
def expression(dataset: Dataset) -> Dataset:
    """All its work is the writing, which runs beside the later stages."""
    return dataset
