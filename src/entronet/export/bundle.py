"""All exports of one result."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entronet.analysis.modules import find_modules
from entronet.analysis.regulons import regulon
from entronet.export.graphml import write_graphml
from entronet.export.workbook import write_workbook
from entronet.io.tables import write_genes, write_pairs
from entronet.network.edges import Network, degrees
from entronet.ranking import Ranking


def write_exports(
    networks: Mapping[str, Network],
    ranking: Ranking | None,
    regulators: int,
    seed: int,
    folder: Path,
) -> None:
    """`networks` start with the sparsest, which gives the regulon. Without a list, 0 regulators."""
    sparsest = next(iter(networks.values()))
    of_genes: dict[str, NDArray[Any]] = {"module": find_modules(sparsest, seed)}
    if regulators:
        of_genes |= {"regulator": np.arange(len(sparsest.genes)) < regulators}
        write_pairs(regulon(sparsest, regulators), folder / "regulon.tsv")
    edges = {f"{name}_edges": degrees(network) for name, network in networks.items()}
    write_genes(sparsest.genes, of_genes | edges, folder / "genes.tsv")
    for name, network in networks.items():
        write_graphml(network, of_genes, folder / f"{name}.graphml")
    write_workbook({**networks, **({"ranking": ranking} if ranking else {})}, folder / "edges.xlsx")
