"""The table from which VIPER infers the regulators' activities."""

from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.core.stage import Output, Parent, stage
from entronet.io.tables import write_pairs
from entronet.network.edges import Network, places_in_groups
from entronet.network.variants import MAIN_NETWORK

REGULON_TARGETS = 50


@dataclass(frozen=True)
class Regulon:
    regulator: Integers
    target: Integers
    mor: Floats  # the mode of regulation: Spearman's correlation
    likelihood: Floats  # information over that of the regulator's best target
    genes: list[str]


@stage(
    parents={"network": MAIN_NETWORK, "regulators": Parent("prepare", field="regulators")},
    outputs={
        "regulons": Output("regulons.npz"),
        "table": Output("regulon.tsv", write_pairs, place=""),
    },
    when=lambda scope: scope["dataset.regulators"],
)
def regulons(network: Network, regulators: list[str]) -> Regulon:
    """Each regulator's best targets. Two linked regulators are each other's target."""
    ends = np.c_[network.source, network.target].ravel()
    places = np.flatnonzero(ends < len(regulators))
    places = places[places_in_groups(ends[places]) < REGULON_TARGETS]
    places = places[np.argsort(ends[places], kind="stable")]
    source, mi = ends[places], network.mi[places // 2]
    likelihood = (mi / mi[np.searchsorted(source, source)]).round(4)
    return Regulon(
        source, ends[places ^ 1], network.spearman[places // 2], likelihood, network.genes
    )
