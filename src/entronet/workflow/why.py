"""`entronet why`: the evidence behind a result, from the cache."""

import json
from pathlib import Path

from entronet.config import load_settings
from entronet.discretize import Binned
from entronet.errors import InputError
from entronet.null import TripletNull
from entronet.pairs import block_shapes
from entronet.threshold import Threshold
from entronet.triplets.evidence import Evidence
from entronet.triplets.why import Explanation, explain
from entronet.workflow.publish import NEEDS, cache_format
from entronet.workflow.store import load, map_blocks


def explain_result(result: Path, first: str, second: str) -> Explanation:
    if not (result / NEEDS).is_file():
        raise InputError(f"{result} is not a run's folder, such as results/example.")
    needs = json.loads((result / NEEDS).read_text())
    project = result.resolve().parent.parent
    stages = {Path(stage).parent.name: project / stage for stage in needs["stages"]}
    provenance = json.loads((result / "provenance.json").read_text())
    settings = load_settings(provenance["settings"])
    blocks = _whole_set(stages["pairs"])
    if needs["format"] != cache_format() or not blocks or not stages["threshold"].is_dir():
        raise InputError(
            "The evidence for this result is no longer in the cache. Make it again with: "
            f"entronet run --config {result / 'config.yaml'} --out {project}"
        )
    binned = load(stages["discretize"] / "binned.npz", Binned)
    evidence = Evidence(
        binned,
        map_blocks(blocks, block_shapes(len(binned.genes), binned.sources)),
        load(stages["threshold"] / "threshold.npz", Threshold),
        load(stages["triplet_null"] / "null.npz", TripletNull)
        if "triplet_null" in stages
        else None,
    )
    return explain(
        evidence, settings.for_criteria(), provenance["expected_false_edges"], first, second
    )


def _whole_set(folder: Path) -> list[Path]:
    """The files of any one number of chunks, as all give the same blocks."""
    for first in folder.glob("1-of-*.f32"):
        chunks = int(first.stem.rpartition("-")[2])
        paths = [folder / f"{chunk + 1}-of-{chunks}.f32" for chunk in range(chunks)]
        if all(path.exists() for path in paths):
            return paths
    return []
