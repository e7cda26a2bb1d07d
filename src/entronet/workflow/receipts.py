"""What each job leaves beside its files in the cache: their checksums, and how they were made."""

import json
import platform
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from entronet.core.files import checksum, read_json, remove, write_text
from entronet.core.stage import History

LIBRARIES = ("entronet", "numba", "numpy", "scipy", "pyarrow", "networkx", "snakemake")


@dataclass(frozen=True)
class Receipt:
    """It is written before the job's files get their names, so a file without one is damaged."""

    checksums: dict[str, str]  # by file name
    parents: list[str]  # the entries that it read, as STAGE/KEY
    seconds: float
    core_seconds: float
    memory_mb: float

    def save(self, entry: Path, chunk: int, chunks: int) -> None:
        write_text(entry / f".receipt.{chunk}-of-{chunks}.json", json.dumps(vars(self)))


def receipts(entry: Path, chunks: int | str = "*") -> Iterator[Receipt]:
    """Those of a cache entry that can be read."""
    for path in sorted(entry.glob(f".receipt.*-of-{chunks}.json")):
        if (content := read_json(path)).keys() == Receipt.__annotations__.keys():
            yield Receipt(**content)


def jobs_done(entry: Path, chunks: int) -> int:
    """How many of an entry's jobs have all their files."""
    return sum(all((entry / n).exists() for n in r.checksums) for r in receipts(entry, chunks))


def remove_damaged(entry: Path, pattern: str = "[!.]*") -> list[str]:
    """Remove the files that are not as their jobs wrote them, and return a note about each."""
    paths = sorted(entry.glob(pattern))  # first, as another run may be adding files
    written = {pair for receipt in receipts(entry) for pair in receipt.checksums.items()}
    damaged = [path for path in paths if (path.name, checksum(path)) not in written]
    for path in damaged:
        remove(path)
    return [f"{path} was damaged. It is removed, and made again when needed." for path in damaged]


def history(entries: Sequence[Path]) -> History:
    """How some cache entries were made, and those on which they rest."""
    usage: dict[str, list[dict[str, float]]] = {}
    seen = set()

    def visit(entry: Path) -> None:
        seen.add(entry)
        first = next(entry.glob(".receipt.1-of-*.json"), None)  # any one number of chunks
        jobs = list(receipts(entry, first.stem.rpartition("-")[2])) if first else []
        for parent in {name: None for job in jobs for name in job.parents}:
            if (earlier := entry.parent.parent / parent) not in seen:
                visit(earlier)
        for job in jobs:
            used = {"seconds": job.seconds, "memory_mb": job.memory_mb}
            usage.setdefault(entry.parent.name, []).append(used)

    for entry in entries:
        if entry not in seen:
            visit(entry)
    return History(installed(), usage)


@cache
def installed() -> dict[str, str]:
    """The versions that are present now. A stage's key has those of the libraries that it uses."""
    from importlib.metadata import version

    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
