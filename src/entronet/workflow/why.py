"""`entronet why`: what a result's own folder says about a pair."""

import csv
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from entronet.config import load_settings
from entronet.discretize import Binned
from entronet.errors import InputError
from entronet.files import read_json
from entronet.labels import CRITERIA
from entronet.null import TripletNull
from entronet.readers.edges import _name, read_genes
from entronet.threshold import Threshold
from entronet.triplets.evidence import Evidence, blocks_around
from entronet.triplets.why import Explanation, explain, in_words, tested_pair
from entronet.workflow.publish import EVIDENCE, evidence_format
from entronet.workflow.results import changed_files, is_ours, provenance
from entronet.workflow.store import load

Links = dict[tuple[str, str], tuple[float, ...]]
"""The information, q and Spearman correlation of edges, under both orders of their genes."""


def explain_result(result: Path, first: str, second: str) -> str:
    """From the result's evidence, or from its tables if another version of the code wrote that."""
    record = provenance(result)
    if not record:
        if is_ours(result) and not read_json(result / "provenance.json"):
            raise _damaged(result, "provenance.json")
        raise InputError(f"{result} is not a run's folder, such as results/example.")
    if record.get("evidence_format") == evidence_format():
        return str(_from_evidence(result, record, first, second))
    return "\n".join(_from_tables(result, record, first, second))


def _from_evidence(result: Path, record: Mapping[str, Any], first: str, second: str) -> Explanation:
    settings = load_settings(record["settings"])
    criteria = settings.for_criteria()

    def stored(name: str, kind: type) -> Any:
        try:
            return load(result / EVIDENCE / name, kind)
        except Exception:  # an .npz has checksums of its own, and many ways to fail them
            raise _damaged(result, f"{EVIDENCE}/{name}") from None

    binned = stored("binned.npz", Binned)
    pair = tested_pair(first, second, binned.genes, binned.sources)
    evidence = Evidence(
        binned,
        blocks_around(binned, settings.entropy.estimator, pair),
        stored("threshold.npz", Threshold),
        stored("null.npz", TripletNull) if "zero_one" in criteria else None,
    )
    return explain(evidence, criteria, record["expected_false_edges"], first, second)


def _from_tables(result: Path, record: Mapping[str, Any], first: str, second: str) -> Iterator[str]:
    """Which networks have the pair, and through which gene the others link it."""
    for name in changed_files(result, ["genes.tsv", *(f"{n}.tsv" for n in record["edges"])]):
        raise _damaged(result, name)
    genes, regulators = read_genes(result / "genes.tsv")
    sources = regulators or genes
    x, y = (genes[at] for at in tested_pair(first, second, genes, len(sources)))
    networks = {
        name: _links(result, f"{name}.tsv", record["edges"][name], {x, y})
        for name in CRITERIA
        if name in record["edges"]
    }
    links = {pair: link for each in reversed(networks.values()) for pair, link in each.items()}
    if (x, y) in links:
        yield in_words(x, y, *links[x, y])
    else:
        yield f"{x} and {y} are linked in no network."
    for name, each in networks.items():
        yield f"{CRITERIA[name]}: {'an' if (x, y) in each else 'no'} edge."
    if all((x, y) in each for each in networks.values()):
        return
    legs = {
        z: (links[x, z][0], links[y, z][0]) for z in sources if {(x, z), (y, z)} <= links.keys()
    }
    if legs:
        z = max(legs, key=lambda gene: min(legs[gene]))
        yield (
            f"Both are linked to {z}, which shares {legs[z][0]:.3f} nats with {x} and "
            f"{legs[z][1]:.3f} with {y}."
        )
    yield (
        "Another version of entronet made this result, so only its tables are known. "
        f"For the witnesses, make it anew: {_rerun(result)} --name NAME"
    )


def _links(result: Path, table: str, edges: int, genes: set[str]) -> Links:
    """The edges at some genes, from a table that should have so many edges in all."""
    links: Links = {}
    try:
        with (result / table).open(encoding="utf-8", newline="") as file:
            rows = csv.reader(file, delimiter="\t")
            next(rows, None)
            for source, target, mi, q, spearman, *_ in rows:
                if genes.intersection(pair := (_name(source), _name(target))):
                    links[pair] = links[pair[::-1]] = float(mi), float(q), float(spearman)
    except (OSError, ValueError, csv.Error):
        raise _damaged(result, table) from None
    if rows.line_num != edges + 1:
        raise _damaged(result, table)
    return links


def _rerun(result: Path) -> str:
    words = ["entronet", "run", "--config", str(result / "config.yaml")]
    if result.parent.name == "results" and result.parent.parent != Path():
        words += ["--out", str(result.parent.parent)]
    return shlex.join(words)


def _damaged(result: Path, name: str) -> InputError:
    return InputError(f"{result / name} is missing or damaged. Make it again: {_rerun(result)}")
