"""A plan as plain data. Snakemake and its jobs on other machines read it without planning again."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from entronet.core.files import text_digest, write_text
from entronet.core.stage import STAGES

PLAN_VARIABLE = "ENTRONET_PLAN"


@dataclass(frozen=True)
class Task:
    """One stage with its settings and inputs. The estimates are for one job, on one core."""

    name: str
    key: str
    settings: dict[str, Any]
    reads: list[str]  # keys
    inputs: dict[str, list[str]]  # paths in the cache, by role
    files: dict[str, str]  # the user's, by role
    chunks: int
    seconds: float
    memory_mb: float
    disk_mb: float

    @property
    def folder(self) -> str:
        return f"cache/{self.name}/{self.key}"

    def paths(self, output: str) -> list[str]:
        """An output's file in each chunk."""
        pattern = f"{self.folder}/{STAGES[self.name].outputs[output].file}"
        chunks = ({"chunk": chunk + 1, "chunks": self.chunks} for chunk in range(self.chunks))
        return [pattern.format_map(self.settings | chunk) for chunk in chunks]


@dataclass(frozen=True)
class Plan:
    """The tasks of all datasets. Datasets share those that are the same."""

    slurm: dict[str, Any] = field(default_factory=dict)
    tasks: dict[str, Task] = field(default_factory=dict)  # by key
    results: dict[str, str] = field(default_factory=dict)  # the last key of each folder in results/
    cpus: int = 0
    """If the run has all of the machine: the threads of any job, whatever cores it claims."""
    notes: list[str] = field(default_factory=list)  # for the user, before any job starts

    def before(self, key: str) -> list[Task]:
        """A task and all on which it rests, earliest first."""
        found: dict[str, Task] = {}

        def visit(task: Task) -> None:
            for earlier in task.reads:
                if earlier not in found:
                    visit(self.tasks[earlier])
            found[task.key] = task

        visit(self.tasks[key])
        return list(found.values())

    def save(self, folder: Path) -> Path:
        text = json.dumps(vars(self), default=vars)
        path = folder.absolute() / "cache" / "plan" / text_digest(text) / "plan.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, text)
        return path


def load_plan(path: Path) -> Plan:
    content = json.loads(path.read_text())
    return Plan(**content | {"tasks": {k: Task(**s) for k, s in content["tasks"].items()}})


def stamp(result: str, key: str) -> str:
    """The empty file that says which run a result is from."""
    return f"results/{result}/.run-{key}"
