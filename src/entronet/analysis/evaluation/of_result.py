"""Score a result's networks and its rankings against the gold standard."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from entronet.analysis.direction import Directed
from entronet.analysis.evaluation import Gold, score, score_table
from entronet.core.size import Cost
from entronet.core.stage import Output, Parent, stage
from entronet.core.store import save_json, save_text
from entronet.network.costs import most_edges
from entronet.network.edges import Network
from entronet.network.variants import NETWORKS
from entronet.ranking import Ranking


class Evaluation(NamedTuple):
    scores: dict[str, Any]  # "scores" by name, and "notes"
    table: str


@stage(
    parents={
        "gold": Parent("gold"),
        "networks": NETWORKS,
        "ranking": Parent("ranking"),
        "directed": Parent("directed"),
    },
    outputs={
        "scores": Output("scores.json", save_json),
        "table": Output("evaluation.tsv", save_text, place=""),
    },
    when=lambda scope: scope["dataset.gold_standard"],
    cost=lambda size, scope: Cost(most_edges(size, scope), 200 * most_edges(size, scope)),
)
def evaluate(
    gold: Gold, networks: Iterable[Network], ranking: Ranking | None, directed: Directed | None
) -> Evaluation:
    """Each list's score."""
    scores = {n.criterion: score(n.source, n.target, gold, directed=False) for n in networks}
    if ranking:
        scores["ranking"] = score(ranking.source, ranking.target, gold, directed=False)
    if directed:
        scores["directed"] = score(directed.source, directed.target, gold, directed=True)
    plain = {name: vars(each) for name, each in scores.items()}
    return Evaluation({"scores": plain, "notes": gold.notes}, score_table(scores))
