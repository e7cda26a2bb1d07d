"""Read a dataset's files. The content tells the format, not the name."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from entronet.dataset import Dataset
from entronet.errors import InputError, a_few, no_values
from entronet.readers.columns import looks_transposed
from entronet.readers.joining import join_samples
from entronet.readers.lists import read_names
from entronet.readers.per_sample import is_tar, read_folder, read_table, read_tar
from entronet.readers.platform import annotate
from entronet.readers.series import is_series_matrix, read_series_matrix
from entronet.readers.sheet import describe, read_sheet
from entronet.readers.soft import read_soft
from entronet.readers.text import read_text, text_of
from entronet.unpack import read_bytes

LISTS = {"regulators": "regulators", "genes": "wanted_genes", "samples": "wanted_samples"}
"""The field of a Dataset for each role that is a list of names."""


def read_files(files: Mapping[str, Path], platform: str | None, transpose: bool | None) -> Dataset:
    """Read the files that `fetch.locate` found, by their roles."""
    parts = [
        _source(path, platform, transpose)
        for role, path in files.items()
        if role.startswith("source")
    ]
    dataset = parts[0]
    if len(parts) > 1:
        dataset = replace(join_samples(parts, files["source"]), about=dataset.about)
    if not dataset.features:
        raise no_values(files["source"], dataset.about.get("supplements", "").split())
    for role, path in files.items():
        if role in ("series", "sheet"):
            text = read_text(path)
            sheet = (
                _geo(text, path, platform)
                if _is_geo(text)
                else read_sheet(text, path, dataset.samples)
            )
            dataset = describe(dataset, sheet, path)
        if role in ("platform", "annotation"):
            dataset = annotate(dataset, read_text(path), path, required=role == "annotation")
    lists: dict[str, Any] = {LISTS[r]: read_names(path) for r, path in files.items() if r in LISTS}
    return replace(dataset, **lists)


def _is_geo(text: str) -> bool:
    return text.startswith("^") or is_series_matrix(text)


def _geo(text: str, path: Path, platform: str | None) -> Dataset:
    return (read_soft if text.startswith("^") else read_series_matrix)(text, path, platform)


def _source(path: Path, platform: str | None, transpose: bool | None) -> Dataset:
    if path.is_dir():
        return read_folder(path)
    data = read_bytes(path)
    if is_tar(data):
        return read_tar(data, path)
    start = data[:65536].decode("utf-8-sig", "replace").replace("\r", "\n")
    if _is_geo(start):
        text = text_of(data, path)
        del data
        return _geo(text, path, platform)
    dataset = read_table(data, path, by_name=not transpose)
    if transpose:
        turned = {"features": dataset.samples, "samples": dataset.features}
        return dataset.after("Turned the matrix.", values=dataset.values.T, **turned)
    if (
        transpose is None
        and dataset.features
        and looks_transposed(dataset.features, dataset.samples)
    ):
        raise InputError(
            f"{path} looks transposed: its rows are {a_few(dataset.features)}. "
            "Add --transpose, or --no-transpose if these are the genes."
        )
    return dataset
