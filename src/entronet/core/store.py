"""The formats of the cache: records, blocks of pairs, and text."""

import json
import os
import struct
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

from entronet.core.arrays import Floats, columns
from entronet.core.files import temporary_name, write_text

Record = TypeVar("Record")
SPARSE_PARTS = ("data", "indices", "indptr", "shape")
ZIP_HEADER, ZIP64 = 30, 20
"""The bytes before a member's name, and those of the field that has its sizes."""
MAPPED_BYTES = 2**20


def save(record: Any, path: Path, *, compress: bool = False) -> None:
    """Write a dataclass as .npz, with the fields that are not arrays in one JSON member."""
    arrays = columns(record)
    rest = {name: value for name, value in vars(record).items() if name not in arrays}
    for name in [name for name, value in rest.items() if hasattr(value, "nnz")]:
        sparse = rest.pop(name)
        arrays |= {f"{name}.{part}": np.asarray(getattr(sparse, part)) for part in SPARSE_PARTS}
    arrays["json"] = np.array(json.dumps(rest).encode())
    with path.open("wb") as file, ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            member = ZipInfo(f"{name}.npy")
            member.compress_type = ZIP_DEFLATED if compress else ZIP_STORED
            # A field of zeros, as in zipalign, puts the array at the start of a cache line.
            room = -(file.tell() + ZIP_HEADER + len(member.filename.encode()) + 4 + ZIP64) % 64
            member.extra = struct.pack(f"<2H{room}x", 0xD935, room)
            with archive.open(member, "w", force_zip64=True) as inner:
                np.lib.format.write_array(inner, array, allow_pickle=False)


def load(path: Path, kind: type[Record], *, mapped: bool = False) -> Record:
    """Read what `save` wrote. If `mapped`, large arrays are read only where they are used.

    Their checksums are then not compared, so that is for files that a receipt vouches for.
    """
    with np.load(path) as file:
        stored = (member for member in file.zip.infolist() if member.compress_type == ZIP_STORED)
        large = [member for member in stored if mapped and member.file_size > MAPPED_BYTES]
        arrays = {member.filename.removesuffix(".npy"): _mapped(path, member) for member in large}
        arrays |= {name: file[name] for name in file if name not in arrays}
    for name in [key.removesuffix(".indptr") for key in arrays if key.endswith(".indptr")]:
        from scipy.sparse import csr_array

        *parts, shape = (arrays.pop(f"{name}.{part}") for part in SPARSE_PARTS)
        arrays[name] = csr_array(tuple(parts), tuple(shape))
    return kind(**json.loads(arrays.pop("json").item()), **arrays)


def _mapped(path: Path, member: ZipInfo) -> NDArray[Any]:
    """Changes to it stay in this process."""
    with path.open("rb") as file:
        file.seek(member.header_offset + ZIP_HEADER - 4)
        file.seek(sum(struct.unpack("<2H", file.read(4))), os.SEEK_CUR)  # its name and fields
        np.lib.format.read_magic(file)
        shape, by_column, dtype = np.lib.format.read_array_header_1_0(file)
        return np.asarray(
            np.memmap(file, dtype, "c", file.tell(), shape, "F" if by_column else "C")
        )


def load_field(path: Path, name: str) -> Any:
    """One field of a record, without the cost of its other arrays."""
    with np.load(path) as file:
        return file[name] if name in file else json.loads(file["json"].item())[name]


def save_json(value: Any, path: Path) -> None:
    write_text(path, json.dumps(value, default=vars))


def save_text(text: str, path: Path) -> None:
    write_text(path, text)


def save_texts(texts: Mapping[str, str], folder: Path) -> None:
    """A folder with a file for each name."""
    folder.mkdir()
    for name, text in texts.items():
        write_text(folder / name, text)


def save_blocks(blocks: Iterable[Floats], path: Path) -> None:
    """Write blocks of float32 as they come, and then their shapes and their number."""
    shapes = []
    with path.open("wb") as file:
        for block in blocks:
            file.write(block.data)
            shapes.append(block.shape)
        file.write(np.append(shapes, len(shapes)).astype(np.int32).data)


def map_blocks(path: Path) -> list[Floats]:
    """What `save_blocks` wrote, which is read from disk only where it is used."""
    values = np.asarray(np.memmap(path, np.float32, "r"))
    numbers = values.view(np.int32)
    shapes = numbers[-1 - 2 * numbers[-1] : -1].reshape(-1, 2)
    parts = np.split(values, shapes.prod(axis=1, dtype=np.int64).cumsum())[:-1]
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def spill_blocks(folder: Path, blocks: Iterable[Floats]) -> list[Floats]:
    """The same blocks, on disk under no name, so that the space is freed however the job ends."""
    path = temporary_name(folder / "blocks.f32")
    try:
        save_blocks(blocks, path)
        return map_blocks(path)
    finally:
        path.unlink(missing_ok=True)
