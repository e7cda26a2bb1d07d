"""Groups of genes that rise and fall together, with their names and the traits that they follow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.analysis.knowledge import GeneSets
from entronet.analysis.rates import q_values
from entronet.analysis.space import gene_space
from entronet.analysis.tables import Table, table_writer
from entronet.analysis.traits import explained, p_values, traits_of
from entronet.core.arrays import Floats, Integers
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few
from entronet.core.ranks import of_length_one
from entronet.core.size import Cost
from entronet.core.stage import Output, Parent, stage
from entronet.io.tables import write_matrix
from entronet.prepare.axes import profiles

HUBS = 8
FDR = 0.05
"""The false discovery rate at which gene sets name modules, and modules follow traits."""


@dataclass(frozen=True)
class Modules:
    of_genes: Integers  # from 1 for the largest, or 0 for none. Regulators come first.
    membership: Floats  # each gene's correlation with its module's eigengene, or NaN
    eigengenes: Floats  # [module, sample], of variance 1
    samples: list[str]
    table: Table
    enrichment: Table


def _write_eigengenes(found: Modules, path: Path) -> None:
    numbers = list(map(str, found.table["module"]))
    write_matrix("module", numbers, found.samples, found.eigengenes, path)


@stage(
    parents={"dataset": Parent("prepare"), "own_sets": Parent("gene_sets")},
    outputs={
        "modules": Output("modules.npz"),
        "table": Output("modules.tsv", table_writer("table"), place=""),
        "enrichment": Output("enrichment.tsv", table_writer("enrichment"), place=""),
        "eigengenes": Output("eigengenes.tsv", _write_eigengenes, place=""),
    },
    cost=lambda size, _: Cost(
        size.values / 10 + size.genes / 2e4, 30 * size.values + size.genes / 200
    ),
)
def modules(dataset: Dataset, own_sets: GeneSets | None) -> Modules:
    """Find the modules from expression alone, and then describe them."""
    from entronet.analysis.enrichment import enrichment
    from entronet.analysis.membership import membership

    by_name = np.argsort(dataset.features)  # so that the order of the rows changes nothing
    genes = [dataset.features[row] for row in by_name]
    sets = _placed(own_sets, dataset, genes)
    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        space = gene_space(profiles(dataset.values[by_name]))
        independent = dataset.independent_values.shape[1] * dataset.freedom
        member = _largest_first(membership(space, independent))
        eigengenes, fit = _eigengenes(space.profiles, member)
        followed = _traits_followed(eigengenes, dataset)
    module, numbers = abs(member), list(range(1, len(eigengenes) + 1))
    overlaps = enrichment(genes, module, sets, FDR)
    names = dict(zip(overlaps["module"][::-1], overlaps["set"][::-1], strict=True))
    best = np.argsort(-abs(fit), kind="stable")
    table: Table = {
        "module": numbers,
        "name": [names.get(number, "") for number in numbers],
        "genes": np.bincount(module)[1:].tolist(),
        "hubs": [", ".join(genes[g] for g in best[module[best] == n][:HUBS]) for n in numbers],
    }
    shown = np.argsort(by_name)[dataset.sources_first()[0]]
    return Modules(
        module[shown],
        fit[shown].round(3) + 0,
        eigengenes.round(4) + 0,
        dataset.samples,
        table | followed,
        overlaps,
    )


def _placed(own: GeneSets | None, dataset: Dataset, genes: Sequence[str]) -> Mapping[str, Integers]:
    """The user's sets, or else the organism's, as places in `genes`."""
    from entronet.genes import gene_sets, match_names

    sets = own.members if own else gene_sets(dataset.organism) if dataset.organism else {}
    names = dict.fromkeys(chain.from_iterable(sets.values()))
    matches = match_names(names, dataset)
    if own and not matches:
        raise InputError(
            f"No gene of the gene sets is in the matrix. The sets have {a_few(names)}; the matrix "
            f"has {a_few(dataset.features)}."
        )
    place = {gene: at for at, gene in enumerate(genes)}
    places = {name: place[gene] for name, gene in matches.items()}
    return {
        name: np.fromiter({places[gene] for gene in members if gene in places}, int)
        for name, members in sets.items()
    }


def _largest_first(member: Integers) -> Integers:
    """Numbered from 1, and turned so that most of a module's genes run with it."""
    sizes, turn = np.bincount(abs(member)), np.bincount(abs(member), np.sign(member))
    number = np.r_[0, np.argsort(np.argsort(-sizes[1:], kind="stable")) + 1]
    signed = np.where(turn < 0, -number, number)[abs(member)] * np.sign(member)
    return np.asarray(signed, np.int32)


def _eigengenes(genes: Floats, member: Integers) -> tuple[Floats, Floats]:
    """Each module's first principal component, and each gene's correlation with its own."""
    found = np.empty((abs(member).max(), genes.shape[1]), np.float32)
    fit = np.full(len(member), np.nan, np.float32)
    for at in range(len(found)):
        own = np.flatnonzero(abs(member) == at + 1)
        rows, weights = genes[own], np.sign(member[own]).astype(np.float32)
        for _ in range(20):  # the power method
            found[at] = of_length_one((weights @ rows)[None])
            weights = rows @ found[at]
        fit[own] = weights
    return found * np.float32(np.sqrt(genes.shape[1] - 1)), fit


def _traits_followed(eigengenes: Floats, dataset: Dataset) -> Table:
    """For each trait: how much of each eigengene it explains, how surely, and where it is high."""
    follows, most = np.full(len(eigengenes), "", object), np.zeros(len(eigengenes))
    table: Table = {}
    traits = traits_of(dataset)
    tests = [p_values(eigengenes, trait, dataset.individuals) for trait in traits.values()]
    rates = q_values(np.ravel(tests)).reshape(len(traits), len(eigengenes))
    for (name, trait), q in zip(traits.items(), rates, strict=True):
        share, sums = explained(eigengenes, trait), eigengenes @ trait.design
        if trait.levels:
            highest = np.array(trait.levels)[(sums / trait.design.sum(axis=0)).argmax(axis=1)]
        else:
            highest = np.where(sums[:, 0] > 0, "high", "low")
        is_best = (q <= FDR) & (share > most)
        follows[is_best], most[is_best] = name, share[is_best]
        table[f"{name}: r2"] = share.round(3).tolist()
        table[f"{name}: q"] = q.tolist()
        table[f"{name}: highest"] = highest.tolist()
    return {"follows": follows.tolist()} | table
