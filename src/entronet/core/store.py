"""The formats of the cache."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.core.files import atomic, temporary_name

Record = TypeVar("Record")


def save(path: Path, record: Any, *, compress: bool = False) -> None:
    """Write a dataclass as .npz, with the fields that are not arrays in one JSON member."""
    arrays = {name: value for name, value in vars(record).items() if isinstance(value, np.ndarray)}
    rest = {name: value for name, value in vars(record).items() if name not in arrays}
    with atomic(path) as temporary:
        write = np.savez_compressed if compress else np.savez
        write(temporary, allow_pickle=False, json=json.dumps(rest).encode(), **arrays)


def load(path: Path, kind: type[Record]) -> Record:
    """Read what `save` wrote."""
    with np.load(path) as file:
        arrays = dict(file)
    return kind(**json.loads(arrays.pop("json").item()), **arrays)


def load_field(path: Path, name: str) -> Any:
    """One field of a record, without the cost of its other arrays."""
    with np.load(path) as file:
        return file[name] if name in file else json.loads(file["json"].item())[name]


def save_blocks(path: Path, blocks: Iterable[Floats]) -> None:
    """Write blocks one after another as they come, as bare float32."""
    with atomic(path) as temporary, temporary.open("wb") as file:
        file.writelines(block.data for block in blocks)


def spill_blocks(folder: Path, blocks: Iterable[Floats]) -> list[Floats]:
    """The same blocks, on disk under no name, so that the space is freed however the job ends."""
    shapes, path = [], temporary_name(folder / "blocks.f32")
    try:
        with path.open("wb") as file:
            for block in blocks:
                file.write(block.data)
                shapes.append(block.shape)
        return map_blocks([path], np.array(shapes))
    finally:
        path.unlink(missing_ok=True)


def map_blocks(paths: Sequence[Path], shapes: Integers) -> list[Floats]:
    """The blocks in all chunks' files, which are read from disk only where they are used."""
    blocks: list[Floats] = []
    for path in paths:
        values: Floats = np.memmap(path, np.float32, "r") if path.stat().st_size else np.empty(0)
        while len(values):
            rows, columns = shapes[len(blocks)]
            blocks.append(values[: rows * columns].reshape(rows, columns))
            values = values[rows * columns :]
    return blocks
