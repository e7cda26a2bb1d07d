"""GEO's series matrix: lines of metadata that start with '!', and a table between markers."""

from dataclasses import replace
from pathlib import Path

from entronet.dataset import Dataset
from entronet.errors import InputError, a_few
from entronet.readers.matrix import read_matrix
from entronet.readers.text import Line, cells, find_separator

ABOUT = {"title": "title", "summary": "summary", "accession": "geo_accession"}


def find_marker(lines: list[Line], marker: str) -> int | None:
    """The place of the first line that is this marker."""
    starts = (line.text[: len(marker) + 2].lstrip('" ').lower() for line in lines)
    return next((at for at, start in enumerate(starts) if start.startswith(marker)), None)


def is_series_matrix(lines: list[Line]) -> bool:
    return find_marker(lines[:100], "!series_") is not None and not lines[0].text.startswith("^")


def read_series_matrix(lines: list[Line], path: Path) -> Dataset:
    """Read the table, and check it against the metadata."""
    begin = find_marker(lines, "!series_matrix_table_begin")
    end = find_marker(lines, "!series_matrix_table_end")
    if begin is None or end is None:
        raise InputError(f"{path} is incomplete: its table has no end marker. Download it again.")
    if end - begin < 3:
        raise InputError(
            f"{path} holds no values, as is usual for RNA-seq. "
            "Pass the table from the series' supplementary files instead."
        )
    table = lines[begin + 1 : end]
    separator = find_separator(table)
    metadata: dict[str, list[str]] = {}
    for line in lines[:begin]:
        name, *values = cells(line.text, separator)
        metadata.setdefault(name.lower(), list(filter(None, values)))

    platforms = sorted(set(metadata.get("!sample_platform_id", [])))
    if len(platforms) > 1:
        raise InputError(f"{path} mixes the platforms {a_few(platforms)}. Use one at a time.")
    dataset = read_matrix(table, path)
    listed = metadata.get("!sample_geo_accession", dataset.samples)
    if odd := sorted(set(listed) ^ set(dataset.samples)):
        raise InputError(
            f"{path}: the table's columns and !Sample_geo_accession differ in {a_few(odd)}. "
            "To use some of the samples, save the table alone."
        )
    about = {name: " ".join(metadata.get(f"!series_{key}", [])) for name, key in ABOUT.items()}
    return replace(dataset, about=about | {"platform": "".join(platforms)})
