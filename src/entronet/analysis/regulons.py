"""The table from which VIPER infers the regulators' activities."""

from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.network.edges import Network, places_in_groups

REGULON_TARGETS = 50


@dataclass(frozen=True)
class Regulon:
    regulator: Integers
    target: Integers
    mor: Floats  # the mode of regulation: Spearman's correlation
    likelihood: Floats  # information over that of the regulator's best target
    genes: list[str]


def regulon(network: Network, regulators: int) -> Regulon:
    """Each regulator's best targets. Two linked regulators are each other's target."""
    ends = np.c_[network.source, network.target].ravel()
    places = np.flatnonzero(ends < regulators)
    places = places[places_in_groups(ends[places]) < REGULON_TARGETS]
    places = places[np.argsort(ends[places], kind="stable")]
    source, mi = ends[places], network.mi[places // 2]
    likelihood = (mi / mi[np.searchsorted(source, source)]).round(4)
    return Regulon(
        source, ends[places ^ 1], network.spearman[places // 2], likelihood, network.genes
    )
