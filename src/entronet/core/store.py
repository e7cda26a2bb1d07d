"""The formats of the cache: records, blocks of pairs, and text."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from entronet.core.arrays import Floats, columns
from entronet.core.files import temporary_name, write_text

Record = TypeVar("Record")
SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def save(record: Any, path: Path, *, compress: bool = False) -> None:
    """Write a dataclass as .npz, with the fields that are not arrays in one JSON member."""
    arrays = columns(record)
    rest = {name: value for name, value in vars(record).items() if name not in arrays}
    for name in [name for name, value in rest.items() if hasattr(value, "nnz")]:
        sparse = rest.pop(name)
        arrays |= {f"{name}.{part}": np.asarray(getattr(sparse, part)) for part in SPARSE_PARTS}
    write = np.savez_compressed if compress else np.savez
    write(path, allow_pickle=False, json=json.dumps(rest).encode(), **arrays)


def load(path: Path, kind: type[Record]) -> Record:
    """Read what `save` wrote."""
    with np.load(path) as file:
        arrays = dict(file)
    for name in [key.removesuffix(".indptr") for key in arrays if key.endswith(".indptr")]:
        from scipy.sparse import csr_array

        *parts, shape = (arrays.pop(f"{name}.{part}") for part in SPARSE_PARTS)
        arrays[name] = csr_array(tuple(parts), tuple(shape))
    return kind(**json.loads(arrays.pop("json").item()), **arrays)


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
