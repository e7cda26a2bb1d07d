"""The networks of random subsets of the samples, which give each edge its support."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.core.dataset import Dataset
from entronet.network.criteria import select
from entronet.network.criteria.definitions import criterion
from entronet.network.criteria.evidence import gather
from entronet.network.discretize import discretize
from entronet.network.edges import assemble, pair_keys
from entronet.network.pairs import chunk_tiles

SHARE = 1 - 1 / np.e
"""As many distinct samples as a bootstrap draws. Repeats would count as dependence."""


def replicate(
    dataset: Dataset,
    number: int,
    binning: Mapping[str, Any],
    test: Mapping[str, Any],
    criteria: Mapping[str, Mapping[str, Any]],
    threads: int,
    hold: Callable[[Iterator[Floats]], Sequence[Floats]] = list,
) -> dict[str, Integers]:
    """The `pair_keys` of one subsample's edges, by criterion."""
    rng, values = np.random.default_rng([test["seed"], number]), dataset.independent_values
    drawn = np.sort(rng.choice(values.shape[1], round(SHARE * values.shape[1]), replace=False))
    binned = discretize(replace(dataset, pooled=values[:, drawn]), **binning)
    evidence = gather(
        binned, **test, threads=threads, conditional="zero_one" in criteria, hold=hold
    )
    found = {}
    for name, settings in criteria.items():
        judge = criterion(name, evidence, **settings)
        edges = select(evidence, judge, chunk_tiles(binned, 0, 1), threads)
        network = assemble([edges], binned.genes, test["fdr"])
        found[name] = pair_keys(network.source, network.target)
    return found
