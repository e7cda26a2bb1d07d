"""Score predictions against a known network, by the protocol of DREAM5 (Marbach et al. 2012)."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from entronet.core.arrays import Integers, Mask

MOST_PREDICTIONS = 100_000


@dataclass(frozen=True)
class Gold:
    """Known edges, by the genes' numbers."""

    source: Integers
    target: Integers
    genes: int
    regulators: Mask | None  # the genes that a prediction may start from; None if all
    notes: list[str] = field(default_factory=list)  # on rows that were left out


@dataclass(frozen=True)
class Score:
    """A directed edge is *scored* if the known network says whether it is true."""

    edges: int
    scored: int
    true: int
    known: int
    precision: float
    recall: float
    f1: float
    aupr: float
    auroc: float
    chance: float
    """The precision of guessing."""
    curve: list[tuple[float, float]]
    """Recall and precision at up to 300 places down the list."""


def score(source: Integers, target: Integers, gold: Gold, *, directed: bool) -> Score:
    """Of edges with the best first. An undirected one counts in each direction that is allowed."""
    edges = len(source)
    if not directed:
        source, target = np.c_[source, target].ravel(), np.c_[target, source].ravel()
    allowed = (source != target) & (True if gold.regulators is None else gold.regulators[source])
    keys = source[allowed].astype(np.int64) * gold.genes + target[allowed]
    source, target = np.divmod(keys[np.sort(np.unique(keys, return_index=True)[1])], gold.genes)

    is_target = np.isin(np.arange(gold.genes), [gold.source, gold.target])
    is_source = is_target if gold.regulators is None else np.isin(range(gold.genes), gold.source)
    is_scored = is_source[source] & is_target[target]
    known_keys = gold.source.astype(np.int64) * gold.genes + gold.target
    hits = np.isin((source * gold.genes + target)[is_scored], known_keys)
    known, pairs = len(known_keys), int(is_source.sum()) * (int(is_target.sum()) - 1)

    true = int(hits.sum())
    found = hits[: is_scored[:MOST_PREDICTIONS].sum()].cumsum()
    places = sorted(set(map(int, np.geomspace(1, len(found), 300) if len(found) else ())))
    return Score(
        edges,
        len(hits),
        true,
        known,
        true / max(len(hits), 1),
        true / known,
        2 * true / (len(hits) + known),
        *_areas(found, known, pairs),
        known / pairs,
        [(float(found[k - 1] / known), float(found[k - 1] / k)) for k in places],
    )


def score_table(scores: Mapping[str, Score]) -> str:
    """Tab-separated text, with a line for each name."""
    names = [name for name in Score.__annotations__ if name != "curve"]
    lines = [["name", *names]]
    for name, each in scores.items():
        lines.append([name, *(str(round(getattr(each, column), 4)) for column in names)])
    return "".join("\t".join(line) + "\n" for line in lines)


def _areas(found: Integers, known: int, pairs: int) -> tuple[float, float]:
    """AUPR and AUROC, from the true edges found by each place. Unlisted pairs follow at random."""
    if not len(found):
        return known / pairs, 0.5
    listed, last, places = len(found), int(found[-1]), np.arange(1, len(found) + 1)
    area = float(np.trapezoid(found / places, found))
    rate = (known - last) / max(pairs - listed, 1)
    # The integral of precision over the unlisted pairs, each of which adds `rate` to the found.
    area += rate * (known - last + (last - rate * listed) * float(np.log(pairs / listed)))
    false = np.r_[0, places - found, pairs - known]
    roc = float(np.trapezoid(np.r_[0, found, known], false))
    return area / (known - 1), roc / known / max(pairs - known, 1)
