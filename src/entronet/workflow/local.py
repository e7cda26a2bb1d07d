"""Snakemake's local executor, changed to hand the stages' commands to a server of forks."""

import shlex
from typing import Any

from snakemake.exceptions import SpawnedJobError
from snakemake.executors import local
from snakemake_interface_executor_plugins.registry import ExecutorPluginRegistry

from entronet.workflow.forks import Forks
from entronet.workflow.stages import all_stages


def run_local_jobs_in(forks: Forks) -> None:
    """For this process's workflow, which must be entronet's alone."""

    class Executor(local.Executor):  # type: ignore[misc]
        def run_single_job(self, job: Any) -> Any:
            if job.rule.name not in all_stages():
                return super().run_single_job(job)
            self.workflow.async_run(job.prepare())
            return self.pool.submit(_run, forks, job.shellcmd)

    ExecutorPluginRegistry().get_plugin("local").executor = Executor


def _run(forks: Forks, command: str) -> None:
    _exec, _python, _option, *arguments, _redirect, log = shlex.split(command)
    if forks.run(arguments, log):
        raise SpawnedJobError
