"""The first stage: from the user's files to a dataset."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from entronet.core.arrays import Floats
from entronet.core.dataset import Dataset
from entronet.core.size import Cost
from entronet.core.stage import Output, stage
from entronet.core.store import save_json
from entronet.io.readers.choices import Choices


@dataclass(frozen=True)
class Outline:
    """The little that planning needs to know of a dataset."""

    rows: int
    genes: int
    regulators: int | None
    is_uneven: bool
    samples: list[str]
    characteristics: dict[str, list[str]]
    wanted_samples: list[str] | None
    warnings: list[str]


def outline(dataset: Dataset) -> Outline:
    symbols = dataset.symbols
    named = {some[0] for some in symbols if len(some) == 1} if symbols else dataset.features
    regulators = len(dataset.regulators or []) or None
    wanted = len(dataset.wanted_genes or named) + (regulators or 0)
    return Outline(
        # Of a sparse matrix, as many as would hold its values.
        rows=dataset.values.size // max(len(dataset.samples), 1),
        genes=min(len(named), wanted),
        regulators=regulators,
        is_uneven=dataset.is_sparse or _is_uneven(dataset.values),
        samples=dataset.samples,
        characteristics=dataset.characteristics,
        wanted_samples=dataset.wanted_samples,
        warnings=dataset.warnings,
    )


def _is_uneven(values: Floats) -> bool:
    some = np.sort(values[:: len(values) // 500 + 1], axis=1)
    return bool(np.sum(~(np.diff(some) > 0)) > some.size / 10)


@stage(
    files=["source", "series", "sheet", "annotation", "platform", "regulators", "genes", "samples"],
    settings=[f"dataset.{field.name}" for field in fields(Choices)],
    outputs={
        "dataset": Output("dataset.npz"),
        "outline": Output("outline.json", lambda dataset, path: save_json(outline(dataset), path)),
    },
    cost=lambda size, _: Cost(size.read / 15, 40 * size.read, 8 * size.read),
)
def read(files: Mapping[str, Path], scope: Mapping[str, Any]) -> Dataset:
    """The matrix, with what the other files say of its rows and samples."""
    from entronet.io.readers.files import read_files

    return read_files(files, Choices.of(scope))
