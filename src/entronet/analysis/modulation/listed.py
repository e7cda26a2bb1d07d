"""The user's list of modulators."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few
from entronet.core.stage import Output, Parent, stage
from entronet.genes import match_names

UNFILTERED = Parent("prepare", variants=lambda scope: [{"filter.most_variable": None}])
"""A modulator is tested even if it varies too little to be among the most variable genes."""


@dataclass(frozen=True)
class Listed:
    names: list[str]


@stage(files=["modulators"], outputs={"listed": Output("listed.npz")})
def modulator_list(files: Mapping[str, Path]) -> Listed:
    """The names as they were given."""
    from entronet.io.readers.lists import read_names

    return Listed(read_names(files["modulators"]))


def modulator_rows(listed: Listed, dataset: Dataset) -> tuple[dict[str, int], list[str]]:
    """Each listed gene's row, in the order of their names, and the names that match no gene."""
    matched = match_names(listed.names, dataset)
    if not matched:
        raise InputError(
            f"No modulator is among the genes. The list has {a_few(listed.names)}; "
            f"the matrix has {a_few(dataset.features)}."
        )
    row = {gene: at for at, gene in enumerate(dataset.features)}
    unknown = [name for name in dict.fromkeys(listed.names) if name not in matched]
    return {gene: row[gene] for gene in sorted(set(matched.values()))}, unknown
