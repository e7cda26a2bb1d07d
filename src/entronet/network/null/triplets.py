"""The null of conditional information."""

from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import Floats, Integers, margins
from entronet.core.stage import Output, Parent, stage
from entronet.network import costs
from entronet.network.discretize import Binned
from entronet.network.discretize.margins import drawn_like, margin_classes

LEVEL = 0.001
"""The share of indirect edges that a witness fails to explain."""
MOST_CLASSES = 4


@dataclass(frozen=True)
class TripletNull:
    """The critical value of samples times I(X;Y|Z)."""

    classes: Integers  # of each source, as Z
    critical: Floats  # [class of Z, predictability of X, predictability of Y], on an even grid


@stage(
    parents={"binned": Parent("discretize")},
    settings=["entropy.estimator", "seed"],
    outputs={"null": Output("null.npz", place="evidence")},
    when=lambda scope: scope["criterion"] == "zero_one",
    cost=costs.of_null,
)
def triplet_null(
    binned: Binned, estimator: str, seed: int, threads: int, level: float = LEVEL
) -> TripletNull:
    """Critical values for each class of witness."""
    from entronet.network.null.chains import conditional_information, critical_values, followers

    strata, information = binned.witness_bins, conditional_information(binned, estimator)
    classes = margin_classes(binned.witness_codes, strata, MOST_CLASSES, ordered=False)
    critical = []
    for number in range(classes.max() + 1):
        rng = np.random.default_rng([seed, number])
        filled = margins(binned.witness_codes[classes == number], strata)
        kinds = np.unique(filled, axis=0)
        typical = kinds[abs(kinds - filled.mean(axis=0)).sum(axis=1).argmin()]
        witness = drawn_like(typical[None], 1, rng)[0]
        ends = followers(binned, witness, rng)
        critical.append(critical_values(binned, ends, witness, information, level, threads))
    return TripletNull(classes, np.array(critical, np.float32))
