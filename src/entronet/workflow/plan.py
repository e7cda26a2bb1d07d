"""Name each stage's work by a key, so that nothing is computed twice and nothing stale is used.

A key is a digest of the stage's settings, its code, and the keys of the stages that it reads. The
first key includes the bytes of the input files.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from entronet.core.errors import MIN_SAMPLES, InputError, a_few, counted
from entronet.core.files import PACKAGE, code_digest, file_digest, text_digest
from entronet.io.fetch import locate
from entronet.settings.model import Settings, Source
from entronet.study import STUDIES
from entronet.workflow.costs import Size, chunk_count, cost
from entronet.workflow.results import check_dataset, check_place
from entronet.workflow.stages import PIPELINE, Plan, Stage
from entronet.workflow.survey import group_sizes, outline

CODE = dict.fromkeys(
    [
        "read",
        "prepare",
        "gold",
        "expression",
        "discretize",
        "pair_null",
        "triplet_null",
        "pairs",
        "threshold",
        "triplets",
        "subsample",
        "network",
        "embedding",
        "candidates",
        "ranking",
        "evaluate",
        "exports",
        "report",
        "experiment",
        "study_page",
        "publish",
    ]
)
CHUNKED = ("pairs", "triplets", "candidates")


def make_plan(settings: Settings, folder: Path = Path(), *, is_named: bool = True) -> Plan:
    """Download and read what is not yet in `folder`'s cache, and lay out the other stages.

    Only under a name that the user gave may a result replace that of another dataset.
    """
    plan = Plan(settings.slurm.model_dump())
    for name, source in settings.datasets.items():
        _dataset(plan, settings, folder, name, source)
    inputs = [Path(path) for stage in plan.stages.values() for path in stage.files.values()]
    for result, key in plan.results.items():
        check_place(folder / "results" / result, inputs)
        if not is_named:
            check_dataset(folder / "results" / result, plan.stages[key].settings)
    add = _Adder(plan, settings, Size())
    for topic, experiments in STUDIES.items():
        parts = (add("experiment", topic=topic, **each, seed=settings.seed) for each in experiments)
        page = add("study_page", *parts, topic=topic)
        plan.studies[f"studies/{topic}"] = add(
            "publish", page, settings={"seed": settings.seed}
        ).key
    return plan


class _Adder:
    """Adds stages for data of one size."""

    def __init__(self, plan: Plan, settings: Settings, size: Size) -> None:
        self.plan, self.settings, self.size = plan, settings, size

    def __call__(
        self, stage: str, /, *reads: Stage, files: Mapping[str, Path] = {}, **own: Any
    ) -> Stage:
        keys, paths = [each.key for each in reads], {k: str(v) for k, v in files.items()}
        key = text_digest(json.dumps([stage, code_of(stage), keys, own]))
        kind = "zero_one" if (stage, own.get("name")) == ("triplets", "zero_one") else stage
        chunks = chunk_count(kind, self.size, self.settings) if stage in CHUNKED else 1
        estimates = cost(kind, self.size, self.settings, chunks)
        new = Stage(stage, key, own, keys, paths, chunks, *estimates)
        return self.plan.stages.setdefault(key, new)


def _dataset(plan: Plan, settings: Settings, folder: Path, name: str, source: Source) -> None:
    paths = locate(source, settings.geo)
    inputs = {role: {"file": p.name, "sha256": file_digest(p)} for role, p in paths.items()}
    pins = {each["file"]: each["sha256"] for each in inputs.values()}
    _check_pins(source.sha256, pins)
    gold = {role: paths.pop(role) for role in ["gold_standard"] if role in paths}
    digests = {role: inputs[role]["sha256"] for role in paths}
    how = source.model_dump(include={"platform", "transpose"}) | {"annotate": source.is_annotated}
    read = _Adder(plan, settings, Size())("read", files=paths, sha256=digests, **how)

    found, notes = outline(read, folder)
    plan.notes.extend(notes)
    genes = min(
        found.genes, (settings.filter.most_variable or found.genes) + (found.regulators or 0)
    )
    choices = source.model_dump(mode="json", include={"select", "covariates", "split_by", "unit"})
    choices |= settings.normalize.model_dump() | settings.filter.model_dump()
    remake = source.model_dump(mode="json", exclude_defaults=True) | {"sha256": pins}
    for group, samples in group_sizes(found, source).items():
        if source.split_by and not (group and samples >= MIN_SAMPLES):
            where = f"the group {group}, which is too small" if group else "no group"
            plan.notes.extend(
                [f"{name}: left out {counted(samples, 'sample')} in {where}."][:samples]
            )
            continue
        result = f"{name}-{group}" if group else name
        if result.casefold() in map(str.casefold, plan.results):
            raise InputError(f"Two results would be called {result}. Rename a dataset.")
        size = Size(
            found.rows, genes, min(found.regulators or genes, genes), samples, found.is_uneven
        )
        add = _Adder(plan, settings, size)
        prepared = add("prepare", read, group=group, **choices)
        known = [add("gold", prepared, files=gold, sha256={r: inputs[r]["sha256"]}) for r in gold]
        analysis = settings.model_dump(mode="json", exclude={"datasets", "chunks", "geo", "slurm"})
        lists = _analysis(add, prepared)
        scores = [add("evaluate", each, *lists) for each in known]
        shown = (
            add("expression", prepared),
            add("exports", *lists, seed=settings.seed),
            add("report", *lists, *scores, name=result, settings=analysis, inputs=inputs),
        )
        complete = {"datasets": {name: remake}} | analysis
        plan.results[result] = add("publish", *shown, settings=complete, inputs=inputs).key


def _analysis(add: _Adder, prepared: Stage) -> list[Stage]:
    """Add the stages from the bins on, and return those of the networks and the ranking."""
    settings = add.settings
    binning, criteria = settings.for_bins(), settings.for_criteria()
    estimator, seed = settings.entropy.estimator, settings.seed
    binned = add("discretize", prepared, **binning)
    pairs = add("pairs", binned, estimator=estimator)
    null = add("pair_null", binned, estimator=estimator, seed=seed)
    significant = add("threshold", pairs, null, fdr=settings.network.fdr)
    how = {"binning": binning, "test": settings.for_pairs(), "criteria": criteria}
    replicates = [
        add("subsample", prepared, number=number, **how)
        for number in range(settings.network.subsamples)
    ]
    found = []
    for name, own in criteria.items():
        reads = [significant]
        if name == "zero_one":
            reads.append(add("triplet_null", binned, estimator=estimator, seed=seed))
        edges = add("triplets", *reads, name=name, **own)
        found.append(add("network", edges, *replicates, name=name, fdr=settings.network.fdr))
    if settings.ranking.enabled:
        best = add("candidates", add("embedding", prepared), top=settings.ranking.top)
        found.append(add("ranking", best, top=settings.ranking.top))
    return found


@cache
def code_of(stage: str) -> str:
    parts = sorted(path.parent for path in PACKAGE.rglob("*/__init__.py"))
    return code_digest(PIPELINE / "scripts" / f"{stage}.py", *parts)


def _check_pins(pinned: Mapping[str, str], found: Mapping[str, str]) -> None:
    for name, digest in pinned.items():
        if name not in found:
            raise InputError(f"A checksum is pinned for {name}, but the files are {a_few(found)}.")
        if found[name] != digest.strip().lower():
            raise InputError(f"{name} is not the pinned file: its SHA-256 is {found[name]}.")
