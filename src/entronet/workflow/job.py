"""Run one stage as a script: load its inputs by their roles, and write its outputs."""

import json
import os
import resource
import sys
import threading
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from types import UnionType
from typing import Any, NoReturn, get_args, get_origin

from entronet.core.errors import InputError
from entronet.core.files import checksum, file_digest, remove, temporary_name, text_digest
from entronet.core.stage import STAGES, Scope, Stage
from entronet.core.store import load, load_field, map_blocks, spill_blocks
from entronet.workflow.receipts import Receipt, history

ERROR = "entronet: "
"""Starts each line of a message for the user, which `entronet run` picks from Snakemake's."""
NOTE = "entronet notes: "


def run(function: Callable[..., Any]) -> NoReturn:
    """Run a stage with the script's arguments, as its rule gives them."""
    stage = STAGES[function.__name__]
    _script(stage, partial(_into_cache, stage))


def run_outside_cache(function: Callable[[Mapping[str, Any]], None]) -> NoReturn:
    """Run a stage that takes the script's arguments as they are, and writes its own files."""
    _script(STAGES[function.__name__], function)


def _script(stage: Stage, work: Callable[[dict[str, Any]], None]) -> NoReturn:
    """Do a job's work. Faults that the user can mend end it with a message and no traceback."""
    end_with(os.getppid())
    try:
        work(_arguments(stage))
    except (InputError, OSError, MemoryError) as error:
        cause = "Out of memory." if isinstance(error, MemoryError) else str(error)
        sys.exit("\n".join(ERROR + line for line in cause.splitlines()))
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)  # unloading Numba and Arrow in order takes longer than many a job


def setting_names(stage: Stage) -> list[str]:
    """A stage's own, and the checksums of the user's files if it reads any."""
    return [*stage.settings, "sha256"] if stage.files else [*stage.settings]


def key_prefix(settings: Scope) -> str:
    """How the key of these settings starts, which lets a job see that it was given others."""
    return text_digest(json.dumps(settings))[:3]


def _arguments(stage: Stage) -> dict[str, Any]:
    parser = ArgumentParser(description=stage.function.__doc__, allow_abbrev=False)
    for role in [*stage.parents, "out"]:
        parser.add_argument(f"--{role}", nargs="*", type=Path, required=True)
    for name in setting_names(stage):
        parser.add_argument(f"--{name}", type=json.loads, required=True, metavar="JSON")
    parser.add_argument("--files", type=json.loads, default={}, metavar="JSON")
    for name in ("threads", "chunk", "chunks"):
        parser.add_argument(f"--{name}", type=int, default=1)
    return vars(parser.parse_args())


def _into_cache(stage: Stage, given: Mapping[str, Any]) -> None:
    """Write in a hidden folder, and move the files out once they have a receipt."""
    began, entry = time.monotonic() - time.process_time(), given["out"][0].parent
    if not entry.name.startswith(key_prefix({name: given[name] for name in setting_names(stage)})):
        raise InputError(f"The params of {stage.name} were changed. Change its settings instead.")
    parents = list({path.parent: None for role in stage.parents for path in given[role]})
    hidden = temporary_name(entry / "job")
    paths = [hidden / path.name for path in given["out"]]
    try:
        hidden.mkdir()
        values = _compute(stage, given, parents, hidden)
        for (name, output), path in zip(stage.outputs.items(), paths, strict=True):
            output.write(values[name], path)
        # Snakemake's `benchmark:` looks twice a second and then twice a minute, so it misses the
        # peaks that a job's request for memory has to cover. docs/architecture.md has the figures.
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        Receipt(
            checksums={path.name: checksum(path) for path in paths},
            parents=[f"{parent.parent.name}/{parent.name}" for parent in parents],
            seconds=time.monotonic() - began,
            core_seconds=time.process_time(),
            memory_mb=peak / (1e6 if sys.platform == "darwin" else 1e3),
        ).save(entry, given["chunk"], given["chunks"])
        for path in paths:
            remove(entry / path.name)
            path.replace(entry / path.name)
    finally:
        remove(hidden)


def _compute(
    stage: Stage, given: Mapping[str, Any], parents: list[Path], scratch: Path
) -> dict[str, Any]:
    files = {role: Path(path) for role, path in given["files"].items()}
    values = stage.call(
        {role: _loaded(stage, role, given[role]) for role in stage.parents},
        {name: given[name] for name in stage.settings},
        files=files,
        threads=given["threads"],
        chunk=given["chunk"] - 1,
        chunks=given["chunks"],
        hold=partial(spill_blocks, scratch),
        history=history(parents) if "history" in stage.parameters else None,
    )
    for role, path in files.items():  # they must be those whose checksums are in the key
        if file_digest(path) != given["sha256"][role]:
            raise InputError(f"{path} changed after the run began. Run it again.")
    return values


def _loaded(stage: Stage, role: str, paths: list[Path]) -> Iterator[Any]:
    """A role's files, one at a time, as the type of its parameter."""
    stage.check_count(role, len(paths))
    kind, field = stage.parameters[role].annotation, stage.parents[role].field
    if get_origin(kind) in (Iterable, UnionType):
        kind = get_args(kind)[0]
    for path in paths:
        if kind is Path:
            yield path
        elif path.suffix == ".json":
            yield json.loads(path.read_text())
        elif path.suffix == ".f32":
            yield map_blocks(path)
        else:
            yield load_field(path, field) if field else load(path, kind, mapped=True)


def end_with(parent: int) -> None:
    """End this process once its parent is gone, so that `kill -9` leaves nothing running."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
