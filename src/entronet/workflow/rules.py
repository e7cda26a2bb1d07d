"""The functions with which rules find their inputs, ask for resources and call their scripts."""

import math
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snakemake.io import ancient
from snakemake_interface_executor_plugins.registry import ExecutorPluginRegistry

from entronet.core.errors import InputError
from entronet.workflow.driver import take_over, use_writable_caches
from entronet.workflow.executor import Executor
from entronet.workflow.job import ERROR, NOTE, Job
from entronet.workflow.receipts import remove_damaged
from entronet.workflow.stages import PLAN_VARIABLE, Stage, load_plan, stamp

SENT_OUT = ("pairs", "triplets", "candidates", "subsample", "experiment")
SHORT_SECONDS = 2
SMALL_SECONDS, SMALL_MB = 60, 2000
"""What a job may take on the submitting host."""


class Wiring:
    """Turns a plan into paths and commands. Paths are `cache/STAGE/{key}/FILE`."""

    def __init__(self, config: dict[str, Any], config_files: Sequence[str] = ()) -> None:
        with _plain_errors():
            if self.has_to_plan():
                from entronet.settings.loading import load_settings, relocated
                from entronet.workflow.cache import discard_damaged
                from entronet.workflow.plan import make_plan

                use_writable_caches(Path())
                plan = make_plan(relocated(load_settings(config), *map(Path, config_files[-1:])))
                damage = discard_damaged(plan, Path(), plan.results | plan.studies)
                for note in [*plan.notes, *damage]:
                    print(NOTE + note, file=sys.stderr)
                os.environ[PLAN_VARIABLE] = str(plan.save(Path()))
            self.plan = load_plan(Path(os.environ[PLAN_VARIABLE]))
        self.last_keys = self.plan.results | self.plan.studies

    @staticmethod
    def has_to_plan() -> bool:
        """`entronet run` hands its plan on, and so does Snakemake to its jobs on a cluster."""
        return PLAN_VARIABLE not in os.environ

    def start(self, dag: Any) -> None:
        """Before the first job."""
        with _plain_errors():
            take_over(Path())
            jobs = list(dag.needrun_jobs())
            if any(dag.reason(job).forced for job in jobs):
                self._check_inputs(jobs)

    def results(self, wildcards: Any) -> list[str]:
        """The stamps of all datasets."""
        if not self.plan.results:
            sys.exit(f"{ERROR}There is no dataset. Name a file, or list 'datasets' in the config.")
        return [self.stamp(result) for result in self.plan.results]

    def stamp(self, result: str) -> str:
        """The file that stands for a whole result."""
        return stamp(result, self.last_keys[result])

    def stamp_of_file(self, workflow: Any) -> Callable[[Any], str]:
        """The input of one file of a result. Without the stamp, the file is stale or damaged."""

        def path(wildcards: Any) -> str:
            own = Path(self.stamp(wildcards.result))
            if not own.exists():  # to Snakemake, that is no reason to remake a file that exists
                workflow.dag.forcefiles.add(str(own.with_name(wildcards.file)))
            return str(own)

        return path

    def cached(self, *patterns: str) -> Any:
        """The files of the stages before a job's own, in all their chunks."""

        def paths(wildcards: Any) -> list[str]:
            before = self.plan.before(self._stage(wildcards).key)
            return [
                pattern.format_map(s.settings | {"key": s.key, "chunk": n + 1, "chunks": s.chunks})
                for pattern in patterns
                for s in before
                if s.name == pattern.split("/")[1]
                for n in range(s.chunks)
            ]

        # The key vouches for the content, so a newer input is no reason to run again.
        return ancient(paths)

    def script(self, name: str, *, with_stages: bool = False) -> Callable[..., list[str]]:
        """The command that runs a script. `with_stages` gives it the earlier stages' folders."""

        def command(wildcards: Any, input: Any, output: Any, threads: int) -> list[str]:
            stage = self._stage(wildcards)
            inputs = _named(input) | {role: [path] for role, path in stage.files.items()}
            if with_stages:
                inputs["stages"] = [each.folder for each in self.plan.before(stage.key)[:-1]]
            chunk = int(wildcards.get("chunk", 1)) - 1
            job = Job(inputs, _named(output), stage.settings, threads, chunk, stage.chunks)
            return job.command(name)

        return command

    def threads(self, most: int) -> Callable[[Any], int]:
        """A short job is mostly start-up, so it leaves the other cores to other jobs."""
        return lambda wildcards: most if self._stage(wildcards).seconds > SHORT_SECONDS else 1

    @property
    def resources(self) -> dict[str, Any]:
        """Memory and minutes with room to spare, which each retry doubles."""

        def memory(wildcards: Any, attempt: int) -> int:
            # On a node, two Snakemake processes stand between the batch script and the job.
            return math.ceil((300 + 1.2 * self._stage(wildcards).memory_mb) * 2.0 ** (attempt - 1))

        def minutes(wildcards: Any, attempt: int) -> int:
            ample = (10 + self._stage(wildcards).seconds / 15) * 2.0 ** (attempt - 1)
            return math.ceil(self.plan.slurm["time"] or ample)

        names = {"slurm_partition": "partition", "slurm_account": "account", "qos": "qos"}
        chosen = {
            theirs: self.plan.slurm[ours] for theirs, ours in names.items() if self.plan.slurm[ours]
        }
        return {"mem_mb": memory, "runtime": minutes} | chosen

    def for_cluster(self, workflow: Any) -> None:
        """Keep the rules whose jobs are all small on the submitting host, and limit the others."""
        ExecutorPluginRegistry().get_plugin("slurm").executor = Executor
        stages = self.plan.stages.values()
        large = {s.name for s in stages if s.seconds > SMALL_SECONDS or s.memory_mb > SMALL_MB}
        sent_out = {*SENT_OUT, *large} - {"publish"}
        workflow.localrules(*(rule.name for rule in workflow.rules if rule.name not in sent_out))
        if workflow.nodes is not None and self.plan.slurm["jobs"]:
            workflow.global_resources["_nodes"] = self.plan.slurm["jobs"]

    def result_name(self, wildcards: Any) -> str:
        """Of a report."""
        return str(self._stage(wildcards).settings["name"])

    def _check_inputs(self, jobs: list[Any]) -> None:
        """Planning cannot know what Snakemake is forced to rerun, so it has not checked for it."""
        read = {Path(path).parent for job in jobs for path in job.input}
        made = {Path(path).parent for job in jobs for path in job.output}
        entries = (read - made) & {Path(stage.folder) for stage in self.plan.stages.values()}
        if notes := [note for entry in sorted(entries) for note in remove_damaged(entry)]:
            raise InputError("\n".join([*notes, "Run the same command again."]))

    def _stage(self, wildcards: Any) -> Stage:
        return self.plan.stages[wildcards.get("key") or self.last_keys[wildcards.result]]


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit("\n".join(ERROR + line for line in str(error).splitlines()))


def _named(files: Any) -> dict[str, list[str]]:
    return {
        name: [str(paths)] if isinstance(paths, str) else list(map(str, paths))
        for name, paths in files.items()
    }
