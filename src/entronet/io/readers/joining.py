"""Put samples that were read apart side by side."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, counted


def join_samples(parts: Iterable[Dataset], path: Path) -> Dataset:
    """Match rows by name. A row that a part lacks is missing in its samples."""
    rows: dict[tuple[str, int], int] = {}  # a repeated name is told apart by its occurrence
    samples: list[str] = []
    placed, features, places = [], None, np.empty(0, int)
    found: dict[str, list[str]] = {}
    symbols: dict[int, list[str]] = {}
    for part in parts:
        if part.features != features:
            seen: Counter[str] = Counter()
            features, keys = part.features, []
            for name in features:
                keys.append((name, seen[name]))
                seen[name] += 1
            places = np.array([rows.setdefault(key, len(rows)) for key in keys], int)
            symbols |= zip(places.tolist(), part.symbols or [], strict=False)
        placed.append((places, slice(len(samples), len(samples) + len(part.samples)), part.values))
        for key in found.keys() | part.characteristics.keys():
            values = part.characteristics.get(key, [""] * len(part.samples))
            found.setdefault(key, [""] * len(samples)).extend(values)
        samples += part.samples
    sizes = [len(places) for places, _, _ in placed if len(places)]
    if sizes and 2 * max(sizes) < len(rows):
        raise InputError(
            f"{path}: the samples have few rows in common, so they are not one platform."
        )
    matrix = np.full((len(rows), len(samples)), np.nan, order="F")
    for places, columns, part_values in placed:
        matrix[places, columns] = part_values
    dataset = Dataset(matrix, [name for name, _ in rows], samples, {}, dict(sorted(found.items())))
    return dataset.after(
        f"Read {counted(len(placed), 'table')}, and joined them by their rows' names.",
        symbols=[symbols.get(at, [name]) for at, (name, _) in enumerate(rows)] if symbols else None,
    )
