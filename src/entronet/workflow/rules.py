"""The functions with which rules find their inputs and settings, and call their scripts."""

import json
import math
import re
import shlex
import sys
from collections.abc import Callable
from typing import Any

from snakemake.io import ancient

from entronet.core.stage import short_name
from entronet.settings.labels import CRITERIA
from entronet.workflow.job import setting_names
from entronet.workflow.project import QUEUE_PLACES, Project
from entronet.workflow.stages import all_stages, script_of
from entronet.workflow.tasks import Task

SHORT_SECONDS, SHARING_SECONDS = 1, 60


class Wiring:
    """Turns tasks into what a rule needs. Their files are `cache/STAGE/{cache_key}/FILE`."""

    def __init__(self, project: Project) -> None:
        self.project, self.stages = project, all_stages()

    def parent(self, output: str, role: str | None = None) -> Any:
        """The files of an earlier rule's output, in all the chunks and variants that a job takes.

        Where a stage takes the same output in several roles, `role` says which is meant.
        """
        *_, name, _, file = output.split("/")

        def paths(wildcards: Any) -> list[str]:
            task = self._task(wildcards)
            roles = [
                own
                for own, parent in self.stages[task.name].parents.items()
                if parent.stage == name and role in (own, None)
                if self.stages[name].outputs[self.stages[name].output_of(parent)].file == file
            ]
            if len(roles) != 1:
                raise ValueError(
                    f"{task.name} takes {name}'s {file} in {len(roles)} roles: {roles}"
                )
            return task.inputs[roles[0]]

        # The key vouches for the content, so a newer input is no reason to run again.
        return ancient(paths)

    @property
    def copies(self) -> Any:
        """The outputs that have a place in a result."""
        return ancient(lambda wildcards: self._task(wildcards).inputs["copies"])

    def setting(self, name: str) -> Callable[[Any], str]:
        """A setting's value, as JSON."""
        return lambda wildcards: json.dumps(self._task(wildcards).settings[name])

    def settings_of(self, stage: str) -> dict[str, Callable[[Any], str]]:
        """All settings of a stage."""
        return {short_name(name): self.setting(name) for name in self.stages[stage].settings}

    def user_files(self, wildcards: Any, output: Any) -> str:
        """Their paths by role, as JSON. As `input:` they would be taken for patterns.

        Snakemake does not track a param that asks for `output`, so moving them reruns nothing.
        """
        return json.dumps(self._task(wildcards).files)

    def script(self, name: str) -> str:
        """The command that gives scripts/NAME.py the rule's inputs, params and outputs by name."""
        stage = self.stages[name]
        program = shlex.join([sys.executable, "-P", str(script_of(name))])
        words = ["exec", program.replace("{", "{{").replace("}", "}}")]
        words += [f"--{role} {{input.{role}:q}}" for role in stage.parents]
        words += [f"--{each}={{params.{short_name(each)}:q}}" for each in setting_names(stage)]
        if stage.files:
            words.append("--files={params.files:q}")
        if stage.chunked:
            words.append("--chunk={wildcards.chunk} --chunks={wildcards.chunks}")
        if "threads" in stage.parameters:
            words.append(f"--threads={self.project.plan.cpus or '{threads}'}")
        outputs = [f"{{output.{output}:q}}" for output in stage.outputs] or ["{output:q}"]
        return " ".join([*words, "--out", *outputs, "2> {log:q}"])

    def threads(self, wildcards: Any) -> int:
        """A short job is mostly start-up, so it leaves the other cores to other jobs.

        Where the run has the whole machine, a job of under a minute claims one core and has threads
        on all. It then starts as soon as one is free, and takes up those that others leave idle.
        """
        workflow = self.project.workflow
        short = SHARING_SECONDS if self.project.plan.cpus else SHORT_SECONDS
        is_long = self._task(wildcards).seconds > short
        return int(workflow.resource_settings.max_threads or workflow.cores) if is_long else 1

    @property
    def resources(self) -> dict[str, Any]:
        """Memory and minutes with room to spare, which each retry doubles."""
        slurm = self.project.slurm

        def memory(wildcards: Any, attempt: int) -> int:
            # On a node, two Snakemake processes stand between the batch script and the job,
            # which may also have to compile its kernels.
            return math.ceil((520 + 1.2 * self._task(wildcards).memory_mb) * 2.0 ** (attempt - 1))

        def minutes(wildcards: Any, attempt: int) -> int:
            ample = (10 + self._task(wildcards).seconds / 15) * 2.0 ** (attempt - 1)
            return math.ceil(slurm.get("time") or ample)

        def places(wildcards: Any) -> int:
            return int(self._task(wildcards).name not in self.project.local)

        names = {"slurm_partition": "partition", "slurm_account": "account", "qos": "qos"}
        chosen = {theirs: slurm[ours] for theirs, ours in names.items() if slurm.get(ours)}
        limit = {QUEUE_PLACES: places} if slurm.get("jobs") else {}
        return {"mem_mb": memory, "runtime": minutes} | chosen | limit

    @property
    def result_files(self) -> str:
        """A pattern for the files at the top of a result. Other names are left to other rules."""
        names = ["provenance.json", "config.yaml"]
        for output in (each for stage in self.stages.values() for each in stage.outputs.values()):
            if output.place == "":
                names += output.holds or [output.file]
        files = {name.format(criterion=criterion) for name in names for criterion in CRITERIA}
        return "|".join(re.escape(name) for name in sorted(files) if "." in name)

    def result_name(self, wildcards: Any) -> str:
        """The result that a report describes."""
        return str(self._task(wildcards).settings["name"])

    def _task(self, wildcards: Any) -> Task:
        return self.project.task(wildcards.cache_key)
