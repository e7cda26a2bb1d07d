"""Name each stage's work by a key, so that nothing is computed twice and nothing stale is used.

A key is a digest of the stage's settings, its code, the bytes of the user's files that it reads,
and its parents' keys.
"""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from entronet.core.chain import Chain, files_of
from entronet.core.errors import MIN_SAMPLES, InputError, a_few, counted
from entronet.core.files import file_digest, text_digest
from entronet.core.size import Size
from entronet.core.stage import Parent, Scope, Stage
from entronet.io.fetch import locate
from entronet.settings.model import MOST_CHUNKS, Settings, Source
from entronet.workflow.job import key_prefix
from entronet.workflow.reading import group_sizes, read_now
from entronet.workflow.results import check_dataset, check_place
from entronet.workflow.stages import all_stages, code_key
from entronet.workflow.tasks import Plan, Task

CHUNK_SECONDS = 300
"""Long enough that a cluster's overhead is small, and short enough to lose."""
START_SECONDS, START_MB = 1, 300
_NOT_OF_THE_ANALYSIS = {"datasets", "chunks", "geo", "slurm"}


def make_plan(settings: Settings, folder: Path = Path(), *, is_named: bool = True) -> Plan:
    """Download and read what is not yet in `folder`'s cache, and lay out the other stages.

    Only under a name that the user gave may a result replace that of another dataset.
    """
    plan = Plan(settings.slurm.model_dump())
    for name, source in settings.datasets.items():
        _add_dataset(plan, settings, folder, name, source)
    inputs = [Path(path) for task in plan.tasks.values() for path in task.files.values()]
    for result, key in plan.results.items():
        check_place(folder / "results" / result, inputs)
        if not is_named:
            check_dataset(folder / "results" / result, plan.tasks[key].settings["provenance"])
    return plan


def plan_study(topic: str, seed: int, folder: Path = Path()) -> Plan:
    """The plan of one study."""
    plan, result = Plan(), f"studies/{topic}"
    check_place(folder / "results" / result)
    planner = Planner(plan, {"study": topic, "seed": seed})
    plan.results[result] = planner.publish(["study_page"], {"settings": {"seed": seed}}).key
    return plan


class Planner(Chain[Task]):
    """Adds the tasks of one result to a plan.

    `contents` has the checksums of outputs that exist already, by their task's key. They stand for
    that key in later ones, so other code that gives the same bytes makes nothing else again.
    """

    def __init__(
        self, plan: Plan, scope: Scope, size: Size | None = None, contents: Mapping[str, str] = {}
    ) -> None:
        super().__init__(scope)
        self.plan, self.size, self.contents = plan, size or Size(), contents
        self.stages = all_stages()

    def make(self, stage: Stage, scope: Scope, parents: Mapping[str, Sequence[Task]]) -> Task:
        inputs = {role: self._paths(tasks, stage.parents[role]) for role, tasks in parents.items()}
        return self._add(stage, scope, parents, inputs)

    def publish(self, last: Iterable[str], provenance: Mapping[str, Any]) -> Task:
        """Add the task that copies to the result what some stages, and all before, have for it."""
        ends = [task for name in last for task in self.follow(Parent(name))]
        tasks = {task.key: task for end in ends for task in self.plan.before(end.key)}.values()
        places = {
            path: f"{output.place or '.'}/{'' if output.holds else Path(path).name}"
            for task in tasks
            for name, output in self.stages[task.name].outputs.items()
            for path in task.paths(name)
            if output.place is not None
        }
        reports = [task for task in ends if task.name == "report"]
        inputs = {"copies": list(places), "summary": self._paths(reports, Parent("report"))}
        scope = {
            **self.scope,
            "places": list(places.values()),
            "entries": [task.folder for task in tasks],
            "provenance": provenance,
        }
        return self._add(self.stages["publish"], scope, {"copies": ends}, inputs)

    def _paths(self, tasks: Iterable[Task], parent: Parent) -> list[str]:
        output = self.stages[parent.stage].output_of(parent)
        return [path for task in tasks for path in task.paths(output)]

    def _add(
        self,
        stage: Stage,
        scope: Scope,
        parents: Mapping[str, Sequence[Task]],
        inputs: dict[str, list[str]],
    ) -> Task:
        settings, files = {name: scope[name] for name in stage.settings}, files_of(stage, scope)
        if files:
            settings["sha256"] = {role: scope["inputs"][role]["sha256"] for role in files}
        sources = [[self.contents.get(t.key, t.key) for t in tasks] for tasks in parents.values()]
        digest = text_digest(json.dumps([stage.name, code_key(stage.name), sources, settings]))
        prefix = key_prefix(settings)
        cost, chunks = stage.cost(self.size, scope), 1
        if stage.chunked:
            needed = math.ceil((START_SECONDS + cost.seconds) / CHUNK_SECONDS)
            chunks = scope["chunks"] or min(needed, MOST_CHUNKS)
        task = Task(
            name=stage.name,
            key=prefix + digest[len(prefix) :],
            settings=settings,
            reads=list(dict.fromkeys(task.key for tasks in parents.values() for task in tasks)),
            inputs=inputs,
            files=files,
            chunks=chunks,
            seconds=START_SECONDS + cost.seconds / chunks,
            memory_mb=START_MB + cost.memory_mb + cost.divided_memory_mb / chunks,
            disk_mb=cost.disk_mb / chunks,
        )
        return self.plan.tasks.setdefault(task.key, task)


def last_stages() -> list[str]:
    """Those that no other stage takes. A result has them, and all on which they rest."""
    stages = {name: stage for name, stage in all_stages().items() if name != "publish"}
    taken = {parent.stage for stage in stages.values() for parent in stage.parents.values()}
    return sorted(stages.keys() - taken)


def _add_dataset(plan: Plan, settings: Settings, folder: Path, name: str, source: Source) -> None:
    paths = locate(source, settings.geo)
    inputs = {role: {"file": p.name, "sha256": file_digest(p)} for role, p in paths.items()}
    pins = {each["file"]: each["sha256"] for each in inputs.values()}
    _check_pins(source.sha256, pins)
    analysis = settings.model_dump(mode="json", exclude=_NOT_OF_THE_ANALYSIS)
    remake = source.model_dump(mode="json", exclude_defaults=True) | {"sha256": pins}
    provenance = {"settings": {"datasets": {name: remake}} | analysis, "inputs": inputs}
    files = {role: str(path) for role, path in paths.items()}
    scope = settings.scope(source) | {"files": files, "inputs": inputs, "settings": analysis}

    (read,) = Planner(plan, scope).follow(Parent("read"))
    found, checksum, notes = read_now(read, folder)
    plan.notes.extend(notes)
    genes = min(
        found.genes, (settings.filter.most_variable or found.genes) + (found.regulators or 0)
    )
    for group, samples in group_sizes(found, source).items():
        if source.split_by and not (group and samples >= MIN_SAMPLES):
            where = f"the group {group}, which is too small" if group else "no group"
            if samples:
                plan.notes.append(f"{name}: left out {counted(samples, 'sample')} in {where}.")
            continue
        result = f"{name}-{group}" if group else name
        if result.casefold() in map(str.casefold, plan.results):
            raise InputError(f"Two results would be called {result}. Rename a dataset.")
        size = Size(
            found.rows, genes, min(found.regulators or genes, genes), samples, found.is_uneven
        )
        planner = Planner(
            plan, scope | {"group": group, "name": result}, size, {read.key: checksum}
        )
        plan.results[result] = planner.publish(last_stages(), provenance).key


def _check_pins(pinned: Mapping[str, str], found: Mapping[str, str]) -> None:
    for name, digest in pinned.items():
        if name not in found:
            raise InputError(f"A checksum is pinned for {name}, but the files are {a_few(found)}.")
        if found[name] != digest.strip().lower():
            raise InputError(f"{name} is not the pinned file: its SHA-256 is {found[name]}.")
