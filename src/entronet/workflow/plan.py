"""Name each stage's work by a key, so that nothing is computed twice and nothing stale is used.

A key is a digest of the stage's settings, its code, and the keys of the stages that it reads. The
first key includes the bytes of the input files.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from entronet.errors import InputError
from entronet.files import PACKAGE, code_digest, file_digest
from entronet.settings import Files, Settings
from entronet.study import EXPERIMENTS

# A wheel carries the Snakefile, rules and scripts inside the package. A checkout has them on top.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parent.parent

_SHARED = "arrays.py dataset.py errors.py files.py threads.py workflow/job.py workflow/store.py"
CODE = {
    "read": f"readers {_SHARED}",
    "prepare": "prepare",
    "expression": "export.py",
    "discretize": "discretize",
    "pair_null": "kernels estimators null",
    "triplet_null": "kernels estimators null",
    "pairs": "kernels estimators pairs.py",
    "threshold": "threshold.py",
    "triplets": "triplets networks.py",
    "network": "export.py",
    "report": "report pages settings.py",
    "experiment": f"study information estimators kernels {_SHARED}",
    "study_page": "pages",
    "publish": "workflow/publish.py",
}
"""What each stage's script imports from the package, beyond the code of the stages before it."""


@dataclass(frozen=True)
class Stage:
    """One stage of one dataset's analysis."""

    name: str
    key: str
    settings: Mapping[str, Any]
    reads: tuple["Stage", ...]

    def before(self, name: str) -> list["Stage"]:
        """The stages of that name on which this one rests, or itself."""
        found = [self] if name == self.name else [s for r in self.reads for s in r.before(name)]
        return list({stage.key: stage for stage in found}.values())


class Plan:
    """The stages of all datasets. Datasets share those that are the same."""

    def __init__(self, settings: Settings) -> None:
        check_files(settings)
        self.settings = settings
        self.stages: dict[str, Stage] = {}
        self.files: dict[str, dict[str, str]] = {}  # by the key of a stage that reads them
        self.results = {
            name: self._dataset(name, files) for name, files in settings.datasets.items()
        }
        self.study = self._study()

    def _study(self) -> Stage:
        seed = self.settings.seed
        parts = (self._add("experiment", name=name, seed=seed) for name in EXPERIMENTS)
        return self._add("publish", self._add("study_page", *parts), settings={"seed": seed})

    def _add(self, name: str, /, *reads: Stage, **settings: Any) -> Stage:
        content = json.dumps([name, _code(name), [stage.key for stage in reads], settings])
        key = hashlib.sha256(content.encode()).hexdigest()[:16]
        return self.stages.setdefault(key, Stage(name, key, settings, reads))

    def _dataset(self, name: str, files: Files) -> Stage:
        settings, add = self.settings, self._add
        paths = {role: path for role, path in files if path is not None}
        digests = {role: file_digest(path) for role, path in paths.items()}
        read = add("read", sha256=digests)
        self.files.setdefault(read.key, {role: str(path) for role, path in paths.items()})
        prepared = add("prepare", read, method=settings.normalize.method)
        binned = add("discretize", prepared, **settings.discretize.model_dump())
        estimator = settings.entropy.estimator
        pairs = add("pairs", binned, estimator=estimator)
        null = add("pair_null", binned, estimator=estimator, seed=settings.seed)
        significant = add("threshold", pairs, null, fdr=settings.network.fdr)
        networks = []
        for criterion in settings.network.criteria:
            reads = [significant]
            if criterion == "zero_one":
                reads.append(add("triplet_null", binned, estimator=estimator, seed=settings.seed))
            edges = add("triplets", *reads, name=criterion, **settings.for_criterion(criterion))
            networks.append(add("network", edges, name=criterion))
        analysis = settings.model_dump(mode="json", exclude={"datasets", "chunks"})
        inputs = {
            role: {"file": path.name, "sha256": digests[role]} for role, path in paths.items()
        }
        report = add("report", *networks, name=name, settings=analysis, inputs=inputs)
        remake = {"datasets": {name: files.model_dump(mode="json")}, **analysis}
        return add("publish", add("expression", prepared), report, settings=remake, inputs=inputs)


@cache
def _code(stage: str) -> str:
    parts = [PACKAGE / part for part in CODE[stage].split()]
    return code_digest(PIPELINE / "scripts" / f"{stage}.py", *parts)


def check_files(settings: Settings) -> None:
    """Refuse a config with a file that is not there."""
    for files in settings.datasets.values():
        for role, path in files:
            if path is None or path.is_file():
                continue
            if re.fullmatch(r"(?i)(GSE|GDS|GPL)\d+", path.name) and not path.exists():
                raise InputError(
                    f"{path.name} is an accession, and this version does not download. "
                    "Save its file from GEO and give that."
                )
            cause = "is not a file" if path.exists() else "does not exist"
            raise InputError(f"The {role} file {path} {cause}.")
