"""The files of a result that other programs open."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entronet.analysis.modules import Modules
from entronet.core.arrays import Floats
from entronet.core.size import Cost
from entronet.core.stage import Output, Parent, stage
from entronet.io.tables import Column, write_table
from entronet.network.costs import most_edges
from entronet.network.edges import Network, by_criterion, degrees
from entronet.network.variants import NETWORKS
from entronet.ranking import Ranking


@dataclass(frozen=True)
class Bundle:
    genes: list[str]
    identifiers: list[str]  # the names of their rows, as they were given
    of_genes: Mapping[str, NDArray[Any]]
    membership: Floats
    networks: Mapping[str, Network]
    ranking: Ranking | None

    @property
    def table(self) -> dict[str, Column]:
        edges = {f"{name}_edges": degrees(network) for name, network in self.networks.items()}
        last: dict[str, Column] = {"membership": self.membership, "identifier": self.identifiers}
        return {"gene": self.genes, **self.of_genes, **edges, **last}


def _write(bundle: Bundle, folder: Path) -> None:
    from entronet.export.graphml import write_graphml
    from entronet.export.workbook import write_workbook

    folder.mkdir()
    write_table(bundle.table, folder / "genes.tsv")
    for name, network in bundle.networks.items():
        write_graphml(network, bundle.of_genes, folder / f"{name}.graphml")
    ranked = {"ranking": bundle.ranking} if bundle.ranking else {}
    write_workbook({**bundle.networks, **ranked}, folder / "edges.xlsx")


_FILES = "genes.tsv", "{criterion}.graphml", "edges.xlsx"


@stage(
    parents={
        "regulators": Parent("prepare", field="regulators"),
        "identifiers": Parent("prepare", field="identifiers"),
        "networks": NETWORKS,
        "ranking": Parent("ranking"),
        "modules": Parent("modules"),
    },
    outputs={"files": Output("files", _write, place="", holds=_FILES)},
    cost=lambda size, scope: Cost(0.2 + size.genes / 1e5, 30 + 30 * most_edges(size, scope), 10),
)
def exports(
    regulators: list[str] | None,
    identifiers: dict[str, str],
    networks: Iterable[Network],
    ranking: Ranking | None,
    modules: Modules,
) -> Bundle:
    """The networks, with what is known of each gene."""
    named = by_criterion(networks)
    genes = next(iter(named.values())).genes
    of_genes: dict[str, NDArray[Any]] = {"module": modules.of_genes}
    if regulators:
        of_genes["regulator"] = np.arange(len(genes)) < len(regulators)
    given = [identifiers.get(gene, gene) for gene in genes]
    return Bundle(genes, given, of_genes, modules.membership, named, ranking)
