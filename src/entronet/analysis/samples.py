"""What drives the samples: their clusters and leading components, and what explains those."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.analysis.tables import Table, table_writer
from entronet.analysis.titles import trait_in_words
from entronet.analysis.traits import (
    EXPLAINS,
    Explanation,
    Trait,
    best_explanation,
    explained,
    explained_jointly,
    traits_of,
)
from entronet.core.arrays import Floats, Integers
from entronet.core.dataset import Dataset
from entronet.core.errors import listed
from entronet.core.size import Cost
from entronet.core.stage import Output, Parent, stage
from entronet.prepare.clusters import find_clusters, sample_components
from entronet.prepare.covariates import CLUSTER, names_cluster

COMPONENTS = 5


@dataclass(frozen=True)
class Samples:
    table: Table
    drivers: Table  # how much of the clusters and of each component the traits explain
    cluster: Integers  # of each sample, from 1. All are 1 if the clusters were removed.
    scores: Floats  # [component, sample]
    shares: Floats  # of the variance
    traits: dict[str, list[str]]  # each sample's label, with the most telling trait first
    of_clusters: str  # in words, if there are any
    of_component: str  # the first component, in words
    warnings: list[str]
    is_explained: bool  # whether the first component has a known cause


@stage(
    parents={"dataset": Parent("prepare")},
    settings=["dataset.covariates"],
    outputs={
        "samples": Output("samples.npz"),
        "table": Output("samples.tsv", table_writer("table"), place=""),
        "drivers": Output("drivers.tsv", table_writer("drivers"), place=""),
    },
    cost=lambda size, _: Cost(size.values / 30, 20 * size.values),
)
def samples(dataset: Dataset, covariates: Sequence[str]) -> Samples:
    """Each sample's cluster, components and flags, and the characteristics that go with them."""
    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        return _samples(dataset, names_cluster(covariates))


def _samples(dataset: Dataset, are_clusters_removed: bool) -> Samples:
    scores, shares = sample_components(dataset.values)
    cluster: Integers = np.ones(scores.shape[1], np.int32)
    if not are_clusters_removed:
        cluster = find_clusters(scores, dataset.individuals)
    scores, shares, traits = scores[:COMPONENTS], shares[:COMPONENTS], traits_of(dataset)
    telling = {name: explained(scores, trait) @ shares for name, trait in traits.items()}
    traits = {name: traits[name] for name in sorted(traits, key=lambda name: -telling[name])}
    patterns = {f"PC{at}": row[None] for at, row in enumerate(scores, 1)}
    if cluster.max() > 1:
        patterns["clusters"] = marks(cluster)
    best = {name: best_explanation(rows, traits) for name, rows in patterns.items()}
    drivers: Table = {
        "pattern": list(patterns),
        "variance": [*shares.round(3).tolist(), np.nan][: len(patterns)],
        "explained_by": [" + ".join(each.names) for each in best.values()],
        "r2": [round(each.share, 3) for each in best.values()],
    }
    for name, trait in traits.items():
        alone = (explained_jointly(rows, [trait]) for rows in patterns.values())
        drivers[f"{name}: r2"] = [round(share, 3) for share in alone]

    warnings = list(_main_source(dataset, traits, best["PC1"], shares[0]))
    if "clusters" in best and not best["clusters"].is_cause:
        warnings.append(_unexplained_clusters(dataset, cluster, best["clusters"]))
    return Samples(
        _table(dataset, cluster, scores, are_clusters_removed),
        drivers,
        cluster,
        scores,
        shares,
        {name: trait.labels for name, trait in traits.items()},
        _of_clusters(cluster, traits, best["clusters"]) if "clusters" in best else "",
        _of_component(shares[0], best["PC1"]),
        warnings,
        best["PC1"].is_cause,
    )


def marks(cluster: Integers) -> Floats:
    """[cluster, sample]: 1 where the sample is in the cluster."""
    return np.asarray(np.unique(cluster)[:, None] == cluster, float)


def _table(dataset: Dataset, cluster: Integers, scores: Floats, are_removed: bool) -> Table:
    given = dataset.sample_table
    individual = dataset.individuals
    first = np.unique(individual, return_index=True)[1][individual]
    found: Table = {
        CLUSTER: given.pop(CLUSTER) if are_removed else cluster.tolist(),
        **{f"PC{at}": (row.round(4) + 0).tolist() for at, row in enumerate(scores, 1)},
        "outlier": np.isin(dataset.samples, dataset.outliers).tolist(),
        "repeat_of": [dataset.samples[own] if own != at else "" for at, own in enumerate(first)],
    }
    return {f"{name} label" if name in found else name: own for name, own in given.items()} | found


def _explain(best: Explanation, what: str) -> str:
    verb = "explains" if len(best.names) == 1 else "together explain"
    names = listed(trait_in_words(name, quoted=True) for name in best.names)
    return f"{names[0].upper()}{names[1:]} {verb} {best.share:.0%} of {what}"


def _of_component(held: float, best: Explanation) -> str:
    cause = _explain(best, "it") if best.names else "Nothing known of the samples explains it"
    return f"The first principal component holds {held:.0%} of the variance. {cause}."


def _of_clusters(cluster: Integers, traits: Mapping[str, Trait], best: Explanation) -> str:
    sizes = np.bincount(cluster)[:0:-1]
    count = "two" if len(sizes) == 2 else len(sizes)
    parts = [f"The samples form {count} clusters, of {listed(f'{n:,}' for n in sizes)} samples."]
    if best.names:
        parts.append(f"{_explain(best, 'that split')}.")
    others = [trait_in_words(name, quoted=True) for name in traits if name not in best.names]
    if others and not best.is_cause:
        idle = [*others[:4], "the other characteristics"] if others[5:] else others
        parts.append(f"The clusters are not explained by {listed(idle, 'or')}.")
    return " ".join(parts)


def _unexplained_clusters(dataset: Dataset, cluster: Integers, best: Explanation) -> str:
    """Warn of clusters whose cause is not known, and say what they do follow, as the page does."""
    clusters = f"{cluster.max()} clusters of samples (see samples.tsv)"
    names = [trait_in_words(name) for name in best.names]
    if not best.names:
        finding = f"No characteristic explains the {clusters}."
    elif best.share < EXPLAINS:
        finding = f"The {clusters} only partly follow {listed(names)}."
    else:
        finding = (
            f"The {clusters} follow {listed(names)}. Such a number names no cause, but may be "
            "the order in which the samples were processed."
        )
    remove = "--covariates cluster"
    if CLUSTER in dataset.characteristics:  # which that option would take
        remove = "--covariates, after adding them to the sheet"
    return (
        f"{finding} Genes that differ between the clusters are linked for that reason alone. "
        f"If the clusters are batches, remove them with {remove}."
    )


def _main_source(
    dataset: Dataset, traits: Mapping[str, Trait], best: Explanation, held: float
) -> Iterator[str]:
    """Warn of the characteristics that explain most of the first component, if any do."""
    if not best.is_cause or not set(best.names) <= dataset.characteristics.keys():
        return
    names = shlex.quote(",".join(best.names))
    can_split = len(best.names) == 1 and traits[best.names[0]].levels
    split = f" or make one network a group with --split-by {names}" if can_split else ""
    yield (
        f"{_explain(best, 'the first principal component')}, which holds {held:.0%} of the "
        "variance. Genes that follow it are linked for that reason alone. Unless you want that, "
        f"remove it with --covariates {names}{split}."
    )
