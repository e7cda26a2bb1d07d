"""`entronet why`: what a result's own folder says about a pair."""

import csv
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from entronet.core.chain import InMemory
from entronet.core.errors import InputError
from entronet.core.files import read_json
from entronet.core.store import load
from entronet.information.kernels.witnesses import TIE
from entronet.io.readers.choices import AS_WRITTEN
from entronet.io.readers.edges import read_genes, unescaped
from entronet.io.readers.files import read_files
from entronet.network.criteria.evidence import Evidence, blocks_around
from entronet.network.discretize import Binned
from entronet.network.explain import Explanation, explain, information, tested_pair
from entronet.network.null.triplets import TripletNull
from entronet.network.threshold import Threshold
from entronet.settings.labels import CRITERIA
from entronet.settings.loading import load_settings
from entronet.workflow.publish import evidence_format
from entronet.workflow.results import changed_files, is_ours, provenance
from entronet.workflow.stages import all_stages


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
    scope = load_settings(record["settings"]).scope()
    estimator = scope["entropy.estimator"]

    def stored(stage: str, kind: type) -> Any:
        (output,) = all_stages()[stage].outputs.values()
        name = f"{output.place}/{output.file}"
        try:
            return load(result / name, kind)
        except Exception:  # an .npz has checksums of its own, and many ways to fail them
            raise _damaged(result, name) from None

    binned = stored("discretize", Binned)
    pair = tested_pair(first, second, binned.genes, binned.sources)
    evidence = Evidence(
        binned,
        blocks_around(binned, estimator, pair),
        stored("threshold", Threshold),
        stored("triplet_null", TripletNull) if "zero_one" in record["edges"] else None,
        estimator,
    )
    return explain(evidence, scope, record["expected_false_edges"], first, second)


def _from_tables(result: Path, record: Mapping[str, Any], first: str, second: str) -> Iterator[str]:
    """Which networks have the pair, and its strongest witness by the stored matrix and settings."""
    tables = {name: f"{name}.tsv" for name in CRITERIA if name in record["edges"]}
    for name in changed_files(result, ["genes.tsv", "expression.tsv.gz", *tables.values()]):
        raise _damaged(result, name)
    settings = load_settings(record["settings"])
    matrix = read_files({"source": result / "expression.tsv.gz"}, AS_WRITTEN)
    names = list(map(unescaped, matrix.features))
    matrix = replace(matrix, features=names, regulators=read_genes(result / "genes.tsv")[1])
    scope = settings.scope() | {"discretize.bins": record["bins"]}
    binned = InMemory(scope, {"prepare": matrix}).one("discretize")
    genes, (x, y) = binned.genes, tested_pair(first, second, binned.genes, binned.sources)
    mi = partial(information, blocks_around(binned, settings.entropy.estimator, (x, y)))
    yield f"{genes[x]} and {genes[y]} share {mi(x, y):.3f} nats."
    is_edge = {
        name: _has_edge(result, table, record["edges"][name], {genes[x], genes[y]})
        for name, table in tables.items()
    }
    yield from (f"{CRITERIA[name]}: {'an' if has else 'no'} edge." for name, has in is_edge.items())
    if all(is_edge.values()) or not is_edge.get("relevance", True):
        return
    legs = {z: min(mi(x, z), mi(y, z)) for z in range(binned.sources) if z not in (x, y)}
    z = max(legs, key=lambda gene: float(legs[gene]), default=None)
    if z is not None and legs[z] > mi(x, y) + TIE:
        yield (
            f"Its strongest witness is {genes[z]}, which shares {mi(x, z):.3f} nats with "
            f"{genes[x]} and {mi(y, z):.3f} with {genes[y]}."
        )
    yield (
        "Another version of entronet made this result, so its tests are not repeated. "
        f"For those, make it anew: {_rerun(result)} --name NAME"
    )


def _has_edge(result: Path, table: str, edges: int, pair: set[str]) -> bool:
    """In a table that should have so many edges in all."""
    found = False
    try:
        with (result / table).open(encoding="utf-8", newline="") as file:
            rows = csv.reader(file, delimiter="\t")
            next(rows, None)
            for source, target, *_ in rows:
                found |= {unescaped(source), unescaped(target)} == pair
    except (OSError, ValueError, csv.Error):
        raise _damaged(result, table) from None
    if rows.line_num != edges + 1:
        raise _damaged(result, table)
    return found


def _rerun(result: Path) -> str:
    words = ["entronet", "run", "--config", str(result / "config.yaml")]
    if result.parent.name == "results" and result.parent.parent != Path():
        words += ["--out", str(result.parent.parent)]
    return shlex.join(words)


def _damaged(result: Path, name: str) -> InputError:
    return InputError(f"{result / name} is missing or damaged. Make it again: {_rerun(result)}")
