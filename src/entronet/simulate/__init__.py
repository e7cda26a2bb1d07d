"""Steady-state expression from a known regulatory network."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from entronet.arrays import Floats

NOISE = 0.55
"""A gene's own variation, as a share of what its regulators cause."""


@dataclass(frozen=True)
class Simulation:
    genes: list[str]
    regulators: list[str]
    edges: list[tuple[str, str, str]]  # regulator, target, kind of response
    levels: Floats  # [gene, sample], standardised log expression


def _hill(level: Floats, midpoint: float, steepness: float) -> Floats:
    """Hill's saturating response, as a function of log concentration."""
    return np.asarray(1 / (1 + np.exp(-steepness * (level - midpoint))))


RESPONSES: dict[str, Callable[[Floats, float, float], Floats]] = {
    "activation": _hill,
    "repression": lambda level, midpoint, steepness: 1 - _hill(level, midpoint, steepness),
    # Highest at middling levels, so that correlation hardly sees it.
    "biphasic": lambda level, midpoint, steepness: _hill(-abs(level - midpoint), -0.7, steepness),
}
SHARES = (0.55, 0.3, 0.15)


def simulate(genes: int, samples: int, seed: int) -> Simulation:
    """A tenth of the genes regulate. Those that have many targets are likelier to gain more."""
    rng = np.random.default_rng(seed)
    regulators = max(2, genes // 10)
    names = [f"TF{gene + 1}" if gene < regulators else f"G{gene + 1}" for gene in range(genes)]
    levels = rng.standard_normal((genes, samples))
    appeal = np.ones(regulators)
    edges = []
    for gene in range(regulators // 2, genes):  # the first regulators vary freely
        earlier = appeal[:gene]
        inputs = min(len(earlier), rng.choice([1, 2], p=[0.7, 0.3]))
        drive = np.zeros(samples)
        for source in rng.choice(len(earlier), inputs, replace=False, p=earlier / earlier.sum()):
            kind = str(rng.choice(list(RESPONSES), p=SHARES))
            drive += RESPONSES[kind](levels[source], rng.normal(0, 0.3), rng.uniform(2, 4))
            appeal[source] += 0.5
            edges.append((names[source], names[gene], kind))
        level = (drive - drive.mean()) / drive.std() + NOISE * levels[gene]
        levels[gene] = level / level.std()
    return Simulation(names, names[:regulators], edges, levels)
