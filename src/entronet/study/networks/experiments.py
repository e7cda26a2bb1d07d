"""Each experiment returns a row for each of its measurements."""

from collections.abc import Iterator
from itertools import combinations, product
from types import SimpleNamespace
from typing import Any

import numpy as np

import entronet.network.subsamples  # noqa: F401 (declares the stages of a network)
from entronet.core.arrays import Floats
from entronet.core.chain import InMemory
from entronet.core.dataset import Dataset
from entronet.network.discretize import END_BINS, discretize
from entronet.network.null.triplets import triplet_null
from entronet.settings.estimators import SMOOTH
from entronet.settings.model import Settings
from entronet.simulate import Simulation, simulate

SAMPLES = (25, 50, 100, 250, 500, 900, 2000)
GENES, NETWORKS, TRIPLES = 300, 3, 400
NOISE = 1.0
"""As much as the signal, so that no method is near perfect."""
FDR = Settings().network.fdr
BINS = (4, 6, 8, 10, 12, 14, 18, 24)
TESTS = {"3 bins, shrunk": END_BINS, "6 bins, blended": 6}
"""The bins of X and Y in the conditional test."""
LEVELS = (0.05, 0.01, 0.001)
VARIANTS = ("relevance", "aracne", "zero_one", "zero_one_all")
MOTIFS = {  # the correlations of X-Z, Y-Z and X-Y
    "Chain (0.9, 0.9)": (0.9, 0.9, 0.81),
    "Unequal chain (0.5, 0.97)": (0.5, 0.97, 0.485),
    "Triangle (0.75, 0.75, 0.35)": (0.75, 0.75, 0.35),
    "Coherent triangle (0.75, 0.75, 0.65)": (0.75, 0.75, 0.65),
}
Pairs = set[frozenset[str]]
Rows = Iterator[dict[str, Any]]


def run(name: str, **settings: Any) -> SimpleNamespace:
    every = criteria, bins, levels, motifs, blending, mediators
    experiment = {each.__name__: each for each in every}[name]
    return SimpleNamespace(rows=[{"experiment": name} | row for row in experiment(**settings)])


def criteria(seed: int, estimator: str) -> Rows:
    """Every estimator sees the same simulations, so their differences are paired."""
    for place, simulation in _simulations(seed):
        stages = _stages(simulation.levels, simulation.genes, seed, estimator=estimator)
        for variant in VARIANTS:
            found = _accuracy(_edges(stages, variant), simulation)
            yield place | {"estimator": estimator, "criterion": variant} | found


def bins(seed: int) -> Rows:
    for (place, simulation), count in product(_simulations(seed), BINS):
        stages = _stages(simulation.levels, simulation.genes, seed, bins=count)
        yield place | {"bins": count} | _accuracy(_edges(stages, "aracne"), simulation)


def levels(seed: int) -> Rows:
    """Of 0-1's conditional test."""
    for place, simulation in _simulations(seed):
        for level in LEVELS:
            tested = _stages(simulation.levels, simulation.genes, seed, level=level)
            yield place | {"level": level} | _accuracy(_edges(tested, "zero_one"), simulation)


def motifs(seed: int) -> Rows:
    """How often X-Y is kept in Gaussian triples: wrongly in a chain, and rightly in a triangle."""
    for place, values, genes, weak in _triples(seed):
        stages = _stages(values, genes, seed)
        for variant in VARIANTS:
            kept = len(_edges(stages, variant) & weak) / TRIPLES
            yield place | {"criterion": variant, "kept": kept}


def blending(seed: int) -> Rows:
    """Whether 0-1's conditional test gains from blended bins, in triples and in networks."""
    for test, count in TESTS.items():
        for place, values, genes, weak in _triples(seed):
            edges = _edges(_stages(values, genes, seed, end_bins=count), "zero_one")
            yield place | {"test": test, "kept": len(edges & weak) / TRIPLES}
        for place, simulation in _simulations(seed):
            stages = _stages(simulation.levels, simulation.genes, seed, end_bins=count)
            yield place | {"test": test} | _accuracy(_edges(stages, "zero_one"), simulation)


def mediators(seed: int) -> Rows:
    """Whether the neighbours of some regulators are joined, with those measured and hidden."""
    for (place, whole), (_, part) in zip(_simulations(seed), _simulations(seed, 0.3), strict=True):
        hidden, true = set(whole.genes) - set(part.genes), _true(whole)
        neighbours: dict[str, Pairs] = {"above and below": set(), "two targets": set()}
        for mediator in hidden:
            above = {source for source, target, _ in whole.edges if target == mediator} - hidden
            below = {target for source, target, _ in whole.edges if source == mediator} - hidden
            neighbours["above and below"] |= set(map(frozenset, product(above, below))) - true
            neighbours["two targets"] |= set(map(frozenset, combinations(below, 2))) - true
        for state, simulation in (("measured", whole), ("hidden", part)):
            stages = _stages(simulation.levels, simulation.genes, seed)
            for variant in ("aracne", "zero_one"):
                edges = _edges(stages, variant)
                for kind, pairs in neighbours.items():
                    counts = {"pairs": len(pairs), "joined": len(pairs & edges)}
                    yield place | {"criterion": variant, "mediator": state, "kind": kind} | counts


def _triples(seed: int) -> Iterator[tuple[dict[str, Any], Floats, list[str], Pairs]]:
    """The values, genes and pairs X-Y of each motif."""
    genes = [f"{gene}{triple}" for triple in range(TRIPLES) for gene in "XYZ"]
    weak = {frozenset((f"X{triple}", f"Y{triple}")) for triple in range(TRIPLES)}
    for samples, (motif, (xz, yz, xy)) in product(SAMPLES, MOTIFS.items()):
        root = np.linalg.cholesky([[1, xy, xz], [xy, 1, yz], [xz, yz, 1]])
        values = root @ np.random.default_rng([seed, samples]).normal(size=(TRIPLES, 3, samples))
        yield {"samples": samples, "motif": motif}, values.reshape(-1, samples), genes, weak


def _simulations(seed: int, hidden: float = 0) -> Iterator[tuple[dict[str, Any], Simulation]]:
    for samples, network in product(SAMPLES, range(NETWORKS)):
        simulation = simulate(GENES, samples, seed * NETWORKS + network, NOISE, hidden)
        yield {"samples": samples, "network": network}, simulation


def _stages(
    values: Floats,
    genes: list[str],
    seed: int,
    *,
    estimator: str = SMOOTH,
    bins: int | None = None,
    end_bins: int = END_BINS,
    level: float | None = None,
) -> InMemory:
    """The product's own stages. `end_bins` and `level` are no settings, so theirs are given."""
    settings = Settings.model_validate({"entropy": {"estimator": estimator}, "seed": seed})
    scope, dataset = settings.scope(), Dataset(values, genes, [])
    binned = discretize(dataset, scope["discretize.method"], bins, estimator == SMOOTH, end_bins)
    null = {"triplet_null": triplet_null(binned, estimator, seed, 1, level)} if level else {}
    return InMemory(scope, {"discretize": binned, **null})


def _edges(stages: InMemory, variant: str) -> Pairs:
    changes = {"criterion": variant}
    if variant == "zero_one_all":
        changes = {"criterion": "zero_one", "network.condition_on": "all"}
    network = stages.one("network", changes)
    ends = zip(network.source, network.target, strict=True)
    return {frozenset((network.genes[a], network.genes[b])) for a, b in ends}


def _true(simulation: Simulation) -> Pairs:
    return {frozenset(edge[:2]) for edge in simulation.edges}


def _accuracy(found: Pairs, simulation: Simulation) -> dict[str, float]:
    true = _true(simulation)
    hits = len(found & true)
    return {
        "precision": hits / max(len(found), 1),
        "recall": hits / len(true),
        "f1": 2 * hits / (len(found) + len(true)),
    }
