"""Several cohorts, each prepared alone, as one dataset in which the cohort tells nothing of a gene.

Information in the joint dataset is then information given the cohort, I(X;Y | cohort).
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.core.arrays import MAX_SAMPLES
from entronet.core.dataset import Dataset, Step
from entronet.core.errors import InputError, a_few, counted
from entronet.core.size import Cost
from entronet.core.stage import Output, Parent, Scope, stage
from entronet.io.tables import Column, write_table
from entronet.prepare.cohorts.agreement import Cohorts, agreement, disagreements
from entronet.prepare.cohorts.scales import common_scale, scores_within
from entronet.prepare.cohorts.shared import without_shared
from entronet.prepare.filters import check_pairs
from entronet.prepare.genes import keep_genes


class Joined(NamedTuple):
    dataset: Dataset
    cohorts: Cohorts
    table: dict[str, Column]


def _each_cohort(scope: Scope) -> list[Scope]:
    """Genes are chosen from all cohorts together, so that none loses a gene that it measured."""
    alone: Scope = {"cohorts": [], "filter.most_variable": None}
    return [{**own, **alone} for own in scope["cohorts"]]


@stage(
    parents={"cohorts": Parent("prepare", variants=_each_cohort)},
    settings=["cohort_names", "filter.most_variable", "dataset.perturbed"],
    outputs={
        "dataset": Output("dataset.npz"),
        "cohorts": Output("cohorts.npz"),
        "table": Output("cohorts.tsv", write_table, ""),
    },
    when=lambda scope: scope.get("cohorts"),
    replaces="prepare",
    cost=lambda size, _: Cost(size.values / 4, 50 * size.values, 8 * size.values),
)
def join(
    cohorts: Iterable[Dataset],
    cohort_names: list[str],
    most_variable: int | None,
    perturbed: str | None,
) -> Joined:
    """All genes of any cohort, by all samples. A sample that two cohorts share counts once."""
    given = dict(zip(cohort_names, cohorts, strict=True))
    _check_genes(given)
    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        parts, notes = without_shared(given)
        joint = keep_genes(_pasted(parts, given, notes), most_variable, perturbed)
        check_pairs(joint)
        scores, cohort = scores_within(parts, joint.features)
        table = agreement(given, parts, scores, cohort)
    # Each cohort's ranks are centred on their own, which spends a degree of freedom.
    left = sum(p.freedom * (p.independent_values.shape[1] - 1) for p in parts.values())
    freedom = min(left / (len(cohort) - 1), 1)
    warnings = [*joint.warnings, *disagreements(table)]
    joint = replace(joint, pooled=scores, cohort=cohort, freedom=freedom, warnings=warnings)
    return Joined(joint, table, vars(table))


def _check_genes(cohorts: dict[str, Dataset]) -> None:
    organisms = {part.organism: name for name, part in cohorts.items() if part.organism}
    if len(organisms) > 1:
        told = " and ".join(f"{name} is {organism}" for organism, name in organisms.items())
        raise InputError(f"Cohorts must be of one organism, but {told}.")
    for name, part in cohorts.items():
        others = [other.features for other in cohorts.values() if other is not part]
        if len(set(part.features) & set().union(*others)) < min(len(part.features) / 20, 100):
            raise InputError(
                f"{name} has hardly a gene in common with the other cohorts. Its genes are named "
                f"like {a_few(part.features)}, and theirs like {a_few(others[0])}. "
                "Give an annotation for each cohort whose rows are probes."
            )


def _pasted(parts: dict[str, Dataset], given: dict[str, Dataset], notes: list[str]) -> Dataset:
    """The cohorts side by side, with what was done to each and what it warned of."""
    every = list(parts.values())
    genes = list(dict.fromkeys(gene for part in every for gene in part.features))
    samples = [(name, sample) for name, part in parts.items() for sample in part.samples]
    if len(samples) > MAX_SAMPLES:
        raise InputError(
            f"The cohorts have {len(samples):,} samples. The limit is {MAX_SAMPLES:,}."
        )
    is_unique = len({sample for _, sample in samples}) == len(samples)
    regulators = sorted({gene for part in every for gene in part.regulators or []})
    names = [sample if is_unique else f"{name}:{sample}" for name, sample in samples]
    dataset = Dataset(
        common_scale(every, genes),
        genes,
        names,
        about={"title": ", ".join(parts)},
        characteristics={"cohort": [name for name, _ in samples]} | _characteristics(every),
        regulators=regulators or None,
        steps=[
            Step(**step | {"action": f"{name}: {step['action']}"})
            for name, part in given.items()
            for step in part.steps
        ],
        warnings=[f"{name}: {text}" for name, part in given.items() for text in part.warnings]
        + notes,
        outliers=[
            n for n, (of, own) in zip(names, samples, strict=True) if own in parts[of].outliers
        ],
        individual=np.concatenate(
            [part.individuals + at * MAX_SAMPLES for at, part in enumerate(every)]
        ),
        organism=next((part.organism for part in every if part.organism), None),
        identifiers={g: row for part in every[::-1] for g, row in part.identifiers.items()},
        dropped={
            f"{name}: {action}": lost
            for name, part in parts.items()
            for action, lost in part.dropped.items()
        },
    )
    in_all = len(set(genes).intersection(*(part.features for part in every)))
    return dataset.after(
        f"Joined {counted(len(parts), 'cohort')}, and gave each gene one mean and spread in all. "
        f"{in_all:,} of the {len(genes):,} genes are in every cohort."
    )


def _characteristics(parts: Sequence[Dataset]) -> dict[str, list[str]]:
    keys = dict.fromkeys(key for part in parts for key in part.characteristics)
    return {
        "cohort label" if key == "cohort" else key: [
            value
            for part in parts
            for value in part.characteristics.get(key, [""] * len(part.samples))
        ]
        for key in keys
    }
