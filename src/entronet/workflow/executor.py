"""Snakemake's SLURM executor, changed so that it never waits without an end or without a word.

The plugin takes a job that has left squeue, was preempted or can never start for one that is still
running, and a full queue for a job's failure.
"""

import math
import re
import shlex
import sys
import threading
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import snakemake_executor_plugin_slurm as plugin

from entronet.core.errors import counted
from entronet.settings.durations import minutes_of
from entronet.workflow.job import NOTE
from entronet.workflow.queue import SlurmError, ask, own_jobs

LONGEST_PAUSE = 30
FAILED = ("BOOT_FAIL", "CANCELLED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "TIMEOUT")
NEVER_STARTS = re.compile(
    r"Partition(TimeLimit|Config)|(QOS|Assoc)(Max\w+Per(Job|Node)\w*|Min\w+)"
    r"|(Account|QOS)NotAllowed|MaxMemPerLimit"
)
"""The reasons for waiting that lie in the job's own request."""
QUEUE_IS_FULL = re.compile(
    r"(QOS|Assoc)\w*SubmitJob\w*|MaxSubmitJobsPerAccount|unable to accept job"
)


class Executor(plugin.Executor):  # type: ignore[misc]
    def __init__(self, workflow: Any, logger: Any) -> None:
        self.said: set[str] = set()
        self.stopping = threading.Event()
        self.full_until = 0.0
        self.shortest_pause = self.pause = (
            workflow.executor_settings.init_seconds_before_status_checks
        )
        super().__init__(workflow, logger)

    def run_job(self, job: Any) -> None:
        """Submit a job that keeps within its partition's time limit, once the queue has room."""
        if self.stopping.wait(max(self.full_until - time.monotonic(), 0)):
            return
        with suppress(Exception):  # the pool would swallow it, and the job be waited for
            if job.resources.get("runtime"):
                limit = _time_limit(str(job.resources.get("slurm_partition") or ""))
                job.resources.runtime = min(job.resources.runtime, limit)
        super().run_job(job)

    def get_account_arg(self, job: Any) -> Iterator[str]:
        """SLURM knows the user's default account, and whether another is valid."""
        account = job.resources.get("slurm_account")
        yield f" -A {shlex.quote(str(account))}" if account else ""

    def report_job_error(self, job_info: Any, msg: str | None = None, **more: Any) -> None:
        refusal = (msg or "").partition("sbatch call:")[0]
        if job_info.external_jobid is None and (limit := QUEUE_IS_FULL.search(refusal)):
            self._say(limit[0], f"SLURM takes no more jobs for now ({limit[0]}). Waiting for room.")
            self.full_until = time.monotonic() + self.pause
            self._submit_again(job_info.job)
        else:
            super().report_job_error(job_info, msg, **more)

    async def check_active_jobs(self, active_jobs: list[Any]) -> AsyncIterator[Any]:
        """Report the jobs that have ended, and yield the others."""
        waiting = self._follow(active_jobs) if active_jobs else []
        is_quiet = active_jobs and len(waiting) == len(active_jobs)
        longer = max(min(self.pause + 1, LONGEST_PAUSE), self.shortest_pause)
        self.pause = longer if is_quiet else self.shortest_pause
        for each in waiting:
            yield each

    async def sleep(self) -> None:
        self.stopping.wait(self.pause)  # nothing else runs in this loop

    def cancel(self) -> None:
        """By name, which also finds the jobs that are being submitted or checked just now."""
        self.shutdown()
        with suppress(SlurmError):  # the next run cancels them
            ask("scancel", "--me", f"--name={self.run_uuid}", *self._clusters())

    def shutdown(self) -> None:
        self.stopping.set()
        self.wait = False
        super().shutdown()

    def clean_old_logs(self) -> None:
        """Keep them. The plugin deletes any old *.log under logs/slurm, whoever wrote it."""

    def _follow(self, active: list[Any]) -> list[Any]:
        try:
            options = "--states=all", f"--name={self.run_uuid}", *self._clusters()
            listed = {number: rest for number, *rest in own_jobs("%i|%T|%P|%r", *options)}
        except SlurmError as error:
            self._say("silent", f"SLURM does not answer, so the run waits for it: {error}")
            return active
        waiting, reasons = [], Counter[str]()
        for info in active:
            state, partition, reason = listed.get(info.external_jobid, ("", "", ""))
            before, info.aux["reason"] = info.aux.get("reason"), (state, reason)
            is_stuck = state not in ("RUNNING", "COMPLETING", "") and before == (state, reason)
            # Among several partitions, the reason is that of only one.
            is_hopeless = NEVER_STARTS.fullmatch(reason) and "," not in partition
            if is_stuck and state == "PENDING" and is_hopeless:
                self._give_up(info, reason)
            elif not self._has_ended(info, state):
                waiting.append(info)
                if is_stuck:
                    reasons[state.lower() if reason == "None" else reason] += 1
        for reason, jobs in reasons.items():
            self._say(reason, f"Waiting in SLURM's queue: {counted(jobs, 'job')} ({reason}).")
        return waiting

    def _has_ended(self, info: Any, state: str) -> bool:
        """Report a job's end. Without a state it has left squeue, and only its files can tell."""
        if state == "COMPLETED" or (not state and all(Path(p).exists() for p in info.job.output)):
            if not self.workflow.executor_settings.keep_successful_logs:
                info.aux["slurm_logfile"].unlink(missing_ok=True)
            self.report_job_success(info)
        elif state == "PREEMPTED":  # where SLURM requeues the job, it is PENDING instead
            self._say(state, "SLURM preempted a job, which is submitted again.")
            self._submit_again(info.job)
        elif state in FAILED:
            self._fail(info, f"SLURM says {state}")
        elif state:
            return False
        else:
            gone = time.monotonic() - info.aux.setdefault("gone_since", time.monotonic())
            if gone < self.workflow.execution_settings.latency_wait:
                return False
            self._fail(info, "it left SLURM's queue without writing its files")
        return True

    def _give_up(self, info: Any, reason: str) -> None:
        with suppress(SlurmError):
            ask("scancel", info.external_jobid, *self._clusters())
        info.job.attempt = info.job.restart_times + 1  # a retry would ask for still more
        advice = "Change slurm.time, slurm.partition, slurm.qos, slurm.account or --cores"
        self._fail(info, f"SLURM would never start it ({reason}). {advice}")

    def _fail(self, info: Any, cause: str) -> None:
        self.report_job_error(info, f"Cause: {cause}.\n", aux_logs=[str(info.aux["slurm_logfile"])])

    def _submit_again(self, job: Any) -> None:
        """Without counting as a retry."""
        with suppress(RuntimeError):  # the pool has been shut down
            self._job_submission_executor.submit(self.run_job, job)

    def _clusters(self) -> list[str]:
        names = ",".join(self._submitted_job_clusters)
        return [f"--clusters={names}"] if names else []

    def _say(self, topic: str, text: str) -> None:
        """Once a topic."""
        if topic not in self.said:
            self.said.add(topic)
            sys.stderr.write(f"{NOTE}{text}\n")


@cache
def _time_limit(partitions: str) -> float:
    """The most minutes that any of some partitions allows, or the default partition."""
    rows = (line.split() for line in ask("sinfo", "--all", "--noheader", "--format=%P %l"))
    limits = [
        minutes_of(limit) if limit[0].isdigit() else math.inf
        for name, limit in rows
        if (name.rstrip("*") in partitions.split(",") if partitions else name.endswith("*"))
    ]
    return max(limits, default=math.inf)
