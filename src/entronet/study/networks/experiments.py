"""Each experiment returns a row for each of its measurements."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product
from types import SimpleNamespace
from typing import Any

import numpy as np

from entronet.core.arrays import Floats
from entronet.core.dataset import Dataset
from entronet.network.criteria import select
from entronet.network.criteria.definitions import criterion
from entronet.network.criteria.evidence import Evidence, gather
from entronet.network.discretize import END_BINS, discretize
from entronet.network.edges import assemble
from entronet.network.null.triplets import triplet_null
from entronet.network.pairs import chunk_tiles
from entronet.settings.estimators import SMOOTH
from entronet.simulate import Simulation, simulate

SAMPLES = (25, 50, 100, 250, 500, 900, 2000)
GENES, NETWORKS, TRIPLES = 300, 3, 400
NOISE = 1.0
"""As much as the signal, so that no method is near perfect."""
FDR = 0.05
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
        evidence = _evidence(simulation.levels, simulation.genes, seed, estimator)
        for variant in VARIANTS:
            found = _accuracy(_edges(evidence, variant, estimator), simulation)
            yield place | {"estimator": estimator, "criterion": variant} | found


def bins(seed: int) -> Rows:
    for (place, simulation), count in product(_simulations(seed), BINS):
        evidence = _evidence(
            simulation.levels, simulation.genes, seed, bins=count, conditional=False
        )
        yield place | {"bins": count} | _accuracy(_edges(evidence, "aracne"), simulation)


def levels(seed: int) -> Rows:
    """Of 0-1's conditional test."""
    for place, simulation in _simulations(seed):
        evidence = _evidence(simulation.levels, simulation.genes, seed, conditional=False)
        for level in LEVELS:
            tested = replace(evidence, null=triplet_null(evidence.binned, SMOOTH, seed, 1, level))
            yield place | {"level": level} | _accuracy(_edges(tested, "zero_one"), simulation)


def motifs(seed: int) -> Rows:
    """How often X-Y is kept in Gaussian triples: wrongly in a chain, and rightly in a triangle."""
    for place, values, genes, weak in _triples(seed):
        evidence = _evidence(values, genes, seed)
        for variant in VARIANTS:
            kept = len(_edges(evidence, variant) & weak) / TRIPLES
            yield place | {"criterion": variant, "kept": kept}


def blending(seed: int) -> Rows:
    """Whether 0-1's conditional test gains from blended bins, in triples and in networks."""
    for test, count in TESTS.items():
        for place, values, genes, weak in _triples(seed):
            edges = _edges(_evidence(values, genes, seed, end_bins=count), "zero_one")
            yield place | {"test": test, "kept": len(edges & weak) / TRIPLES}
        for place, simulation in _simulations(seed):
            evidence = _evidence(simulation.levels, simulation.genes, seed, end_bins=count)
            yield place | {"test": test} | _accuracy(_edges(evidence, "zero_one"), simulation)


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
            evidence = _evidence(simulation.levels, simulation.genes, seed)
            for variant in ("aracne", "zero_one"):
                edges = _edges(evidence, variant)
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


def _evidence(
    values: Floats,
    genes: list[str],
    seed: int,
    estimator: str = SMOOTH,
    bins: int | None = None,
    *,
    conditional: bool = True,
    end_bins: int = END_BINS,
) -> Evidence:
    binned = discretize(
        Dataset(values, genes, []), "equal_frequency", bins, estimator == SMOOTH, end_bins
    )
    return gather(binned, estimator, FDR, seed, 1, conditional=conditional)


def _edges(evidence: Evidence, variant: str, estimator: str = SMOOTH) -> Pairs:
    settings: dict[str, dict[str, Any]] = {
        "relevance": {},
        "aracne": {"dpi_tolerance": 0},
        "zero_one": {"estimator": estimator, "condition_on": "witnesses"},
        "zero_one_all": {"estimator": estimator, "condition_on": "all"},
    }
    judge = criterion(variant.removesuffix("_all"), evidence, **settings[variant])
    genes = evidence.binned.genes
    edges = assemble([select(evidence, judge, chunk_tiles(evidence.binned, 0, 1), 1)], genes, FDR)
    return {
        frozenset((genes[a], genes[b])) for a, b in zip(edges.source, edges.target, strict=True)
    }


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
