"""The first stage: from the user's files to a dataset."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from entronet.core.dataset import Dataset
from entronet.core.size import Cost
from entronet.core.stage import Output, stage
from entronet.core.store import save_json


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
    some = np.sort(dataset.values[:: len(dataset.values) // 500 + 1], axis=1)
    return Outline(
        rows=len(dataset.features),
        genes=min(len(named), wanted),
        regulators=regulators,
        is_uneven=bool(np.sum(~(np.diff(some) > 0)) > some.size / 10),
        samples=dataset.samples,
        characteristics=dataset.characteristics,
        wanted_samples=dataset.wanted_samples,
        warnings=dataset.warnings,
    )


@stage(
    files=["source", "series", "sheet", "annotation", "platform", "regulators", "genes", "samples"],
    settings=["dataset.platform", "dataset.transpose", "dataset.annotate"],
    outputs={
        "dataset": Output("dataset.npz"),
        "outline": Output("outline.json", lambda dataset, path: save_json(outline(dataset), path)),
    },
    cost=lambda size, _: Cost(size.read / 15, 40 * size.read, 8 * size.read),
)
def read(
    files: Mapping[str, Path], platform: str | None, transpose: bool | None, annotate: bool
) -> Dataset:
    """The matrix, with what the other files say of its rows and samples."""
    from entronet.io.readers.files import read_files

    return read_files(files, platform, transpose, annotate)
