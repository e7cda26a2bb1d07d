"""Read a dataset's files. The content tells the format, not the name."""

import io
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, counted, no_values, unasked_annotation
from entronet.genes.naming import name_genes, with_known_regulators
from entronet.io.readers import archive, cells
from entronet.io.readers.choices import Choices
from entronet.io.readers.geo import ALIAS
from entronet.io.readers.joining import join_samples
from entronet.io.readers.lists import read_names
from entronet.io.readers.odd_columns import without_odd_columns
from entronet.io.readers.orientation import check_orientation
from entronet.io.readers.per_sample import read_samples, sample_files
from entronet.io.readers.platform import annotate
from entronet.io.readers.series import is_series_matrix, read_series_matrix
from entronet.io.readers.sheet import describe, read_sheet
from entronet.io.readers.soft import read_soft
from entronet.io.readers.table import read_table
from entronet.io.readers.text import read_text, text_of
from entronet.io.series_kind import series_warnings
from entronet.io.unpack import read_bytes

LISTS = {"regulators": "regulators", "genes": "wanted_genes", "samples": "wanted_samples"}
"""The field of a Dataset for each role that is a list of names."""


def read_files(files: Mapping[str, Path], choices: Choices) -> Dataset:
    """Read the files that `fetch.locate` found, by their roles."""

    def parts(role: str) -> list[Path]:
        return [path for name, path in files.items() if name.partition("_")[0] == role]

    source = files["source"]
    dataset = _joined([_source(path, choices) for path in parts("source")], source)
    if not dataset.features:
        raise no_values(source, dataset.about.get("supplements", "").split(), dataset.warnings)
    if choices.transpose is None and "corner" in dataset.about:
        check_orientation(dataset, _listed(parts("regulators") + parts("genes"), dataset), source)
    for role in filter(parts, ("series", "sheet")):
        sheets = [_sheet(path, choices.platform, dataset.samples) for path in parts(role)]
        dataset = describe(
            dataset, _joined(sheets, files[role]), files[role], is_given=role == "sheet"
        )
    if not choices.annotate and dataset.symbols is not None:
        dataset = dataset.after("Set those genes aside, as the annotation is none.", symbols=None)
    for path in parts("annotation"):
        dataset = annotate(dataset, read_text(path), path, required=True, must_fit=True)
    for path in parts("platform"):
        try:
            dataset = annotate(dataset, read_text(path), path, required=False, must_fit=True)
        except InputError as error:
            raise unasked_annotation(error) from None
    dataset = name_genes(_tidied(dataset), choices.organism, rename=choices.annotate)
    lists: dict[str, Any] = {}
    for role in filter(parts, LISTS):
        names = chain(dataset.samples, dataset.features, *dataset.symbols or [])
        lists[LISTS[role]] = read_names(files[role], set(names))
    dataset = replace(dataset, **lists)
    return with_known_regulators(dataset) if choices.known_regulators else dataset


def _listed(paths: list[Path], dataset: Dataset) -> list[str]:
    """The genes of the user's lists. Their faults are named later, when the genes are known."""
    with suppress(InputError):
        return [name for path in paths for name in read_names(path, set(dataset.samples))]
    return []


def _tidied(dataset: Dataset) -> Dataset:
    """Without what served only the reading, and with a number for the logarithm of 0."""
    described = {k: v for k, v in dataset.characteristics.items() if not k.startswith(ALIAS)}
    about = {key: value for key, value in dataset.about.items() if key != "corner"}
    dataset = replace(dataset, characteristics=described, about=about)
    if dataset.is_sparse or np.fmin.reduce(dataset.values, axis=None, initial=0) > -np.inf:
        return dataset
    is_zero = np.isneginf(dataset.values)
    lowest = np.fmin.reduce(dataset.values, axis=None, where=~is_zero, initial=np.nan)
    action = f"Took {counted(int(is_zero.sum()), 'value')} of -Inf for the lowest, {lowest:.4g}."
    return dataset.after(action, values=np.where(is_zero, lowest, dataset.values))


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


def _source(path: Path, choices: Choices) -> Dataset:
    if path.is_dir():
        return _collection(archive.members_of_folder(path), path, choices)
    if _start(path) == cells.HDF5:  # which is not loaded whole
        return cells.as_a_table(cells.read_hdf5(path, path, choices), choices)
    return _file(archive.Member(path, partial(read_bytes, path)), choices)


def _file(member: archive.Member, choices: Choices, *, may_be_archive: bool = True) -> Dataset:
    data, path = member.read(), member.path
    if may_be_archive and (members := archive.members_of_archive(data, path)) is not None:
        return _collection(members, path, choices)
    if data.startswith(cells.HDF5):
        return cells.as_a_table(cells.read_hdf5(io.BytesIO(data), path, choices), choices)
    if _is_geo(data[:65536].decode("utf-8-sig", "replace").replace("\r", "\n")):
        text = text_of(data, path)
        del data
        return _geo(text, path, choices.platform)
    dataset = read_table(data, path, choices)
    return dataset if choices.takes_every_column else without_odd_columns(dataset)


def _collection(members: list[archive.Member], path: Path, choices: Choices) -> Dataset:
    """Single cells, or one table, or a table for each sample."""
    if matrices := cells.cell_matrices(members):
        return cells.as_a_table(cells.read_libraries(matrices, members, choices), choices)
    archive.check_not_raw(members, path)
    names = sample_files(members, path, choices.measure)
    if len(names) == 1:
        (only,) = (member for member in members if member.path in names)
        return _file(only, choices, may_be_archive=False).after(f"The table is {only.path.name!r}.")
    return read_samples(members, names, path, replace(choices, transpose=None))


def _start(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(cells.HDF5))
    return b""
