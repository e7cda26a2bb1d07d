"""What differs between the two groups of a contrast: regulators, modules and links."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.analysis.groups import Groups, differences, groups_of
from entronet.analysis.modules import Modules
from entronet.analysis.rates import q_values
from entronet.analysis.regulons import Regulons
from entronet.analysis.rewiring import MOST_REWIRED, Rewiring, rewired
from entronet.analysis.samples import marks
from entronet.analysis.tables import Table, table_writer
from entronet.analysis.traits import explained_jointly, trait_of
from entronet.core.arrays import Floats, Integers
from entronet.core.dataset import Dataset
from entronet.core.size import Cost
from entronet.core.stage import Output, Parent, stage
from entronet.prepare.axes import profiles, standard_scores

CARRIERS = 8
ALIKE = 0.5
"""The cosine of two regulons' signed likelihoods from which they cannot be told apart."""


@dataclass(frozen=True)
class Changes:
    groups: list[str]
    sizes: list[int]  # in samples
    fdr: float
    regulators: Table
    modules: Table
    rewired: Table
    are_links_tested: bool
    of_clusters: float | None  # the share of the samples' clusters that the groups explain
    warnings: list[str]


@stage(
    parents={
        "dataset": Parent("prepare"),
        "cluster": Parent("samples", field="cluster"),
        "regulons": Parent("regulons"),
        "modules": Parent("modules"),
        "rewiring": Parent("rewiring"),
    },
    settings=["dataset.contrast", "dataset.covariates", "network.fdr"],
    outputs={
        "changes": Output("changes.npz"),
        "regulators": Output("regulators.tsv", table_writer("regulators"), place=""),
        "modules": Output("changed_modules.tsv", table_writer("modules"), place=""),
        "rewired": Output("rewired.tsv", table_writer("rewired"), place=""),
    },
    when=lambda scope: scope["dataset.contrast"],
    cost=lambda size, _: Cost(size.values / 10, 50 + 25 * size.values, 10),
)
def changes(
    dataset: Dataset,
    cluster: Integers,
    regulons: Regulons,
    modules: Modules,
    rewiring: Iterable[Rewiring],
    contrast: str,
    covariates: Sequence[str],
    fdr: float,
) -> Changes:
    """Test each regulator's activity and each eigengene, and keep the pairs that changed."""
    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        groups = groups_of(dataset, contrast, covariates)
        regulators = _regulators(dataset, regulons, groups)
        described = {name: modules.table[name] for name in ("name", "genes", "hubs")}
        changed = {"module": modules.table["module"]} | _tested(modules.eigengenes, groups)
        of_clusters = _of_clusters(cluster, groups)
    pairs = rewired(rewiring, dataset, fdr)
    return Changes(
        groups=groups.names,
        sizes=groups.sizes,
        fdr=fdr,
        regulators=_largest_first(regulators),
        modules=_largest_first(changed | described),
        rewired=pairs,
        are_links_tested=groups.can_compare_links,
        of_clusters=of_clusters,
        warnings=list(_warnings(regulons, len(pairs["q"]))),
    )


def _tested(rows: Floats, groups: Groups) -> Table:
    difference, p_values = differences(rows, groups)
    return {"score": (difference.round(3) + 0).tolist(), "q": q_values(p_values).tolist()}


def _largest_first(table: Table) -> Table:
    order = np.argsort(-np.abs(table["score"]), kind="stable")
    return {name: [cells[at] for at in order] for name, cells in table.items()}


def _regulators(dataset: Dataset, regulons: Regulons, groups: Groups) -> Table:
    table: Table = {"regulator": regulons.names} | _tested(regulons.activity, groups)
    is_measured = regulons.own_gene >= 0
    used = np.union1d(regulons.target, regulons.own_gene[is_measured])
    shift, p_values = np.zeros((2, len(dataset.features)))
    rows = standard_scores(profiles(dataset.values[used]), ~np.isnan(dataset.values[used]))
    shift[used], p_values[used] = differences(rows, groups)
    own = np.full((2, len(is_measured)), np.nan)
    genes = regulons.own_gene[is_measured]
    own[:, is_measured] = shift[genes].round(3) + 0, q_values(p_values[genes])
    carriers = []
    for score, regulon in zip(table["score"], regulons.of_each(), strict=True):
        parts = regulon.weights * shift[regulon.targets] * np.sign(score)
        best = np.argsort(-parts, kind="stable")[: min(CARRIERS, np.sum(parts > 0))]
        carriers.append(", ".join(dataset.features[gene] for gene in regulon.targets[best]))
    return table | {
        "higher_in": [groups.names[score < 0] for score in table["score"]],
        "expression": own[0].tolist(),
        "expression_q": own[1].tolist(),
        "targets": carriers,
        "same_targets_as": list(_alike(regulons)),
        "regulon": ["known" if is_known else "inferred" for is_known in regulons.is_known],
    }


def _alike(regulons: Regulons) -> Iterator[str]:
    """For each regulator, those whose targets are mostly its own, the likest first."""
    owner = regulons.regulator
    lengths = np.sqrt(np.bincount(owner, regulons.likelihood**2))
    weights = np.sign(regulons.mor) * regulons.likelihood / lengths[owner]
    by_target = np.argsort(regulons.target, kind="stable")
    entries = np.split(by_target, np.bincount(regulons.target).cumsum())  # of each gene
    for at, own in enumerate(np.split(np.arange(len(owner)), np.bincount(owner).cumsum())[:-1]):
        shared = [entries[target] for target in regulons.target[own]]
        theirs = np.concatenate(shared)
        products = weights[theirs] * weights[own].repeat(list(map(len, shared)))
        cosines = abs(np.bincount(owner[theirs], products))
        alike = np.flatnonzero(cosines >= ALIKE)
        alike = alike[np.argsort(-cosines[alike], kind="stable")]
        yield ", ".join(regulons.names[other] for other in alike if other != at)


def _of_clusters(cluster: Integers, groups: Groups) -> float | None:
    trait = trait_of([groups.names[not first] for first in groups.is_first[groups.observation]])
    if not trait or np.ptp(cluster[groups.samples]) == 0:
        return None
    return explained_jointly(marks(cluster[groups.samples]), [trait])


def _warnings(regulons: Regulons, pairs: int) -> Iterator[str]:
    if not regulons.names:
        yield (
            "No regulator was scored, as no gene was recognised as a human or mouse transcription "
            "factor. Name the regulators with --regulators, or their targets with --regulons."
        )
    if pairs == MOST_REWIRED:
        yield f"At least {MOST_REWIRED:,} links changed. rewired.tsv has only the surest."
