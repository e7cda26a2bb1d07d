"""Atomic writes, locks and digests."""

import hashlib
import json
import os
import re
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parent.parent
NO_TABLE = re.compile(
    r"(?i)\.(bam|bai|sam|cram|crai|fastq|fq|fa|fasta|sra|bw|bigwig|wig|bedgraph|bed|gtf|gff3?|cel|chp"
    r"|narrowpeak|broadpeak|idat|gpr|cloupe|pdf|png|jpe?g|tiff?)(\.gz|\.bz2)?$"
)
"""Files that lie beside the tables of a quantifier or a scanner, and may be very large."""
DEEPEST = 5


def temporary_name(path: Path) -> Path:
    return path.with_name(f".tmp-{os.urandom(6).hex()}.{path.name}")


def temporaries_in(folder: Path) -> list[Path]:
    """The files that `temporary_name` named, and none of the user's."""
    return [path for path in folder.glob(".tmp-*") if re.match(r"\.tmp-[0-9a-f]{12}\.", path.name)]


def remove(path: Path) -> None:
    """A file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def locked(path: Path, *, wait: float = -1) -> Iterator[None]:
    """Hold a lock against other processes, or raise TimeoutError after `wait` seconds."""
    from filelock import FileLock

    warnings.filterwarnings("ignore", "flock not supported")  # it then locks by a file's presence
    with FileLock(path, timeout=wait):
        yield


def cache_home() -> Path | None:
    """The user's cache folder for entronet, unless it cannot be written."""
    from platformdirs import user_cache_path

    path = user_cache_path("entronet")
    nearest = next(each for each in (path, *path.parents) if os.path.exists(each))  # noqa: PTH110
    return path if os.access(nearest, os.W_OK) else None


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary name beside `path`, and rename it once the block has succeeded."""
    temporary = temporary_name(path)
    try:
        yield temporary
        temporary.replace(path)
    finally:
        remove(temporary)


def write_text(path: Path, text: str) -> None:
    """Write a whole UTF-8 file, or none."""
    with atomic(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def read_json(path: Path) -> dict[str, Any]:
    """A file's JSON object. Empty if the file is missing, damaged or something else."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}


def stem(name: str) -> str:
    """A file's name without the endings of tables and of compression."""
    return re.sub(
        r"(?i)(\.(txt|tsv|csv|tab|xlsx?|soft|h5ad|h5|gct|parquet|zip|counts?|tar|tgz|gz|bz2|xz))*$",
        "",
        name,
    )


def files_in(folder: Path, depth: int = DEEPEST) -> list[Path]:
    """The files in and below a folder, but not hidden ones, nor those that a run there made."""
    found = [path for path in folder.glob("[!.]*") if path.is_file()]
    is_project = (folder / "cache" / "read").is_dir() or (folder / ".snakemake").is_dir()
    for inner in folder.glob("[!.]*") if depth else ():
        if inner.is_dir() and not (is_project and inner.name in ("cache", "logs", "results")):
            found += files_in(inner, depth - 1)
    return sorted(found)


def file_digest(path: Path, algorithm: Any = "sha256") -> str:
    """The digest of a file's bytes, or of the names and digests of a folder's files."""
    if path.is_dir():
        tables = (file for file in files_in(path) if not NO_TABLE.search(file.name))
        listing = [(str(file.relative_to(path)), file_digest(file, algorithm)) for file in tables]
        return hashlib.sha256(ascii(listing).encode()).hexdigest()
    with path.open("rb") as file:
        return str(hashlib.file_digest(file, algorithm).hexdigest())


def checksum(path: Path) -> str:
    """A digest that shows damage, and takes little longer than reading the file."""
    from xxhash import xxh3_64

    return file_digest(path, xxh3_64)


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
