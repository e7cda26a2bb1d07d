"""`entronet compare`: the pairs that two networks share."""

from collections import Counter
from pathlib import Path

from entronet.core.errors import counted
from entronet.io.readers.edges import read_edges
from entronet.io.tables import as_cell


def overlap(first: Path, second: Path) -> tuple[str, str]:
    """The counts in words, and a table of all pairs. The order of a pair's genes does not count."""
    pairs: list[dict[frozenset[str], tuple[str, str]]] = []
    for edges in map(read_edges, (first, second)):
        pairs.append({frozenset(p): p for p in zip(edges.sources, edges.targets, strict=True)})
    every = pairs[0] | pairs[1]
    places = {pair: "second" if pair not in pairs[0] else "first" for pair in every}
    places |= dict.fromkeys(pairs[0].keys() & pairs[1].keys(), "both")
    counts = Counter(places.values())
    summary = (
        f"In both: {counted(counts['both'], 'pair')}, "
        f"{counts['both'] / max(len(every), 1):.0%} of those in either\n"
        f"Only in {first}: {counts['first']:,}\nOnly in {second}: {counts['second']:,}"
    )
    lines = ("\t".join([*map(as_cell, every[pair]), places[pair]]) + "\n" for pair in every)
    return summary, "source\ttarget\tin\n" + "".join(lines)
