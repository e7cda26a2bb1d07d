"""The functions with which rules find their inputs and call their scripts."""

import json
import sys
from collections.abc import Callable, Iterable
from typing import Any

from snakemake.io import ancient

from entronet.config import load_settings
from entronet.errors import InputError
from entronet.workflow.job import ERROR, Job
from entronet.workflow.plan import PIPELINE, Plan


class Wiring:
    """Turns a plan into paths and commands. Paths are `cache/STAGE/{key}/FILE`."""

    def __init__(self, config: dict[str, Any]) -> None:
        try:
            self.plan = Plan(load_settings(config))
        except (InputError, OSError) as error:
            sys.exit(f"{ERROR}{error}")

    def results(self, rules: Iterable[Any]) -> Callable[[Any], list[str]]:
        """All files of all datasets."""

        def paths(wildcards: Any) -> list[str]:
            if not self.plan.results:
                sys.exit(
                    f"{ERROR}There is no dataset. Name a file, or list 'datasets' in the config."
                )
            return [
                path for rule in rules if rule.name.startswith("publish_") for path in rule.output
            ]

        return paths

    def cached(self, pattern: str, key: str | None = None) -> Any:
        """An earlier stage's files, for the job's own key or the given one, in all their chunks."""
        name, chunks = pattern.split("/")[1], self.plan.settings.chunks

        def paths(wildcards: Any) -> list[str]:
            stages = self.plan.stages[key or wildcards.key].before(name)
            numbers = range(1, chunks + 1) if "{chunk}" in pattern else [0]
            return [
                pattern.format(key=s.key, chunk=n, chunks=chunks) for s in stages for n in numbers
            ]

        # The key vouches for the content, so a newer input is no reason to run again.
        return ancient(paths)

    def script(self, name: str, key: str | None = None) -> Callable[..., list[str]]:
        """The command that runs a script with the job's files and settings."""

        def command(wildcards: Any, input: Any, output: Any, threads: int) -> list[str]:
            stage = self.plan.stages[key or wildcards.key]
            inputs = _named(input) | {r: [p] for r, p in self.plan.files.get(stage.key, {}).items()}
            chunk, chunks = int(wildcards.get("chunk", 1)) - 1, int(wildcards.get("chunks", 1))
            job = Job(inputs, _named(output), dict(stage.settings), threads, chunk, chunks)
            script = PIPELINE / "scripts" / f"{name}.py"
            return [sys.executable, "-P", str(script), json.dumps(vars(job))]

        return command


def _named(files: Any) -> dict[str, list[str]]:
    return {
        name: [str(paths)] if isinstance(paths, str) else list(map(str, paths))
        for name, paths in files.items()
    }
