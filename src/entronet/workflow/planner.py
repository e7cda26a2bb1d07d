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
from entronet.core.files import text_digest
from entronet.core.size import Size
from entronet.core.stage import Parent, Scope, Stage
from entronet.settings.model import MOST_CHUNKS
from entronet.workflow.job import key_prefix
from entronet.workflow.stages import all_stages, code_key
from entronet.workflow.tasks import Plan, Task

CHUNK_SECONDS = 300
"""Long enough that a cluster's overhead is small, and short enough to lose."""
START_SECONDS, START_MB = 0.1, 120


class Planner(Chain[Task]):
    """Adds the tasks of one result to a plan.

    `contents` has the checksums of outputs that exist already, by their task's key. They stand for
    that key in later ones, so other code that gives the same bytes makes nothing else again.
    """

    def __init__(self, plan: Plan, scope: Scope, contents: Mapping[str, str] = {}) -> None:
        super().__init__(scope)
        self.plan, self.contents = plan, contents
        self.stages = all_stages()

    def make(self, stage: Stage, scope: Scope, parents: Mapping[str, Sequence[Task]]) -> Task:
        inputs = {role: self._paths(tasks, stage.parents[role]) for role, tasks in parents.items()}
        return self._add(stage, scope, parents, inputs)

    def publish(self, last: Iterable[str], provenance: Mapping[str, Any]) -> Task:
        """Add the task that copies to the result what some stages, and all before, have for it."""
        ends = [task for name in last for task in self.follow(Parent(name))]
        tasks = {task.key: task for end in ends for task in self.plan.before(end.key)}.values()
        places = {
            path: output.place_of(Path(path).name)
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
        cost, chunks = stage.cost(Size(*scope.get("size", ())), scope), 1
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
