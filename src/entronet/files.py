"""Atomic writes and digests."""

import hashlib
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PACKAGE = Path(__file__).parent


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary name beside `path`, and rename it once the block has succeeded."""
    temporary = path.with_name(f".{secrets.token_hex(6)}.{path.name}")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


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


def code_digest(*paths: Path) -> str:
    """A digest of source files and folders that does not depend on where they are installed."""
    digest = hashlib.sha256()
    for path in paths:
        for file in sorted(path.glob("[!.]*.*")) if path.is_dir() else [path]:
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
