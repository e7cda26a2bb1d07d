"""One run a folder, which clears up after the one before."""

import atexit
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from entronet.core.errors import InputError
from entronet.core.files import cache_home, locked, remove, temporaries_in
from entronet.workflow.job import NOTE
from entronet.workflow.queue import SlurmError, cancel_orphans

PUBLISH_LOCK = ".snakemake/publish.lock"
_held = ExitStack()
atexit.register(_held.close)


@contextmanager
def sole_driver(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder."""
    lock = folder.absolute() / ".snakemake" / "run.lock"
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(lock, wait=0))
        except TimeoutError:
            # Only a lock that stands in for flock has content, and can outlive its process.
            is_soft = lock.exists() and lock.stat().st_size
            raise InputError(
                f"Another run is at work in {folder.absolute()}. Wait for it, or use another --out."
                + (f" If it was killed on another machine, delete {lock}." if is_soft else "")
            ) from None
        except OSError as error:
            raise InputError(
                f"Could not lock {lock}: {error.strerror}. Use an --out where that can be done."
            ) from None
        yield


def take_over(folder: Path) -> None:
    """Hold the folder until this process ends, without the jobs and files of a killed run."""
    _held.enter_context(sole_driver(folder))
    remove(folder / PUBLISH_LOCK)  # without flock, a dead job may still seem to hold it
    if (folder / "logs" / "slurm").is_dir() and shutil.which("squeue"):
        try:
            cancel_orphans(folder)
        except SlurmError as error:
            print(f"{NOTE}Could not look for jobs of an earlier run: {error}", file=sys.stderr)
    for places in ("cache/*/*", "results", "results/*", "results/studies/*"):
        for place in folder.glob(places):
            for path in temporaries_in(place):
                remove(path)


def use_writable_caches(folder: Path) -> None:
    """With a read-only home, Snakemake, Numba and Matplotlib keep their files in the project."""
    if cache_home() is None:
        os.environ["XDG_CACHE_HOME"] = str(folder.absolute() / "cache" / "home")
        os.environ["MPLCONFIGDIR"] = str(folder.absolute() / "cache" / "home" / "matplotlib")
