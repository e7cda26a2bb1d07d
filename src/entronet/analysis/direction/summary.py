"""Say what the experiments told of direction, and what they could not."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from entronet.analysis.direction.effect import Effects
from entronet.analysis.direction.lag import FEWEST_INTERVALS, Intervals
from entronet.core.arrays import Floats, Integers
from entronet.core.errors import a_few, counted
from entronet.ranking import Embedding

SHOWN = 100
"""The best edges, of which the summary says how many have a direction."""


def summary(
    evidence: Integers, by_time: float | None, effects: Effects | None, warnings: list[str]
) -> dict[str, Any]:
    """`by_time` is the weight of time, if times were declared."""
    weights = {} if by_time is None else {"time": round(by_time, 2)}
    if effects:
        weights["perturbations"] = round(float(effects.weights.mean()), 2)
    best = evidence[:SHOWN]
    line = f"Direction: told for {np.count_nonzero(best)} of the best {counted(len(best), 'edge')}."
    if weights:
        shown = ", ".join(f"{kind} {weight:.2f}" for kind, weight in weights.items())
        line += f" Weight of the evidence, from 0 to 1: {shown}."
    if not evidence.any():
        warnings = [
            *warnings,
            "These data tell the direction of no edge. directed.tsv has the pairs in order of "
            "promise, but any of them may run the other way.",
        ]
    figures = {"edges_told": int(np.count_nonzero(evidence)), "weights": weights}
    return {"figures": figures, "line": line, "warnings": warnings}


def on_time(intervals: Intervals | None, weight: float) -> Iterator[str]:
    if intervals is None:
        yield (
            f"Time tells no direction here: the courses have fewer than {FEWEST_INTERVALS} "
            "intervals from one time to the next."
        )
    elif not weight:
        yield (
            "Time tells no direction here, and was given no weight: the regulators' past does not "
            "reliably explain a gene's next value."
        )


def on_perturbations(
    embedding: Embedding, changed: dict[int, list[int]], unknown: list[str], trust: Floats
) -> Iterator[str]:
    genes, sources = embedding.genes, embedding.sources
    unused = {
        "not among the analysed genes": unknown,
        "not among the regulators": [genes[at] for at in changed if at >= sources],
        "given no weight, as neither the gene itself moved nor its samples agree": [
            genes[at] for at in changed if at < sources and not trust[at]
        ],
    }
    for reason, names in unused.items():
        if names:
            verb = "was" if len(names) == 1 else "were"
            yield f"{counted(len(names), 'perturbed gene')} {verb} {reason}: {a_few(names)}."
    if not changed and not unknown:
        yield "No sample names a perturbed gene."
