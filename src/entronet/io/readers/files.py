"""Read a dataset's files. The content tells the format, not the name."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few, no_values, unasked_annotation
from entronet.genes import organism_of
from entronet.io.readers.columns import looks_transposed
from entronet.io.readers.joining import join_samples
from entronet.io.readers.lists import read_names
from entronet.io.readers.per_sample import is_tar, read_folder, read_table, read_tar
from entronet.io.readers.platform import annotate as with_genes
from entronet.io.readers.series import is_series_matrix, read_series_matrix
from entronet.io.readers.sheet import describe, read_sheet
from entronet.io.readers.soft import read_soft
from entronet.io.readers.text import read_text, text_of
from entronet.io.series_kind import series_warnings
from entronet.io.unpack import read_bytes

LISTS = {"regulators": "regulators", "genes": "wanted_genes", "samples": "wanted_samples"}
"""The field of a Dataset for each role that is a list of names."""


def read_files(
    files: Mapping[str, Path], platform: str | None, transpose: bool | None, annotate: bool = True
) -> Dataset:
    """Read the files that `fetch.locate` found, by their roles.

    Without `annotate`, rows keep their names even in a file that has a platform table of its own.
    """

    def parts(role: str) -> list[Path]:
        return [path for name, path in files.items() if name.partition("_")[0] == role]

    dataset = _joined([_source(p, platform, transpose) for p in parts("source")], files["source"])
    if not dataset.features:
        supplements = dataset.about.get("supplements", "").split()
        raise no_values(files["source"], supplements, dataset.warnings)
    for role in filter(parts, ("series", "sheet")):
        sheets = [_sheet(path, platform, dataset.samples) for path in parts(role)]
        dataset = describe(dataset, _joined(sheets, files[role]), files[role])
    if not annotate and dataset.symbols is not None:
        dataset = dataset.after("Set those genes aside, as the annotation is none.", symbols=None)
    for path in parts("annotation"):
        dataset = with_genes(dataset, read_text(path), path, required=True, must_fit=True)
    for path in parts("platform"):
        try:
            dataset = with_genes(dataset, read_text(path), path, required=False, must_fit=True)
        except InputError as error:
            raise unasked_annotation(error) from None
    lists: dict[str, Any] = {LISTS[r]: read_names(path) for r, path in files.items() if r in LISTS}
    return replace(dataset, organism=organism_of(dataset), **lists)


def _joined(parts: list[Dataset], path: Path) -> Dataset:
    """The matrices of one series as one. If their platforms differ, each sample's is noted."""
    if len(parts) == 1:
        return parts[0]
    whole = replace(join_samples(parts, path), about=parts[0].about, warnings=parts[0].warnings)
    platforms = [part.about["platform"] for part in parts for _ in part.samples]
    if len(set(platforms)) == 1:
        return whole
    listed = ", ".join(dict.fromkeys(platforms))
    return replace(
        whole,
        about=whole.about | {"platform": listed},
        characteristics=whole.characteristics | {"sequencer": platforms},
    ).warned(
        f"The series is from several sequencers ({listed}), whose differences can link genes. "
        "--covariates sequencer regresses them out, and --platform chooses one."
    )


def _sheet(path: Path, platform: str | None, samples: list[str]) -> Dataset:
    text = read_text(path)
    return _geo(text, path, platform) if _is_geo(text) else read_sheet(text, path, samples)


def _is_geo(text: str) -> bool:
    return text.startswith("^") or is_series_matrix(text)


def _geo(text: str, path: Path, platform: str | None) -> Dataset:
    dataset = (read_soft if text.startswith("^") else read_series_matrix)(text, path, platform)
    return replace(dataset, warnings=dataset.warnings + series_warnings(text))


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
