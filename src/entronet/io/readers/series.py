"""GEO's series matrix: lines of metadata that start with '!', and a table between markers."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few
from entronet.io.readers import geo
from entronet.io.readers.bulk import read_in_bulk
from entronet.io.readers.matrix import read_matrix
from entronet.io.readers.text import cells, find_separator, lines_of


def is_series_matrix(text: str) -> bool:
    return bool(re.search(r'(?im)^"?!series_\w+"?[\t,;]', text[:65536]))


def read_series_matrix(text: str, path: Path, platform: str | None) -> Dataset:
    """Read the table, which may have no rows, and check it against the metadata."""
    place = geo.find_table(text, "series_matrix", path)
    if place is None:
        raise geo.incomplete(path, "it has no table")
    above, table = text[: place[0]], text[place[0] : place[1]]
    header = lines_of(table.partition("\n")[0] or "ID_REF", path)
    series, samples = read_metadata(above, find_separator(header))
    listed = ["".join(sample.get("geo_accession", [])) for sample in samples]
    dataset = _values(table, above.count("\n") + 1, path)
    dataset = dataset or Dataset(np.empty((0, len(listed))), [], listed)
    if not any(listed):
        listed, samples = dataset.samples, [{} for _ in dataset.samples]
    if odd := sorted(set(listed) ^ set(dataset.samples)):
        raise InputError(
            f"{path}: the table's columns and !Sample_geo_accession differ in {a_few(odd)}. "
            "Keep the file whole, and choose samples with --select."
        )
    by_name = dict(zip(listed, samples, strict=True))
    samples = [by_name[name] for name in dataset.samples]
    chosen = geo.on_one_platform(samples, platform, path)
    dataset = replace(
        dataset,
        about=geo.about(series, samples[chosen[0]] if chosen else {}),
        characteristics=geo.characteristics(samples),
    )
    if len(chosen) < len(samples):
        dataset = dataset.of_samples(np.array(chosen), f"Kept the samples on {platform}.")
    return dataset


def _values(table: str, line: int, path: Path) -> Dataset | None:
    if "\n" not in table.strip():
        return None
    in_bulk = read_in_bulk(table.encode(), path, None)
    return in_bulk or read_matrix(lines_of(table, path, line), path)


def read_metadata(text: str, separator: str = "\t") -> tuple[geo.Entity, list[geo.Entity]]:
    """The series and its samples, from the lines above the table."""
    series: geo.Entity = {}
    samples: list[geo.Entity] = []
    # A stray CR inside a value has become a line end.
    for line in re.sub(r'\n(?!["\n]?!)', " ", text).split("\n"):
        name, *values = cells(line, separator)
        kind, _, key = name.lower().partition("_")
        if kind == "!series":
            series.setdefault(key, []).extend(filter(None, values))
        for at, value in enumerate(values if kind == "!sample" else []):
            if value:
                samples += [{} for _ in range(at + 1 - len(samples))]
                samples[at].setdefault(key, []).append(value)
    return series, samples
