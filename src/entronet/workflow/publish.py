"""Copy one run's files from the cache to its folder under results/."""

import json
import platform
import shutil
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from entronet.files import PACKAGE, code_digest, remove, temporary_name, write_text

FORMAT_VERSION = 1
LIBRARIES = ("entronet", "numba", "numpy", "pyarrow", "networkx", "snakemake")
NEEDS = ".cache.json"
"""Names the cache entries that a result came from, for `entronet why` and `entronet clean`."""


def publish(
    files: Iterable[Path], stages: Iterable[Path], provenance: Mapping[str, Any], stamp: Path
) -> None:
    """Make the stamp's folder hold `files`. Of a folder called files, it takes the content.

    All are copied in under a hidden name before the run before goes, so a failure leaves that one
    whole and there is never a mixture. Anything that the user put there stays.
    """
    folder, incoming = stamp.parent, temporary_name(stamp)
    try:
        incoming.mkdir()
        for path in files:
            if path.is_dir():
                inside = incoming if path.name == "files" else incoming / path.name
                hidden = shutil.ignore_patterns(".*")
                shutil.copytree(path, inside, ignore=hidden, dirs_exist_ok=True)
            else:
                shutil.copyfile(path, incoming / path.name)
        _describe(incoming, stages, provenance)
        new = sorted(str(p.relative_to(incoming)) for p in incoming.rglob("*") if p.is_file())
        stamps = list(folder.glob(".run-*"))
        old = [name for each in stamps for name in each.read_text().split()]
        write_text(incoming / stamp.name, "\n".join(new))
        write_text(unfinished := folder / ".run-unfinished", "\n".join(old + new))
        for path in [*(set(stamps) - {unfinished}), *(folder / name for name in old)]:
            if path.resolve().is_relative_to(folder.resolve()):
                path.unlink(missing_ok=True)
        for name in [*new, stamp.name]:
            (folder / name).parent.mkdir(exist_ok=True)
            (incoming / name).replace(folder / name)
        unfinished.unlink()
    finally:
        remove(incoming)


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


def cache_format() -> str:
    """Changes with the code that reads and writes the files that `entronet why` opens."""
    parts = "workflow/store.py discretize threshold.py null pairs.py triplets kernels estimators"
    return code_digest(*(PACKAGE / part for part in parts.split()))


def _describe(folder: Path, stages: Iterable[Path], provenance: Mapping[str, Any]) -> None:
    record = {"format_version": FORMAT_VERSION, **provenance, "versions": versions()}
    write_text(folder / "provenance.json", json.dumps(record, indent=2) + "\n")
    write_text(
        folder / NEEDS, json.dumps({"format": cache_format(), "stages": list(map(str, stages))})
    )
    if "datasets" in provenance["settings"]:
        YAML(pure=True).dump(provenance["settings"], folder / "config.yaml")
