"""Atomic writes, locks and digests."""

import fcntl
import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PACKAGE = Path(__file__).parent
TEMPORARY = ".tmp-*"


def temporary_name(path: Path) -> Path:
    return path.with_name(TEMPORARY.replace("*", f"{os.urandom(6).hex()}.{path.name}"))


def remove(path: Path) -> None:
    """A file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
    """Hold a lock against other processes. Without `wait`, raise BlockingIOError if one has it."""
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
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


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """The same for a folder of files."""
    with atomic(path) as temporary:
        temporary.mkdir()
        yield temporary
        remove(path)


def write_text(path: Path, text: str) -> None:
    """Write a whole UTF-8 file, or none."""
    with atomic(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def stem(name: str) -> str:
    """A file's name without the endings of tables and of compression."""
    return re.sub(r"(?i)(\.(txt|tsv|csv|tab|xlsx?|soft|counts?|tar|tgz|gz|bz2|xz))*$", "", name)


def files_in(folder: Path) -> list[Path]:
    """A folder's own files, without hidden ones."""
    return sorted(path for path in folder.glob("[!.]*") if path.is_file())


def file_digest(path: Path) -> str:
    """The SHA-256 of a file's bytes, or of the names and digests of a folder's files."""
    if path.is_dir():
        listing = [(file.name, file_digest(file)) for file in files_in(path)]
        return hashlib.sha256(ascii(listing).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def code_digest(*paths: Path) -> str:
    """A digest of source files and folders that does not depend on where they are installed."""
    digest = hashlib.sha256()
    for path in paths:
        for file in sorted(path.glob("[!.]*.*")) if path.is_dir() else [path]:
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
