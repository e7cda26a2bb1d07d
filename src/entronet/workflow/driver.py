"""One driver a folder, which clears up after the one before."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from entronet.errors import InputError, counted
from entronet.files import TEMPORARY, cache_home, locked, remove
from entronet.workflow.job import NOTE

JOB_PREFIX = "entronet_"
"""Starts the name of each SLURM job, as profiles/slurm asks."""
_held = ExitStack()


@contextmanager
def sole_driver(folder: Path) -> Iterator[None]:
    """The system drops this lock when its process ends, however it ends."""
    (folder / ".snakemake").mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(folder / ".snakemake" / "driver.lock", wait=False))
        except BlockingIOError:
            raise InputError(
                f"Another run is at work in {folder.absolute()}. Wait for it, or use another --out."
            ) from None
        yield


def take_over(folder: Path) -> None:
    """Hold the folder until this process ends, without the jobs and files of a dead driver."""
    _held.enter_context(sole_driver(folder))
    if left := _cluster_jobs(folder):
        print(f"{NOTE}Cancelling {counted(len(left), 'job')} of an earlier run.", file=sys.stderr)
        subprocess.run(["scancel", *left], check=False)
        while _cluster_jobs(folder):
            time.sleep(1)
    for place in ("cache/*/*", "results", "results/*"):
        for path in folder.glob(f"{place}/{TEMPORARY}"):
            remove(path)


def use_writable_caches(folder: Path) -> None:
    """With a read-only home, Snakemake, Numba and Matplotlib keep their files in the project."""
    if cache_home() is None:
        os.environ["XDG_CACHE_HOME"] = str(folder.absolute() / "cache" / "home")
        os.environ["MPLCONFIGDIR"] = str(folder.absolute() / "cache" / "home" / "matplotlib")


def _cluster_jobs(folder: Path) -> list[str]:
    """This user's jobs that entronet sent from this folder."""
    if not (folder / "logs" / "slurm").is_dir() or not shutil.which("squeue"):
        return []
    asked = ["squeue", "--me", "--noheader", "--format=%i %j %Z"]
    listed = subprocess.run(asked, capture_output=True, text=True, check=False)
    jobs = (line.split(" ", 2) for line in listed.stdout.splitlines())
    return [
        number
        for number, name, place in jobs
        if name.startswith(JOB_PREFIX) and Path(place).resolve() == folder.resolve()
    ]
