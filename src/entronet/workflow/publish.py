"""Copy one run's files from the cache to its folder under results/."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from entronet.core.files import PACKAGE, checksum, code_digest, remove, temporary_name, write_text
from entronet.workflow.results import CHECKSUMS, NEEDS, own_files, stamps

FORMAT_VERSION = 1
EVIDENCE = "evidence"
"""The folder of a result that has what `entronet why` needs."""


def publish(
    files: Iterable[Path],
    evidence: Iterable[Path],
    stages: Iterable[Path],
    provenance: Mapping[str, Any],
    stamp: Path,
) -> Iterator[str]:
    """Make the stamp's folder hold `files`, and yield notes. A folder called files is unpacked.

    All are copied in under a hidden name before the run before goes, so a failure leaves that one
    whole and there is never a mixture.
    """
    incoming = temporary_name(stamp)
    try:
        incoming.mkdir()
        _copy(files, incoming)
        _copy(evidence, incoming / EVIDENCE)
        _describe(incoming, stages, provenance)
        paths = sorted(path for path in incoming.rglob("*") if path.is_file())
        new = {str(path.relative_to(incoming)): checksum(path) for path in paths}
        write_text(incoming / CHECKSUMS, json.dumps(new, indent=2))
        (incoming / stamp.name).touch()
        yield from _make_way(stamp.parent, new)
        # In this order, CHECKSUMS lists each file of ours wherever the run is killed.
        for name in [CHECKSUMS, *new, stamp.name]:
            (stamp.parent / name).parent.mkdir(parents=True, exist_ok=True)
            (incoming / name).replace(stamp.parent / name)
    finally:
        remove(incoming)


def evidence_format() -> str:
    """Changes with the code that writes a result's evidence, or draws conclusions from it."""
    parts = "core/store.py network information/kernels information/estimators"
    return code_digest(*(PACKAGE / part for part in parts.split()))


def _copy(paths: Iterable[Path], folder: Path) -> None:
    for path in paths:
        folder.mkdir(exist_ok=True)
        if path.is_dir():
            inside = folder if path.name == "files" else folder / path.name
            shutil.copytree(path, inside, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
        else:
            shutil.copyfile(path, folder / path.name)


def _describe(folder: Path, stages: Iterable[Path], provenance: Mapping[str, Any]) -> None:
    record = {"format_version": FORMAT_VERSION, **provenance}
    if "datasets" in provenance["settings"]:
        record["evidence_format"] = evidence_format()
        YAML(pure=True).dump(provenance["settings"], folder / "config.yaml")
    write_text(folder / "provenance.json", json.dumps(record, indent=2) + "\n")
    write_text(folder / NEEDS, json.dumps({"stages": list(map(str, stages))}))


def _make_way(folder: Path, new: Mapping[str, str]) -> Iterator[str]:
    """Remove the run before. What the user wrote or changed under one of its names is kept."""
    old = own_files(folder)
    for name in sorted(old.keys() | new.keys()):
        path = folder / name
        if not path.exists():
            continue
        is_ours = old.get(name, "") is None or checksum(path) in (old.get(name), new.get(name))
        if is_ours or name == NEEDS or not path.stat().st_size:
            path.unlink()
        else:
            places = (folder / "set_aside" / str(number) / name for number in count(1))
            aside = next(place for place in places if not place.exists())
            aside.parent.mkdir(parents=True, exist_ok=True)
            path.rename(aside)
            yield f"{path} was not as entronet wrote it. It is kept as {aside}."
    for path in stamps(folder):
        path.unlink()
