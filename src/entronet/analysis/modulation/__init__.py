"""Genes that change the link between two others. docs/experiments.md has the method."""

from dataclasses import dataclass
from typing import Any

from entronet.core.arrays import Floats, Integers

EFFECTS = ("switches on", "switches off", "strengthens", "weakens", "reverses")
"""What more of a modulator does to a link."""


@dataclass(frozen=True)
class Modulators:
    """The significant triplets with the best first, and then the modulators with the best first."""

    modulator: Integers  # a place in `names`
    source: Integers
    target: Integers
    score: Floats
    q: Floats
    effect: Integers  # a place in EFFECTS
    low: Floats  # the pair's correlation in the third of the samples with least of the modulator
    high: Floats
    genes: list[str]
    names: list[str]
    edges: Integers  # the significant pairs of each modulator, listed or not
    tested: Integers
    best: Floats  # its highest score
    summary: dict[str, Any]  # `figures` for provenance.json, a `line` to print, and `warnings`
