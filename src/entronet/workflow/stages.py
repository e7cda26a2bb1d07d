"""A plan as plain data. Snakemake and its jobs on other machines read it without planning again."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from entronet.core.files import PACKAGE, text_digest, write_text

# A wheel carries the Snakefile, rules and scripts inside the package. A checkout has them on top.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parent.parent
PLAN_VARIABLE = "ENTRONET_PLAN"


@dataclass(frozen=True)
class Stage:
    """One stage of one dataset's analysis. The estimates are for one of its jobs, on one core."""

    name: str
    key: str
    settings: dict[str, Any]
    reads: list[str]  # keys
    files: dict[str, str]  # the user's, by role
    chunks: int
    seconds: float
    memory_mb: float
    disk_mb: float

    @property
    def folder(self) -> str:
        return f"cache/{self.name}/{self.key}"


@dataclass(frozen=True)
class Plan:
    """The stages of all datasets. Datasets share those that are the same."""

    slurm: dict[str, Any]
    stages: dict[str, Stage] = field(default_factory=dict)  # by key
    results: dict[str, str] = field(default_factory=dict)  # the last key of each folder in results/
    studies: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # for the user, before any job starts

    def before(self, key: str) -> list[Stage]:
        """A stage and all on which it rests, earliest first."""
        found: dict[str, Stage] = {}

        def visit(stage: Stage) -> None:
            for earlier in stage.reads:
                if earlier not in found:
                    visit(self.stages[earlier])
            found[stage.key] = stage

        visit(self.stages[key])
        return list(found.values())

    def save(self, folder: Path) -> Path:
        text = json.dumps(vars(self), default=vars)
        path = folder.absolute() / "cache" / "plan" / text_digest(text) / "plan.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, text)
        return path


def load_plan(path: Path) -> Plan:
    content = json.loads(path.read_text())
    return Plan(**content | {"stages": {k: Stage(**s) for k, s in content["stages"].items()}})


def stamp(result: str, key: str) -> str:
    """The empty file that says which run a result is from."""
    return f"results/{result}/.run-{key}"
