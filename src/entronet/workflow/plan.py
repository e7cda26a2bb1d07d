"""Name each stage's work by a key, so that nothing is computed twice and nothing stale is used.

A key is a digest of the stage's settings, its code, and the keys of the stages that it reads. The
first key includes the bytes of the input files.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from entronet.errors import MIN_SAMPLES, InputError, a_few, counted
from entronet.fetch import locate
from entronet.files import PACKAGE, code_digest, file_digest
from entronet.settings import Settings, Source
from entronet.study import EXPERIMENTS
from entronet.workflow.groups import group_sizes

# A wheel carries the Snakefile, rules and scripts inside the package. A checkout has them on top.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parent.parent

_SHARED = "arrays.py dataset.py errors.py files.py threads.py workflow/job.py workflow/store.py"
CODE = {
    "read": f"readers unpack.py {_SHARED}",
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

    def __init__(self, settings: Settings, folder: Path = Path()) -> None:
        self.settings, self.folder = settings, folder
        self.stages: dict[str, Stage] = {}
        self.files: dict[str, dict[str, str]] = {}  # by the key of a stage that reads them
        self.results: dict[str, Stage] = {}  # by the name of their folder
        self.notes: list[str] = []  # of samples that are in no result
        for name, source in settings.datasets.items():
            self._dataset(name, source)
        self.study = self._study()

    def _study(self) -> Stage:
        seed = self.settings.seed
        parts = (self._add("experiment", name=name, seed=seed) for name in EXPERIMENTS)
        return self._add("publish", self._add("study_page", *parts), settings={"seed": seed})

    def _add(self, name: str, /, *reads: Stage, **settings: Any) -> Stage:
        content = json.dumps([name, _code(name), [stage.key for stage in reads], settings])
        key = hashlib.sha256(content.encode()).hexdigest()[:16]
        return self.stages.setdefault(key, Stage(name, key, settings, reads))

    def _dataset(self, name: str, source: Source) -> None:
        paths = locate(source, self.settings.geo)
        inputs = {role: {"file": p.name, "sha256": file_digest(p)} for role, p in paths.items()}
        _check_pins(source.sha256, {each["file"]: each["sha256"] for each in inputs.values()})
        digests = {role: each["sha256"] for role, each in inputs.items()}
        read = self._add(
            "read", sha256=digests, platform=source.platform, transpose=source.transpose
        )
        self.files.setdefault(read.key, {role: str(path) for role, path in paths.items()})
        choices = source.model_dump(mode="json", include={"select", "covariates", "split_by"})
        choices |= self.settings.normalize.model_dump() | self.settings.filter.model_dump()
        remake = {"datasets": {name: source.model_dump(mode="json", exclude_defaults=True)}}
        for group in self._groups(name, source, paths, read) if source.split_by else [""]:
            result = f"{name}-{group}" if group else name
            if result.casefold() in map(str.casefold, self.results):
                raise InputError(f"Two results would be called {result}. Rename a dataset.")
            prepared = self._add("prepare", read, group=group, **choices)
            self.results[result] = self._analysis(result, prepared, remake, inputs)

    def _groups(self, name: str, source: Source, paths: dict[str, Path], read: Stage) -> list[str]:
        """The groups that are large enough. The other samples are noted."""
        key = self._add("prepare", read, select=source.select, split_by=source.split_by).key
        sizes = group_sizes(source, paths, self.folder / "cache" / "groups" / f"{key}.json")
        kept = [group for group, size in sizes.items() if group and size >= MIN_SAMPLES]
        for group, size in sizes.items():
            if size and group not in kept:
                where = f"the group {group}, which is too small" if group else "no group"
                self.notes.append(f"{name}: left out {counted(size, 'sample')} in {where}.")
        return kept

    def _analysis(
        self, name: str, prepared: Stage, remake: dict[str, Any], inputs: dict[str, Any]
    ) -> Stage:
        settings, add = self.settings, self._add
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
        analysis = settings.model_dump(mode="json", exclude={"datasets", "chunks", "geo"})
        report = add("report", *networks, name=name, settings=analysis, inputs=inputs)
        expression = add("expression", prepared)
        return add("publish", expression, report, settings=remake | analysis, inputs=inputs)


@cache
def _code(stage: str) -> str:
    parts = [PACKAGE / part for part in CODE[stage].split()]
    return code_digest(PIPELINE / "scripts" / f"{stage}.py", *parts)


def _check_pins(pinned: Mapping[str, str], found: Mapping[str, str]) -> None:
    for name, digest in pinned.items():
        if name not in found:
            raise InputError(f"A checksum is pinned for {name}, but the files are {a_few(found)}.")
        if found[name] != digest.strip().lower():
            raise InputError(f"{name} is not the pinned file: its SHA-256 is {found[name]}.")
