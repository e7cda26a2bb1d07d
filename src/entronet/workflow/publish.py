"""Copy one run's files from the cache to its folder under results/."""

import json
import platform
import shutil
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from entronet.files import atomic, write_text

FORMAT_VERSION = 1
LIBRARIES = ("entronet", "numba", "numpy", "pyarrow", "snakemake")


def publish(copies: Mapping[Path, Path], provenance: Mapping[str, Any], stamp: Path) -> None:
    """Make `copies[destination] = source`, then provenance.json, then the stamp.

    The stamp's name is the key of the run, so a folder is up to date if it has that stamp.
    Files that the run before wrote go first. Anything that the user put there stays.
    """
    folder = stamp.parent
    for old in folder.glob(".run-*"):
        for name in old.read_text().split():
            (folder / Path(name).name).unlink(missing_ok=True)
        old.unlink()
    unfinished = folder / ".run-unfinished"
    write_text(unfinished, "".join(f"{path.name}\n" for path in copies))
    for destination, source in copies.items():
        with atomic(destination) as temporary:
            shutil.copyfile(source, temporary)
    versions = {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
    record = {"format_version": FORMAT_VERSION, **provenance, "versions": versions}
    write_text(folder / "provenance.json", json.dumps(record, indent=2) + "\n")
    unfinished.replace(stamp)
