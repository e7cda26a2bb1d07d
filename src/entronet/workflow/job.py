"""What a rule hands to its script."""

import json
import os
import resource
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from entronet.core.errors import InputError
from entronet.core.files import checksum, file_digest, remove, temporary_name
from entronet.workflow.receipts import Receipt, installed, versions_behind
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
    installed: dict[str, str] = field(default_factory=installed)

    def input(self, name: str) -> Path:
        return self.each_input(name)[0]

    def each_input(self, name: str) -> list[Path]:
        return [Path(path) for path in self.inputs[name]]

    def output(self, name: str) -> Path:
        return Path(self.outputs[name][0])

    def versions(self) -> dict[str, str]:
        """Those that compute this job's files, and computed its inputs."""
        inputs = (Path(path) for paths in self.inputs.values() for path in paths)
        return versions_behind(inputs, self.installed)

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
    this = Job(**json.loads(sys.argv[1]))
    place = this.output(next(iter(this.outputs))).parent
    try:
        if place.parent.parent.name == "cache":
            yield from _with_receipt(this, place)
        else:
            yield this
    except (InputError, OSError, MemoryError) as error:
        cause = "Out of memory." if isinstance(error, MemoryError) else str(error)
        sys.exit("\n".join(ERROR + line for line in cause.splitlines()))
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)  # unloading Numba and Arrow in order takes longer than many a job


def _with_receipt(this: Job, entry: Path) -> Iterator[Job]:
    """Have the job write in a hidden folder, and move its files out once they have a receipt."""
    began, hidden = time.monotonic() - time.process_time(), temporary_name(entry / "job")
    paths = {name: hidden / this.output(name).name for name in this.outputs}
    try:
        hidden.mkdir()
        yield replace(this, outputs={name: [str(path)] for name, path in paths.items()})
        unit = 1e6 if sys.platform == "darwin" else 1e3
        receipt = Receipt(
            checksums={path.name: checksum(path) for path in paths.values()},
            versions=this.versions(),
            seconds=time.monotonic() - began,
            memory_mb=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit,
        )
        receipt.save(entry, this.chunk, this.chunks)
        for path in paths.values():
            remove(entry / path.name)
            path.replace(entry / path.name)
    finally:
        remove(hidden)


def end_with(parent: int) -> None:
    """End this process once its parent is gone, so that `kill -9` leaves nothing running."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
