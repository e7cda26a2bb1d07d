"""Each regulator's targets, and its activity in each sample as those show it."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.analysis.knowledge import KnownTargets
from entronet.analysis.space import gene_space
from entronet.analysis.targets import best_targets
from entronet.core.arrays import Floats, Integers, Mask
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few, counted
from entronet.core.ranks import ranks_of, standardised
from entronet.core.size import Cost
from entronet.core.stage import Output, Parent, stage
from entronet.io.tables import Column, Numbered, write_matrix, write_table
from entronet.prepare.axes import profiles, standard_scores

REGULON_TARGETS = 50
FEWEST_KNOWN_TARGETS = 5
LEAST_KNOWN = 0.4
"""The share of a regulon's weight that a sample needs, or it is scored nearer 0: few targets tell
little."""


class Regulon(NamedTuple):
    own_gene: int
    targets: Integers
    mor: Floats
    likelihood: Floats

    @property
    def weights(self) -> Floats:
        """In the activity: a weighted mean, times the root of the number of targets.

        The best targets count most, since a regulator with few has its list filled up by chance.
        """
        sizes = self.likelihood**3
        return np.asarray(np.sign(self.mor) * sizes / sizes.sum() * len(sizes) ** 0.5)


@dataclass(frozen=True)
class Regulons:
    """Genes are numbered as the dataset's rows."""

    names: list[str]
    own_gene: Integers  # of each regulator, or -1 if it was not measured
    is_known: Mask  # whether the user gave its targets
    activity: Floats  # [regulator, sample]
    regulator: Integers  # this and the next three have an entry for each target, by regulator
    target: Integers
    mor: Floats  # the mode of regulation: Spearman's correlation, or a known target's sign
    likelihood: Floats  # the evidence, over that for the regulator's best target
    genes: list[str]
    samples: list[str]
    notes: list[str]

    @property
    def table(self) -> dict[str, Column]:
        return {
            "regulator": Numbered(self.names, self.regulator),
            "target": Numbered(self.genes, self.target),
            "mor": self.mor,
            "likelihood": self.likelihood,
        }

    def of_each(self) -> list[Regulon]:
        starts = np.searchsorted(self.regulator, np.arange(len(self.names) + 1))
        spans = zip(self.own_gene, map(slice, starts[:-1], starts[1:]), strict=True)
        return [
            Regulon(g, self.target[own], self.mor[own], self.likelihood[own]) for g, own in spans
        ]


def _write(found: Regulons, folder: Path) -> None:
    folder.mkdir()
    if found.names:
        write_table(found.table, folder / "regulon.tsv")
        matrix = found.names, found.samples, found.activity
        write_matrix("regulator", *matrix, folder / "activity.tsv.gz")


@stage(
    parents={"dataset": Parent("prepare"), "known": Parent("known_targets")},
    outputs={
        "regulons": Output("regulons.npz"),
        "files": Output("files", _write, place="", holds=("regulon.tsv", "activity.tsv.gz")),
    },
    cost=lambda size, _: Cost(size.values / 8 + size.genes / 5e4, 35 * size.values, size.values),
)
def regulons(dataset: Dataset, known: KnownTargets | None) -> Regulons:
    """Infer targets for the user's regulators or the organism's factors, and add known regulons."""
    given, notes = _known(dataset, known) if known else ({}, [])
    found = dict(given)
    activity: Floats = np.empty((0, len(dataset.samples)), np.float32)
    if len(sources := _regulators(dataset)) or given:
        with threadpool_limits(1):  # the sums of BLAS differ with its threads
            ranks = standardised(ranks_of(dataset.values))
            rows = profiles(dataset.values, ranks)
            for gene, regulon in _inferred(ranks, rows, sources).items():
                name = dataset.features[gene]
                found[f"{name} (inferred)" if name in given else name] = regulon
            is_known = ~np.isnan(dataset.values)
            scores = standard_scores(rows, is_known)
            activity = np.array([_activity(each, scores, is_known) for each in found.values()])
    every, nothing = found.values(), np.empty(0, np.float32)
    return Regulons(
        names=list(found),
        own_gene=np.array([each.own_gene for each in every], int),
        is_known=np.arange(len(found)) < len(given),
        activity=activity.round(3) + 0,
        regulator=np.arange(len(found)).repeat([len(each.targets) for each in every]),
        target=np.concatenate([np.empty(0, int), *(each.targets for each in every)]),
        mor=np.concatenate([nothing, *(each.mor for each in every)]),
        likelihood=np.concatenate([nothing, *(each.likelihood for each in every)]),
        genes=dataset.features,
        samples=dataset.samples,
        notes=notes,
    )


def _inferred(ranks: Floats, rows: Floats, sources: Integers) -> dict[int, Regulon]:
    if not len(sources):
        return {}
    best = best_targets(ranks, gene_space(rows), sources, REGULON_TARGETS)
    return {gene: Regulon(gene, *rest) for gene, *rest in zip(sources, *best, strict=True)}


def _activity(regulon: Regulon, scores: Floats, is_known: Mask) -> Floats:
    """In each sample, from the targets that it has. Joined cohorts may each lack some."""
    weights = regulon.weights
    share = abs(weights) @ is_known[regulon.targets] / abs(weights).sum()
    return np.asarray(weights @ scores[regulon.targets] / share.clip(LEAST_KNOWN), np.float32)


def _regulators(dataset: Dataset) -> Integers:
    from entronet.genes import match_names, transcription_factors

    names = dataset.regulators or []
    if not names and dataset.organism:
        names = list(match_names(transcription_factors(dataset.organism), dataset).values())
    return np.flatnonzero(np.isin(dataset.features, names))


def _known(dataset: Dataset, known: KnownTargets) -> tuple[dict[str, Regulon], list[str]]:
    """The regulons that have enough targets among the genes, and a note of what was left out."""
    from entronet.genes import match_names

    genes = match_names([*known.regulators, *known.targets], dataset)
    row = {gene: at for at, gene in enumerate(dataset.features)}
    weights: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, target, weight in zip(known.regulators, known.targets, known.weights, strict=True):
        own = weights[genes.get(name, name)]
        if target in genes:
            own[row[genes[target]]].append(weight)
    found = {}
    for name, own in weights.items():
        means = {gene: sum(each) / len(each) for gene, each in own.items() if sum(each)}
        if len(means) >= FEWEST_KNOWN_TARGETS:
            signed = np.array(list(means.values()), np.float32)
            sizes = np.cbrt(abs(signed) / abs(signed).max()).round(4)  # as `weights` cubes them
            found[name] = Regulon(row.get(name, -1), np.array(list(means)), np.sign(signed), sizes)
    if not found:
        raise InputError(
            f"No known regulon has {FEWEST_KNOWN_TARGETS} targets among the genes. The targets "
            f"are {a_few(known.targets)}; the matrix has {a_few(dataset.features)}."
        )
    note = f"Scored {counted(len(found), 'known regulon')}"
    if left := len(weights) - len(found):
        note += f", and left out {left:,} with under {FEWEST_KNOWN_TARGETS} targets among the genes"
    return found, [f"{note}."]
