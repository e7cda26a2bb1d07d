"""Ask SLURM about jobs and partitions."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

from entronet.core.errors import counted
from entronet.workflow.job import NOTE

_OUR_NAME = r"entronet_[0-9a-f-]{36}"
"""The prefix of profiles/slurm, and the identifier that Snakemake gives a run."""
_CANCEL_SECONDS = 120
"""Twice what SLURM by default allows a job to end in, before it gives the node up."""


class SlurmError(OSError):
    """A command of SLURM's failed, as when its controller is down."""


def ask(*command: str) -> list[str]:
    """A command's lines. Variables such as SQUEUE_PARTITION would hide jobs, so it gets none."""
    plain = {k: v for k, v in os.environ.items() if not re.match("S(QUEUE|INFO|CANCEL)_", k)}
    try:
        done = subprocess.run(command, env=plain, capture_output=True, text=True, timeout=60)
    except subprocess.TimeoutExpired:
        raise SlurmError(f"{command[0]} gave no answer within a minute") from None
    if done.returncode:
        raise SlurmError(" ".join(done.stderr.split()) or f"{command[0]} failed")
    return done.stdout.splitlines()


def own_jobs(fields: str, *options: str) -> list[list[str]]:
    """Some of squeue's fields, separated by '|', for this user's jobs in all partitions."""
    lines = ask("squeue", "--me", "--all", "--noheader", f"--format={fields}", *options)
    rows = (line.split("|", fields.count("|")) for line in lines)
    return [row for row in rows if len(row) > fields.count("|")]


def cancel_orphans(folder: Path) -> None:
    """End the jobs that an earlier run sent from this folder."""

    def orphans() -> list[str]:
        return [
            number
            for number, name, place in own_jobs("%i|%j|%Z")
            if re.fullmatch(_OUR_NAME, name) and Path(place).resolve() == folder.resolve()
        ]

    if left := orphans():
        print(f"{NOTE}Cancelling {counted(len(left), 'job')} of an earlier run.", file=sys.stderr)
        ask("scancel", *left)
        deadline = time.monotonic() + _CANCEL_SECONDS
        while orphans() and time.monotonic() < deadline:
            time.sleep(1)
