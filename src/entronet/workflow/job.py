"""What a rule hands to its script."""

import json
import os
import resource
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from entronet.errors import InputError
from entronet.files import file_digest, write_text
from entronet.workflow.stages import PIPELINE

ERROR = "entronet: "
"""Starts each line of a message for the user, which `entronet run` picks from Snakemake's."""
NOTE = "entronet notes: "


@dataclass(frozen=True)
class Job:
    inputs: dict[str, list[str]]
    outputs: dict[str, list[str]]
    settings: dict[str, Any]
    threads: int = 1
    chunk: int = 0
    chunks: int = 1

    def input(self, name: str) -> Path:
        return self.each_input(name)[0]

    def each_input(self, name: str) -> list[Path]:
        return [Path(path) for path in self.inputs[name]]

    def output(self, name: str) -> Path:
        return Path(self.outputs[name][0])

    def command(self, script: str) -> list[str]:
        path = PIPELINE / "scripts" / f"{script}.py"
        return [sys.executable, "-P", str(path), json.dumps(vars(self))]

    def check_unchanged(self) -> None:
        """The user's files must be those whose checksums are in the key."""
        for role, digest in self.settings["sha256"].items():
            if file_digest(self.input(role)) != digest:
                raise InputError(f"{self.input(role)} changed after the run began. Run it again.")


class _NoPandas:
    """Arrow imports pandas wherever it can, which takes longer than many a job's work."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("This job was started without pandas.", name=name)


@contextmanager
def job(*, needs_pandas: bool = False) -> Iterator[Job]:
    """The script's job. Faults that the user can mend end it with a message and no traceback."""
    end_with(os.getppid())
    if not needs_pandas:
        sys.meta_path.insert(0, _NoPandas())
    this, began = Job(**json.loads(sys.argv[1])), time.monotonic() - time.process_time()
    try:
        yield this
        place = this.output(next(iter(this.outputs))).parent
        if place.parent.parent.name == "cache":
            unit = 1e6 if sys.platform == "darwin" else 1e3
            memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
            used = {"seconds": time.monotonic() - began, "memory_mb": memory}
            write_text(place / f"used.{this.chunk + 1}-of-{this.chunks}.json", json.dumps(used))
    except (InputError, OSError, MemoryError) as error:
        cause = "Out of memory." if isinstance(error, MemoryError) else str(error)
        sys.exit("\n".join(ERROR + line for line in cause.splitlines()))
    sys.stderr.flush()
    os._exit(0)  # unloading Numba and Arrow in order takes longer than many a job


def usage(folders: Iterable[Path]) -> dict[str, list[dict[str, float]]]:
    """The seconds and memory of the jobs that made some cache entries, by stage."""
    found: dict[str, list[dict[str, float]]] = {}
    for folder in folders:
        for first in list(folder.glob("used.1-of-*.json"))[:1]:  # any one number of chunks
            paths = folder.glob(first.name.replace(".1-", ".*-"))
            found.setdefault(folder.parent.name, []).extend(
                json.loads(p.read_text()) for p in paths
            )
    return found


def end_with(parent: int) -> None:
    """End this process once its parent is gone, so that `kill -9` leaves nothing running."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
