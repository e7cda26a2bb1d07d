"""Write a result that was computed in memory."""

import warnings
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from entronet.core.chain import InMemory
from entronet.core.files import file_digest, text_digest
from entronet.core.stage import History, Parent
from entronet.workflow.planner import last_stages
from entronet.workflow.publish import replace_result
from entronet.workflow.receipts import installed
from entronet.workflow.results import check_place


def save_result(stages: InMemory, folder: Path) -> None:
    """Run the stages that are left, and make `folder` hold the outputs that have a place."""
    check_place(folder)
    name, matrix = folder.resolve().name, np.ascontiguousarray(stages.one("prepare").values)
    inputs = {"source": {"file": "a matrix in Python", "sha256": sha256(matrix.data).hexdigest()}}
    for role, path in stages.scope.get("files", {}).items():
        inputs[role] = {"file": Path(path).name, "sha256": file_digest(Path(path))}
    stages = stages.under({"name": name, "inputs": inputs}, History(installed()))
    for last in last_stages():
        stages.follow(Parent(last))
    settings = {"datasets": {"python": stages.scope["dataset"]}} | stages.scope["settings"]
    provenance = {"settings": settings, "inputs": inputs, **stages.one("report")}
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=folder) as scratch:
        places = {}
        for stage, scope, values in stages.made():
            for key, output in stage.outputs.items():
                if output.place is None:
                    continue
                path = Path(scratch, stage.name, output.file.format_map(scope))
                if path not in places:  # variants share their earlier stages
                    path.parent.mkdir(exist_ok=True)
                    output.write(values[key], path)
                    places[path] = output.place_of(path.name)
        stamp = folder / f".run-{text_digest(str(provenance))}"
        for note in replace_result(places, [], provenance | {"versions": installed()}, stamp):
            warnings.warn(note, stacklevel=3)
