"""One config inside a Snakemake workflow, perhaps someone else's: when and where it is planned.

Planning needs the bytes of the user's files. It waits until Snakemake first asks for a result, when
all rules are known, and if one of those makes such a file, until that rule has run.
"""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.io import IOCache, flag
from snakemake.path_modifier import PATH_MODIFIER_FLAG
from snakemake_interface_executor_plugins.registry import ExecutorPluginRegistry

from entronet.core.errors import InputError
from entronet.core.files import text_digest
from entronet.study import STUDIES
from entronet.workflow.cache import discard_damaged
from entronet.workflow.driver import take_over, use_writable_caches
from entronet.workflow.executor import Executor
from entronet.workflow.job import ERROR, NOTE
from entronet.workflow.receipts import remove_damaged
from entronet.workflow.stages import all_stages
from entronet.workflow.tasks import PLAN_VARIABLE, Plan, Task, load_plan, stamp

SMALL_SECONDS, SMALL_MB = 60, 2000
"""What a job may take on the submitting host."""
QUEUE_PLACES = "entronet_jobs"
"""The resource by which `slurm.jobs` limits the jobs on a cluster."""
NOTHING = "(?!)"
"""A pattern that no wildcard fits."""

_PROJECTS: list["Project"] = []


def is_planned(workflow: Any) -> bool:
    """`entronet run` hands its plan on, and so does Snakemake to its jobs on a cluster."""
    return PLAN_VARIABLE in os.environ or not workflow.is_main_process


def project_of(workflow: Any, config: Mapping[str, Any], rules: Any, checkpoints: Any) -> "Project":
    """A module's Snakefile is read again for each `use rule`, with the same `rules`."""
    earlier = (project for project in _PROJECTS if project.rules is rules)
    return next(earlier, None) or Project(workflow, config, rules, checkpoints)


class Project:
    """Modules with one prefix share its cache and one plan, and the first one's rules serve all."""

    def __init__(
        self, workflow: Any, config: Mapping[str, Any], rules: Any, checkpoints: Any
    ) -> None:
        self.workflow, self.rules, self._checkpoints = workflow, rules, checkpoints
        self.folder = Path(workflow.modifier.modify_path("cache")).parent
        _PROJECTS.append(self)
        self._first: Project = self._sharing()[0]
        self._variable = f"{PLAN_VARIABLE}_{text_digest(str(self.folder.absolute()))}"
        self._results: list[str] | None = None
        self.local: set[str] = set()
        self.settings = None
        if is_planned(workflow):
            handed = os.environ.pop(PLAN_VARIABLE, None) or os.environ.get(self._variable)
            self.plan = load_plan(Path(handed)) if handed else Plan()
            self.slurm, self._results = self.plan.slurm, list(self.plan.results)
            os.environ[self._variable] = handed or ""
        else:
            from entronet.settings.loading import load_settings, relocated

            with _plain_errors():
                files = map(Path, workflow.configfiles[-1:])
                self.settings = relocated(load_settings(config), *files)
            use_writable_caches(self.folder)
            self.slurm = self.settings.slurm.model_dump()
            self.plan = Plan(self.slurm) if self._first is self else self._first.plan
        ExecutorPluginRegistry().get_plugin("slurm").executor = Executor
        if workflow.nodes is not None and self.slurm.get("jobs"):
            workflow.register_resource(QUEUE_PLACES, self.slurm["jobs"])

    @property
    def keys(self) -> str:
        """A pattern for the cache entries that this module's rules make."""
        return "[0-9a-f]{16}" if self._first is self else NOTHING

    @property
    def number(self) -> int:
        """Which of its folder's modules this is."""
        return self._sharing().index(self) + 1

    @property
    def result_names(self) -> str:
        """A pattern for this module's folders under results/."""
        if self.settings is None:
            return "|".join(map(re.escape, self.plan.results)) or NOTHING
        names = [
            re.escape(name) + ("-[^/]+" if source.split_by else "")
            for name, source in self.settings.datasets.items()
        ]
        studies = [f"studies/{topic}" for topic in STUDIES if self._first is self]
        return "|".join(names + studies) or NOTHING

    def made_inputs(self, wildcards: Any) -> list[str]:
        """The user's files that rules of the workflow make. A module's prefix is not for them."""
        return [flag(path, PATH_MODIFIER_FLAG) for path in self._made]

    def results(self, wildcards: Any) -> list[str]:
        """The stamps of all datasets."""
        if not (results := self._plan_datasets()):
            sys.exit(f"{ERROR}There is no dataset. Name a file, or list 'datasets' in the config.")
        return [stamp(result, self.plan.results[result]) for result in results]

    def stamp(self, result: str) -> str:
        """The file that stands for a whole result."""
        topic = result.removeprefix("studies/")
        if topic == result:
            self._plan_datasets()
        elif self.settings and result not in self.plan.results:
            from entronet.workflow.plan import plan_study

            with _plain_errors():
                self._adopt(plan_study(topic, self.settings.seed, self.folder))
        self._keep_small_jobs_local()
        return stamp(result, self.plan.results[result])

    def stamp_of_file(self, wildcards: Any) -> str:
        """The input of one file of a result. Without the stamp, the file is stale or damaged."""
        own = self.stamp(wildcards.result)
        if not (self.folder / own).exists():  # to Snakemake, no reason to remake a file that exists
            self.workflow.dag.forcefiles.add(str((self.folder / own).with_name(wildcards.file)))
        return own

    def task(self, key: str) -> Task:
        if key not in self.plan.tasks:  # a file of the cache was named as a target
            self._plan_datasets()
        return self.plan.tasks[key]

    def start(self) -> None:
        """Before the first job."""
        with _plain_errors():
            take_over(self.folder)
            dag = self.workflow.dag
            jobs = list(dag.needrun_jobs())
            if any(dag.reason(job).forced for job in jobs):
                self._check_inputs(jobs)

    def _sharing(self) -> list["Project"]:
        return [p for p in _PROJECTS if p.workflow is self.workflow and p.folder == self.folder]

    @cached_property
    def _made(self) -> list[str]:
        """Snakemake compares paths as text, and a rule may name its output in either way."""
        datasets = self.settings.datasets.values() if self.settings else []
        parts = (part for source in datasets for part in source.parts.values())
        places = dict.fromkeys(place for part in parts for place in part.places.values())
        spellings = (path for place in places for path in {place, os.path.relpath(place)})
        own = re.compile(f"{re.escape(str(self.folder / 'results'))}/({self.result_names})/.*")
        paths = (path for path in spellings if not own.fullmatch(path))  # planning refuses those
        return sorted(p for p in paths if any(rule.is_producer(p) for rule in self.workflow.rules))

    def _plan_datasets(self) -> list[str]:
        if self._results is None and self.settings:
            from entronet.workflow.plan import make_plan

            if self._made:
                self._checkpoints.inputs.get()
            with _plain_errors():
                plan = make_plan(self.settings, self.folder)
                self._adopt(plan)
            self._results = list(plan.results)
        self._keep_small_jobs_local()
        return self._results or []

    def _adopt(self, new: Plan) -> None:
        for result in new.results.keys() & self.plan.results.keys():
            raise InputError(
                f"Two modules would write {self.folder / 'results' / result}. "
                "Rename a dataset, or give the modules different prefixes."
            )
        for note in [*new.notes, *discard_damaged(new, self.folder)]:
            print(NOTE + note, file=sys.stderr)
        # Planning has written and removed files, of which Snakemake may have taken stock.
        self.workflow.iocache = IOCache(self.workflow.dag_settings.max_inventory_wait_time)
        self.plan.results.update(new.results)
        self.plan.tasks.update(new.tasks | self.plan.tasks)
        os.environ[self._variable] = str(self.plan.save(self.folder))

    def _keep_small_jobs_local(self) -> None:
        """A rule stays on the submitting host if all its jobs are small, which takes one plan."""
        if self.local or len(self._sharing()) > 1:
            return
        tasks = self.plan.tasks.values()
        large = {t.name for t in tasks if t.seconds > SMALL_SECONDS or t.memory_mb > SMALL_MB}
        small = {n for n, stage in all_stages().items() if not (stage.chunked or stage.on_cluster)}
        self.local = (small & {task.name for task in tasks}) - large
        entries = tuple(f"{self.folder / 'cache' / name}/" for name in self.local)
        for rule in self.workflow.rules:  # by their outputs, as a module renames them
            if any(path.startswith(entries) for path in rule.output):
                self.workflow.localrules(rule.name)

    def _check_inputs(self, jobs: list[Any]) -> None:
        """Planning cannot know what Snakemake is forced to rerun, so it has not checked for it."""
        read = {Path(path).parent for job in jobs for path in job.input}
        made = {Path(path).parent for job in jobs for path in job.output}
        entries = (read - made) & {self.folder / task.folder for task in self.plan.tasks.values()}
        if notes := [note for entry in sorted(entries) for note in remove_damaged(entry)]:
            raise InputError("\n".join([*notes, "Run the same command again."]))


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit("\n".join(ERROR + line for line in str(error).splitlines()))
