"""The networks of random subsets of the samples, which give each edge its support."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np

import entronet.network.assemble  # declares the stages that a subsample runs
import entronet.network.criteria
import entronet.prepare.cohorts  # noqa: F401
from entronet.core.chain import Hold, InMemory
from entronet.core.dataset import Dataset
from entronet.core.stage import Output, Parent, Scope, settings_between, stage
from entronet.network import costs
from entronet.network.edges import pair_keys
from entronet.network.variants import NETWORKS

SHARE = 1 - 1 / np.e
"""As many distinct samples as a bootstrap draws. Repeats would count as dependence."""
_OF_NETWORKS = [name for name in settings_between("prepare", "network") if name != "criterion"]


@stage(
    parents={"dataset": Parent("prepare")},
    settings=["subsample", "network.criteria", *_OF_NETWORKS],
    outputs={"edges": Output("edges.npz")},
    cost=costs.of_subsample,
    on_cluster=True,
)
def subsample(
    dataset: Dataset, subsample: int, scope: Scope, threads: int, hold: Hold
) -> SimpleNamespace:
    """The `pair_keys` of one subsample's edges, by criterion."""
    rng, values = np.random.default_rng([scope["seed"], subsample]), dataset.independent_values
    drawn = np.sort(rng.choice(values.shape[1], round(SHARE * values.shape[1]), replace=False))
    given = {"prepare": replace(dataset, pooled=values[:, drawn])}
    networks = InMemory({**scope, "network.subsamples": 0}, given, threads, hold).each(NETWORKS)
    return SimpleNamespace(**{n.criterion: pair_keys(n.source, n.target) for n in networks})
