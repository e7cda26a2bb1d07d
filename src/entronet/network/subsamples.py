"""The networks of random subsets of the samples, which give each edge its support."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np

import entronet.network.assemble  # declares the stages that a subsample runs
import entronet.network.criteria
import entronet.prepare.cohorts  # noqa: F401
from entronet.core.arrays import margins
from entronet.core.chain import Hold, InMemory
from entronet.core.dataset import Dataset
from entronet.core.stage import Output, Parent, Scope, settings_between, stage
from entronet.network import costs
from entronet.network.discretize import Binned, discretize
from entronet.network.edges import pair_keys
from entronet.network.null.pairs import pair_null
from entronet.network.null.triplets import triplet_null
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
    scope = {**scope, "network.subsamples": 0}
    given: dict[str, object] = {"prepare": replace(dataset, pooled=values[:, drawn])}
    given["discretize"] = binned = InMemory(scope, given).one("discretize")
    if _is_untied(binned):
        given |= _untied_nulls(binned, scope, threads)
    networks = InMemory(scope, given, threads, hold).each(NETWORKS)
    return SimpleNamespace(**{n.criterion: pair_keys(n.source, n.target) for n in networks})


def _is_untied(binned: Binned) -> bool:
    """Whether all genes fill their bins about as ranks without ties do, and most exactly so."""
    if binned.classes.max() > 0:
        return False
    untied = _untied(binned.codes.shape[1], binned.bins, binned.freedom)
    is_same = margins(binned.codes, binned.bins) == margins(untied.codes, binned.bins)
    return bool(is_same.all(axis=1).mean() > 0.5)


def _untied(samples: int, bins: int, freedom: float) -> Binned:
    gene = Dataset(np.arange(samples, dtype=float)[None], ["untied"], [])
    return replace(discretize(gene, "equal_frequency", bins, ordered=False), freedom=freedom)


def _untied_nulls(binned: Binned, scope: Scope, threads: int) -> dict[str, object]:
    """Subsamples have one size, so those of one process need these only once."""
    size = binned.codes.shape[1], binned.bins, binned.freedom
    how = scope["entropy.estimator"], scope["seed"], threads
    nulls = {"pair_null": _untied_null(pair_null, *size, *how)}
    if "zero_one" in scope["network.criteria"]:
        null = _untied_null(triplet_null, *size, *how)
        nulls["triplet_null"] = replace(null, classes=np.zeros(binned.sources, np.uint8))
    return nulls


@lru_cache(2)
def _untied_null(
    null: Callable[..., Any],
    samples: int,
    bins: int,
    freedom: float,
    estimator: str,
    seed: int,
    threads: int,
) -> Any:
    return null(_untied(samples, bins, freedom), estimator, seed, threads)
