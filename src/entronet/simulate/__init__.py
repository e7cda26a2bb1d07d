"""Steady-state expression from a known regulatory network."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import Floats
from entronet.core.errors import InputError

NOISE = 0.55
"""A gene's own variation, as a share of what its regulators cause."""
FEED_FORWARD = 0.3
"""The chance that a gene's second regulator is one of its first regulator's own."""
FEEDBACK = 0.3
"""The chance that a free regulator answers a regulator below it, with half the usual strength."""
MOST_VALUES = 300_000_000


@dataclass(frozen=True)
class Simulation:
    genes: list[str]  # those that are measured
    regulators: list[str]
    edges: list[tuple[str, str, str]]  # regulator, target, kind of response; also of hidden genes
    levels: Floats  # [gene, sample], standardised log expression


@dataclass(frozen=True)
class Input:
    """How a gene responds to one regulator."""

    source: int
    kind: str
    midpoint: float
    steepness: float


def _hill(level: Floats, midpoint: float, steepness: float) -> Floats:
    """Hill's saturating response, as a function of log concentration."""
    return np.asarray((1 + np.tanh(steepness * (level - midpoint) / 2)) / 2)


RESPONSES: dict[str, Callable[[Floats, float, float], Floats]] = {
    "activation": _hill,
    "repression": lambda level, midpoint, steepness: 1 - _hill(level, midpoint, steepness),
    # Highest at middling levels, so that correlation hardly sees it.
    "biphasic": lambda level, midpoint, steepness: _hill(-abs(level - midpoint), -0.7, steepness),
}
SHARES = (0.55, 0.3, 0.15)


def simulate(
    genes: int, samples: int, seed: int, noise: float = NOISE, hidden: float = 0
) -> Simulation:
    """A tenth of the genes regulate, and the share `hidden` of those is not measured."""
    if genes * samples > MOST_VALUES:
        raise InputError(f"A simulation has at most {MOST_VALUES:,} values: genes times samples.")
    rng = np.random.default_rng(seed)
    regulators = max(2, genes // 10)
    free = max(1, regulators // 3)
    inputs = _wiring(genes, regulators, free, rng)
    own = rng.standard_normal((genes, samples))
    levels = own.copy()

    def response(gene: int) -> Floats:
        drives = [
            RESPONSES[i.kind](levels[i.source], i.midpoint, i.steepness) for i in inputs[gene]
        ]
        drive = _standardised(np.sum(drives, axis=0))
        return _standardised(drive / 2 + own[gene] if gene < free else drive + noise * own[gene])

    for _ in range(30):  # damped steps take the regulators, with their loops, to a steady state
        for gene in filter(inputs.__getitem__, range(regulators)):
            levels[gene] += 0.6 * (response(gene) - levels[gene])
    for gene in range(regulators, genes):
        levels[gene] = response(gene)

    names = [f"TF{gene + 1}" if gene < regulators else f"G{gene + 1}" for gene in range(genes)]
    unseen = rng.permutation(regulators)[: min(round(hidden * regulators), regulators - 1)]
    seen = np.setdiff1d(range(genes), unseen)
    return Simulation(
        [names[gene] for gene in seen],
        [names[gene] for gene in seen if gene < regulators],
        [(names[i.source], names[gene], i.kind) for gene in range(genes) for i in inputs[gene]],
        levels[seen],
    )


def _wiring(genes: int, regulators: int, free: int, rng: np.random.Generator) -> list[list[Input]]:
    """Regulators that have many targets are likelier to gain more, which makes hubs."""
    sources: list[list[int]] = [[] for _ in range(genes)]
    appeal = np.ones(regulators)
    for gene in range(free, genes):
        earlier = appeal[:gene]
        count = min(len(earlier), rng.choice([1, 2], p=[0.6, 0.4]))
        chosen = rng.choice(len(earlier), count, replace=False, p=earlier / earlier.sum()).tolist()
        if count == 2 and sources[chosen[0]] and rng.random() < FEED_FORWARD:
            chosen[1] = sources[chosen[0]][0]
        sources[gene] = chosen
        appeal[chosen] += 0.5
    for gene in range(free, regulators):
        for top in sources[sources[gene][0]][:1] if sources[gene][0] >= free else []:
            if (
                top < free
                and not sources[top]
                and top not in sources[gene]
                and rng.random() < FEEDBACK
            ):
                sources[top] = [gene]

    def drawn(source: int) -> Input:
        kind = str(rng.choice(list(RESPONSES), p=SHARES))
        return Input(source, kind, rng.normal(0, 0.3), rng.uniform(2, 4))

    return [list(map(drawn, each)) for each in sources]


def _standardised(level: Floats) -> Floats:
    return np.asarray((level - level.mean()) / level.std())
