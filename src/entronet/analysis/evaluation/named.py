"""From edges by name to edges by number."""

from collections.abc import Iterable, Sequence

import numpy as np

from entronet.analysis.evaluation import Gold, Score, score
from entronet.core.arrays import Integers
from entronet.core.errors import InputError, a_few, counted
from entronet.io.readers.edges import EdgeList


class Numbering:
    """Numbers for genes. A name also fits in another letter case, unless that is a gene too."""

    def __init__(self, genes: Sequence[str]) -> None:
        self.genes = genes
        self.folded = {gene.casefold(): at for at, gene in enumerate(genes)}
        self.exact = {gene: at for at, gene in enumerate(genes)}

    def __call__(self, names: Iterable[str]) -> Integers:
        """-1 for a name that is no gene."""
        found = (self.exact.get(name, self.folded.get(name.casefold(), -1)) for name in names)
        return np.fromiter(found, np.int64)


def gold_standard(known: EdgeList, number: Numbering, regulators: Sequence[str] | None) -> Gold:
    """The known edges that could be found among these genes."""
    source, target = number(known.sources), number(known.targets)
    genes = len(number.genes)
    is_regulator = np.isin(range(genes), number(regulators or number.genes))
    marks = np.array(known.scores or np.ones(len(source)))
    reasons = {
        "marked 0": marks == 0,
        # Where only the pairs that are no edges have a mark, or none are, the others need none.
        "with no mark": np.isnan(marks) & (marks == 0).any() & (abs(marks) > 0).any(),
        "with a gene that was not analysed": (source < 0) | (target < 0),
        "from a gene to itself": source == target,
        "from a gene that is not a listed regulator": ~is_regulator[source],
    }
    kept, left_out = np.ones(len(source), bool), {}
    for reason, applies in reasons.items():
        left_out[reason], kept = int(np.sum(kept & applies)), kept & ~applies
    edges = np.unique([source[kept], target[kept]], axis=1)
    left_out["listed before"] = int(kept.sum()) - edges.shape[1]
    counts = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items() if count)
    rows = counted(len(source), "row")
    note = [f"Of the gold standard's {rows}, left out {counts}."] if counts else []
    if edges.shape[1] < 2:
        raise InputError(
            f"The gold standard has under 2 edges that could be found. {''.join(note)} "
            f"It names {a_few(known.sources)}; the genes are {a_few(number.genes)}."
        )
    return Gold(edges[0], edges[1], genes, is_regulator if regulators else None, note)


def score_list(
    predicted: EdgeList,
    known: EdgeList,
    genes: Sequence[str] | None,
    regulators: Sequence[str] | None,
    directed: bool | None,
) -> tuple[Score, list[str]]:
    """Score anyone's predictions. The notes say what was assumed and what was left out."""
    notes = []
    if genes is None:
        named = dict.fromkeys(predicted.sources + predicted.targets)
        folded = {name.casefold() for name in named}
        others = [
            n for n in dict.fromkeys(known.sources + known.targets) if n.casefold() not in folded
        ]
        if named and len(others) == len({*known.sources, *known.targets}):
            raise InputError(
                f"The edges have no gene in common with the gold standard. They name "
                f"{a_few(named)}; it names {a_few(others)}."
            )
        genes = [*named, *{name.casefold(): name for name in others}.values()]
        if regulators is None and 2 * len(set(predicted.sources)) < len(named):
            regulators = predicted.sources + known.sources
            notes.append("Took it that only regulators could be sources, as few genes are.")
        elif regulators is None:
            notes.append("Took it that any gene could be a source. Otherwise give the regulators.")
    number = Numbering(genes)
    gold = gold_standard(known, number, regulators)
    ends = np.array([number(predicted.sources), number(predicted.targets)])
    steps = np.diff([each for each in predicted.scores or [] if not np.isnan(each)])
    if (steps > 0).any() and (steps < 0).any():
        ends = ends[:, np.argsort(np.negative(predicted.scores or []), kind="stable")]
        notes.append("Sorted the edges by their third column, highest first.")
    if unknown := int((ends < 0).any(axis=0).sum()):
        notes.append(f"Left out {counted(unknown, 'edge')} with a gene that was not analysed.")
    if directed is None:
        directed = predicted.is_directed or not predicted.is_ours
    source, target = ends[:, (ends >= 0).all(axis=0)]
    return score(source, target, gold, directed=directed), notes + gold.notes
