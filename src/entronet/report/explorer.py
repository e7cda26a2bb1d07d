"""The lists of pairs and the names of genes that the page's explorer needs, within a fixed size."""

from typing import Any

import numpy as np

from entronet.analysis.direction import EVIDENCE, Directed
from entronet.core.arrays import Integers, columns
from entronet.core.dataset import Dataset
from entronet.genes.symbols import by_symbol
from entronet.network.edges import Network, Pairs, degrees, places_in_groups
from entronet.ranking import Ranking
from entronet.report.packing import packed
from entronet.report.summary import Run
from entronet.settings.labels import NAMES

MOST_BYTES = 6_000_000
"""The room in the page for all lists' pairs. Base64 adds a third."""
LOOKED_AT = 1_000_000
"""The best pairs of a dense network, among which each gene's are sought."""
SHOWN = (
    *("source", "target", "mi", "q", "score", "spearman"),
    *("support", "cohorts", "cohorts_measured", "evidence"),
)


def lists_of(run: Run) -> dict[str, Network | Ranking | Directed]:
    """By the name of their file, which is also that in a gene's address."""
    ranked = {"ranking": run.ranking, "directed": run.directed}
    return {**run.networks, **{name: own for name, own in ranked.items() if own}}


def explorer_data(run: Run) -> dict[str, Any]:
    """The shortest list is served first, so that the others share what it leaves."""
    lists, room = lists_of(run), MOST_BYTES
    described: dict[str, Any] = {}
    for name in sorted(lists, key=lambda name: len(lists[name].source)):
        pairs = lists[name]
        shown = {title: own for title, own in columns(pairs).items() if title in SHOWN}
        width = 4 * len(shown) - (4 if len(pairs.genes) <= 2**16 else 0)
        held, whole = best_at_each_gene(pairs, room // (len(lists) - len(described)) // width)
        room -= len(held) * width
        described[name] = {
            "key": name,
            "name": NAMES[name],
            "total": len(pairs.source),
            "titles": list(shown),
            "columns": {title: packed(own[held]) for title, own in shown.items()},
            "degree": packed(degrees(pairs)),
            "whole": packed(whole),
        }
    return {
        "genes": run.main.genes,
        "regulators": len(run.dataset.regulators or []),
        "lists": [described[name] for name in lists],
        "evidence": EVIDENCE,
    } | other_names(run.dataset)


def best_at_each_gene(pairs: Pairs, room: int) -> tuple[Integers, Integers]:
    """The places of `room` pairs, and for each gene how many of its best they hold without a gap.

    Every gene's best pair comes before any gene's second. A pair that is held for one of its genes
    may lie beyond a gap in the other's list, and must not be shown there.
    """
    if len(pairs.source) <= room:
        return np.arange(len(pairs.source)), degrees(pairs)
    small = np.min_scalar_type(len(pairs.genes))  # which NumPy sorts by radix
    ends = np.c_[pairs.source[:LOOKED_AT], pairs.target[:LOOKED_AT]].astype(small)
    places = places_in_groups(ends.ravel()).reshape(-1, 2)
    order = np.argsort(np.minimum(*places.T).astype(small), kind="stable")
    whole = np.bincount(ends.ravel(), minlength=len(pairs.genes)).astype(places.dtype)
    np.minimum.at(whole, ends[order[room:]].ravel(), places[order[room:]].ravel())
    return np.sort(order[:room]), whole


def other_names(dataset: Dataset) -> dict[str, Any]:
    """The genes that were dropped, by the step that did it, and other names for all genes."""
    analysed = set(dataset.features)
    steps = {gene: step for step, genes in dataset.dropped.items() for gene in genes}
    dropped: dict[str, list[str]] = {}
    for gene, step in steps.items():
        if gene not in analysed:
            dropped.setdefault(step, []).append(gene)
    aliases = [(name, gene) for gene, name in dataset.identifiers.items() if gene in analysed]
    if dataset.organism:
        current = by_symbol(dataset.organism)
        ours = {current[gene]: gene for gene in [*steps, *dataset.features] if gene in current}
        aliases += [(old, ours[new]) for old, new in current.items() if ours.get(new, old) != old]
    return {"dropped": list(dropped.items()), "aliases": aliases}
