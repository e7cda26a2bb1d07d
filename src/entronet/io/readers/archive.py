"""The files of a folder, a tar or a zip. Archives are read in memory, and never written to disk."""

import io
import re
import tarfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from entronet.core.errors import InputError
from entronet.core.files import NO_TABLE, files_in
from entronet.io.readers.geo import incomplete
from entronet.io.unpack import MOST_BYTES, read_bytes, too_large, unpacking

LARGEST_MEMBER = 2**28


@dataclass(frozen=True)
class Member:
    path: Path
    """Below the folder or archive, as messages name it."""
    read: Callable[[], bytes]


def members_of_folder(folder: Path) -> list[Member]:
    return [Member(path, partial(read_bytes, path)) for path in files_in(folder)]


def members_of_archive(data: bytes, path: Path) -> list[Member] | None:
    """None if the file is no archive. A workbook is a zip, but not an archive of files."""
    opened: dict[str, Callable[[], IO[bytes]]] = {}
    try:
        if data[257:262] == b"ustar":
            tar = tarfile.open(fileobj=io.BytesIO(data), mode="r:")  # noqa: SIM115
            for each in filter(tarfile.TarInfo.isfile, tar):
                opened[each.name] = partial(_slice, data, each.offset_data, each.size)
            if not data.endswith(bytes(1024)):
                raise incomplete(path, "it has no end marker")
        elif data.startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                return None
            if sum(each.file_size for each in archive.infolist()) > MOST_BYTES:
                raise too_large(path)
            opened = {n: partial(archive.open, n) for n in archive.namelist() if n[-1:] != "/"}
        else:
            return None
    except (tarfile.TarError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is damaged or incomplete ({error}).") from None
    members = []
    for name in sorted(opened):
        parts = [part for part in PurePosixPath(name).parts if part not in ("/", "..")]
        if parts and not any(part.startswith((".", "__MACOSX")) for part in parts):
            place = path.joinpath(*parts)
            members.append(Member(place, partial(_unpacked, opened[name], place)))
    return members


def check_not_raw(members: list[Member], source: Path) -> None:
    """Say so if an archive has only what comes before a table."""
    if members and all(NO_TABLE.search(member.path.name) for member in members):
        raise InputError(
            f"{source} holds raw data such as {members[0].path.name!r}, and no table. If it is "
            "from GEO, give the series' accession. Or else normalise the arrays, or count reads."
        )


def _slice(data: bytes, start: int, size: int) -> IO[bytes]:
    return io.BytesIO(data[start : start + size])


def _unpacked(opened: Callable[[], IO[bytes]], path: Path) -> bytes:
    limit = MOST_BYTES if re.search(r"\.(mtx|h5|h5ad)\b", path.name) else LARGEST_MEMBER
    try:
        packed = io.BytesIO(opened().read())
    except Exception as error:  # a password, or any decompressor's own
        raise InputError(f"{path} cannot be read: {error}.") from None
    with unpacking(path, packed) as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"{path} unpacks to over {limit >> 20} MiB, the limit for one sample.")
    return content
