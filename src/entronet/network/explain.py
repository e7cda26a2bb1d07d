"""Why one pair is in a network, or is not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial

import numpy as np

from entronet.core.arrays import LANES, Floats
from entronet.core.errors import InputError, a_few
from entronet.core.stage import Scope
from entronet.information.kernels import grid
from entronet.information.kernels.spearman import spearman
from entronet.network.criteria.definitions import judge
from entronet.network.criteria.evidence import Evidence
from entronet.network.criteria.neighbourhood import neighbourhood
from entronet.settings.labels import CRITERIA


@dataclass(frozen=True)
class Explanation:
    """What was found for one pair. Printing it gives the same in words."""

    genes: tuple[str, str]
    mi: float
    q: float
    """Among all pairs, as in the relevance network."""
    spearman: float
    significant: bool
    edge: dict[str, bool]
    """By criterion."""
    witness: dict[str, str]
    """The gene that removed the pair, for each criterion where one did."""
    legs: dict[str, tuple[float, float]]
    """Each of those genes' information with the two."""

    def __str__(self) -> str:
        x, y = self.genes
        q = "< 1e-06" if self.q < 1e-6 else f"= {self.q:.2g}"
        figures = f"Spearman {self.spearman:+.2f}, q {q} among all pairs"
        lines = [f"{x} and {y} share {self.mi:.3f} nats ({figures})."]
        if not self.significant:
            return f"{lines[0]}\nChance explains that, so the pair is in no network."
        for name in self.edge:
            verdict = f"an edge, as {_KEPT[name]}"
            if not self.edge[name]:
                verdict = "no edge, as too many of those that are this weak would be chance"
            if z := self.witness.get(name):
                with_x, with_y = self.legs[z]
                verdict = (
                    f"removed by {z}, which shares {with_x:.3f} nats with {x} and {with_y:.3f} "
                    f"with {y}"
                )
                if name == "zero_one":
                    verdict += "; given it, the two are independent"
            lines.append(f"{CRITERIA[name]}: {verdict}.")
        return "\n".join(lines)


_KEPT = {
    "relevance": "the pair is significant",
    "zero_one": "no witness makes the two independent",
    "aracne": "no witness has stronger links to both",
}


def explain(
    evidence: Evidence,
    scope: Scope,
    false: Mapping[str, float],
    first: str,
    second: str,
) -> Explanation:
    """Put one pair through the criteria. `false` has each `Network.false`, where it was cut."""
    binned = evidence.binned
    x, y = tested_pair(first, second, binned.genes, binned.sources)
    source, target = sorted((x, y))

    mi = partial(information, evidence.blocks)
    tile = neighbourhood(evidence.significant(), target - target % LANES)
    tile = replace(tile, edges=np.flatnonzero((tile.sources == source) & (tile.genes == target)))
    criteria = scope["network.criteria"]
    own = scope["network.dpi_tolerance"], scope["network.condition_on"]
    removers = {name: judge(name, evidence, *own)(tile) for name in criteria}
    witnesses = {name: int(z[0]) for name, z in removers.items() if len(z) and z[0] >= 0}
    place = binned.classes[source], binned.classes[target], grid.step_of(mi(x, y))
    chance = evidence.threshold.chance[place] if len(tile.edges) else np.inf
    ends = np.array([[x], [y]], np.int32)
    return Explanation(
        genes=(binned.genes[x], binned.genes[y]),
        mi=float(mi(x, y)),
        q=float(evidence.threshold.q_values[place]),
        spearman=float(spearman(binned.ranks, np.zeros(len(binned.genes), bool), *ends)[0]),
        significant=bool(len(tile.edges)),
        edge={name: bool(chance <= false[name]) and name not in witnesses for name in criteria},
        witness={name: binned.genes[z] for name, z in witnesses.items()},
        legs={binned.genes[z]: (float(mi(x, z)), float(mi(y, z))) for z in witnesses.values()},
    )


def information(blocks: Sequence[Floats], a: int, b: int) -> np.float32:
    """Of two genes, of which one is a source."""
    return np.float32(blocks[max(a, b) // LANES][max(a, b) % LANES, min(a, b)])


def tested_pair(first: str, second: str, genes: list[str], sources: int) -> tuple[int, int]:
    """The places of two names among the genes, of which the first `sources` are regulators."""
    x, y = _number(first, genes), _number(second, genes)
    if x == y:
        raise InputError("Name two different genes.")
    if min(x, y) >= sources:
        raise InputError(f"Neither {first} nor {second} is a regulator, so they were not tested.")
    return x, y


def _number(name: str, genes: list[str]) -> int:
    folded = [gene.casefold() for gene in genes]
    if name in genes:
        return genes.index(name)
    if folded.count(name.casefold()) == 1:
        return folded.index(name.casefold())
    near = get_close_matches(name, genes, 3)
    raise InputError(
        f"{name!r} is not among the genes that were analysed. "
        + (f"Close names: {a_few(near)}." if near else f"They are named like {a_few(genes)}.")
    )
