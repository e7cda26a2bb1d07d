"""Who regulates whom, from time courses and perturbations. docs/experiments.md has the method."""

from dataclasses import dataclass
from typing import Any

from entronet.core.arrays import Floats, Integers

EVIDENCE = ("none", "time", "perturbation", "both")


@dataclass(frozen=True)
class Directed:
    """Edges from source to target with the best first. The score is the sum of the next four."""

    source: Integers
    target: Integers
    score: Floats
    static: Floats
    lag: Floats
    effect: Floats
    hub: Floats
    spearman: Floats
    evidence: Integers  # what tells this direction from the other, as a place in EVIDENCE
    genes: list[str]
    summary: dict[str, Any]  # `figures` for provenance.json, a `line` to print, and `warnings`
