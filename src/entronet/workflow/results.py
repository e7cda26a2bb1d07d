"""A folder under results/: whether it is ours, and which of its files are ours and whole."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from entronet.core.errors import InputError, a_few
from entronet.core.files import checksum, read_json

CHECKSUMS = ".checksums.json"
"""Lists the files that entronet wrote."""
NEEDS = ".cache.json"
"""Names the cache entries that a result came from, which `entronet clean` spares."""


def provenance(folder: Path) -> dict[str, Any]:
    """A dataset's provenance.json. Empty if that is missing, damaged or another program's."""
    record = read_json(folder / "provenance.json")
    needed = {
        "format_version",
        "settings",
        "inputs",
        "dataset",
        "genes",
        "samples",
        "edges",
        "warnings",
    }
    return record if needed <= record.keys() else {}


def provenances(results: Path) -> dict[str, dict[str, Any]]:
    """Of each dataset's result, by its name."""
    records = {folder.name: provenance(folder) for folder in sorted(results.glob("[!.]*"))}
    return {name: record for name, record in records.items() if record}


def stamps(folder: Path) -> list[Path]:
    return [
        p for p in folder.glob(".run-*") if re.fullmatch(r"[0-9a-f]{16}|unfinished", p.name[5:])
    ]


def is_ours(folder: Path) -> bool:
    return bool((folder / CHECKSUMS).exists() or stamps(folder) or provenance(folder))


def own_files(folder: Path) -> dict[str, str | None]:
    """The files that entronet wrote, with their checksums. The stamps of 0.1.0 have only names."""
    named = (name for path in stamps(folder) for name in path.read_text(errors="replace").split())
    listed = read_json(folder / CHECKSUMS) or dict.fromkeys(named)
    is_inside = re.compile(r"(?!.*\.\.)\.?\w[\w ./-]*").fullmatch
    return {name: digest for name, digest in listed.items() if is_inside(name)}


def changed_files(folder: Path, names: Iterable[str] | None = None) -> list[str]:
    """Those of a result's files, or of `names`, that are missing or not as they were written."""
    own = own_files(folder)
    return [
        name
        for name in (own if names is None else own.keys() & set(names))
        if not (folder / name).is_file() or own[name] not in (None, checksum(folder / name))
    ]


def check_place(folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse to write among someone else's files, or over one of the run's inputs."""
    if folder.is_symlink() and not folder.exists():
        raise InputError(f"{folder} is a link to nothing. Mend it, or choose another --name.")
    if folder.is_file():
        raise InputError(f"{folder} is a file, so the result cannot go there. Move it.")
    if (theirs := sorted(path.name for path in folder.glob("[!.]*"))) and not is_ours(folder):
        raise InputError(
            f"{folder} is not a result of entronet's, and holds {a_few(theirs)}. "
            "Move it, or choose another --name or --out."
        )
    replaced = {(folder / name).resolve() for name in [".", *own_files(folder)]}
    for path in inputs:
        if path.resolve() in replaced:
            raise InputError(
                f"The run would replace its own input, {path}. Choose another --name or --out."
            )


def check_dataset(folder: Path, planned: Mapping[str, Any]) -> None:
    """Refuse to replace the result of another dataset, whose name happens to be the same.

    `planned` starts the new provenance. A dataset stays the same if edited or moved, not both.
    """
    if not (earlier := provenance(folder)):
        return
    ((_, old),), ((name, new),) = (r["settings"]["datasets"].items() for r in (earlier, planned))
    if "cohorts" in old:
        old = {"source": " and ".join(old["cohorts"])}
    same_place = Path(old["source"]).resolve() == Path(new["source"]).resolve()
    sums = [record["inputs"].get("source", {}).get("sha256") for record in (earlier, planned)]
    platforms = {each["platform"].upper() for each in (old, new) if "platform" in each}
    if len(platforms) > 1 or not (same_place or sums[0] == sums[1]):
        what = " on ".join(old[key] for key in ("source", "platform") if key in old)
        raise InputError(
            f"{folder} holds the result of {what}. Choose another --name, or add "
            f"--name {name} to replace it."
        )
