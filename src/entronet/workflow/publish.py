"""Copy one run's files from the cache to its folder under results/."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from entronet.core.code import code_digest
from entronet.core.files import PACKAGE, checksum, locked, remove, temporary_name, write_text
from entronet.core.size import Cost, Size
from entronet.core.stage import Parent, Scope, stage
from entronet.network.costs import most_edges
from entronet.report.index import write_index
from entronet.workflow.driver import PUBLISH_LOCK
from entronet.workflow.job import NOTE
from entronet.workflow.receipts import installed
from entronet.workflow.results import CHECKSUMS, NEEDS, own_files, provenances, stamps

FORMAT_VERSION = 1


def _cost(size: Size, scope: Scope) -> Cost:
    edges = most_edges(size, scope) if size.genes else 0
    return Cost(size.values / 20, 0, 8 * size.values + 60 * edges)


@stage(
    parents={"copies": Parent("*"), "summary": Parent("report")},
    settings=["places", "entries", "provenance"],
    outputs={},
    cost=_cost,
)
def publish(given: Mapping[str, Any]) -> None:
    """Copy the outputs that have a place to the result, whose stamp is the job's output."""
    (stamp,), copies = given["out"], given["copies"]
    project = copies[0].parents[3]  # above cache/STAGE/KEY/FILE
    provenance = dict(given["provenance"])
    for summary in given["summary"]:
        provenance |= json.loads(summary.read_text())
    provenance["versions"] = installed()
    with locked(project / PUBLISH_LOCK):
        places = dict(zip(copies, given["places"], strict=True))
        for note in replace_result(places, given["entries"], provenance, stamp):
            print(NOTE + note)
        write_index(project / "results", provenances(project / "results"))


def replace_result(
    places: Mapping[Path, str], entries: Iterable[str], provenance: Mapping[str, Any], stamp: Path
) -> Iterator[str]:
    """Make the stamp's folder hold some files and folders at their places, and yield notes.

    All are copied in under a hidden name before the run before goes, so a failure leaves that one
    whole and there is never a mixture. `entries` are those of the cache that they came from.
    """
    incoming = temporary_name(stamp)
    try:
        incoming.mkdir()
        for path, place in places.items():
            _copy(path, incoming / place)
        _describe(incoming, entries, provenance)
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
    """Changes with the code that draws conclusions from a result's evidence, or writes it."""
    return code_digest(PACKAGE / "network" / "explain.py")


def _copy(path: Path, place: Path) -> None:
    place.parent.mkdir(exist_ok=True)
    if path.is_dir():
        shutil.copytree(path, place, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
    else:
        shutil.copyfile(path, place)


def _describe(folder: Path, entries: Iterable[str], provenance: Mapping[str, Any]) -> None:
    from ruamel.yaml import YAML

    record = {"format_version": FORMAT_VERSION, **provenance}
    if "datasets" in provenance["settings"]:
        record["evidence_format"] = evidence_format()
        YAML(pure=True).dump(provenance["settings"], folder / "config.yaml")
    write_text(folder / "provenance.json", json.dumps(record, indent=2) + "\n")
    write_text(folder / NEEDS, json.dumps({"stages": list(entries)}))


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
