"""Plain tables of one or many samples, and a folder or tar file that has one for each sample."""

import io
import re
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few, counted
from entronet.core.files import files_in, stem
from entronet.io.readers.bulk import read_in_bulk
from entronet.io.readers.columns import plain
from entronet.io.readers.geo import incomplete
from entronet.io.readers.joining import join_samples
from entronet.io.readers.matrix import NUMBER, read_matrix
from entronet.io.readers.text import Line, cells, find_separator, lines_of, text_of
from entronet.io.unpack import MOST_BYTES, read_bytes, too_large, unpacking

LARGEST_MEMBER = 2**28
COUNT_COLUMNS = (
    "count",
    "counts",
    "rawcount",
    "rawcounts",
    "expectedcount",
    "numreads",
    "estcounts",
)
SUMMARY_ROW = re.compile(
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)"
    r"|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique"
)
NOT_A_SAMPLE = re.compile(r"(?i)\..*|readme.*|filelist\.txt|.*\.(summary|log|md5|md)")


def is_tar(data: bytes) -> bool:
    return data[257:262] == b"ustar"


def read_table(data: bytes, path: Path, *, by_name: bool = True) -> Dataset:
    """A plain table, without the rows in which HTSeq and STAR count unassigned reads."""
    dataset = read_in_bulk(data, path, by_name) or _read_by_line(data, path, by_name)
    summary = np.array([bool(SUMMARY_ROW.fullmatch(name)) for name in dataset.features])
    if summary.any():
        action = f"Dropped {counted(summary.sum(), 'row')} of reads that belong to no gene."
        dataset = dataset.keeping(np.flatnonzero(~summary), action)
    return dataset


def _read_by_line(data: bytes, path: Path, by_name: bool) -> Dataset:
    lines = lines_of(text_of(data, path), path)
    separator = find_separator(lines)
    if len(first := cells(lines[0].text, separator)) == 2 and re.fullmatch(NUMBER, first[1]):
        lines.insert(0, Line(0, f'gene{separator}"{stem(path.name)}"'))  # HTSeq writes no header
    return read_matrix(lines, path, by_name=by_name)


def read_folder(folder: Path) -> Dataset:
    return _join(((path, partial(read_bytes, path)) for path in files_in(folder, 0)), folder)


def read_tar(data: bytes, path: Path) -> Dataset:
    """Members are read in memory, and never written to disk."""

    def member_bytes(member: tarfile.TarInfo, name: Path) -> bytes:
        packed = data[member.offset_data : member.offset_data + member.size]
        with unpacking(name, io.BytesIO(packed)) as file:
            content = file.read(LARGEST_MEMBER + 1)
        if len(content) > LARGEST_MEMBER:
            raise InputError(
                f"{name} unpacks to over {LARGEST_MEMBER >> 20} MiB, the limit for one sample."
            )
        return content

    try:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
            members = sorted((m for m in archive if m.isfile()), key=lambda member: member.name)
    except tarfile.TarError as error:
        raise InputError(f"{path} is damaged or incomplete ({error}).") from None
    if not data.endswith(bytes(1024)):
        raise incomplete(path, "it has no end marker")
    names = [path / PurePosixPath(member.name).name for member in members]
    return _join(
        ((n, partial(member_bytes, m, n)) for m, n in zip(members, names, strict=True)), path
    )


def _join(files: Iterator[tuple[Path, Callable[[], bytes]]], source: Path) -> Dataset:
    skipped, notes, measures = [], {}, set()

    def samples() -> Iterator[Dataset]:
        size = 0
        for path, content in files:
            if NOT_A_SAMPLE.fullmatch(path.name):
                skipped.append(path.name)
                continue
            data = content()
            if (size := size + len(data)) > MOST_BYTES:
                raise too_large(source)
            table = read_table(data, path)
            notes.update(dict.fromkeys(step["action"] for step in table.steps[1:]))
            sample = _one_sample(table, path)
            measures.add(sample.about["measure"])
            yield sample

    dataset = join_samples(samples(), source)
    if not dataset.samples:
        raise InputError(f"{source} holds no table of counts.")
    if len(measures) == 1:
        dataset = replace(dataset, about={"measure": measures.pop()})
    for note in notes:
        dataset = dataset.after(f"In each table: {note}")
    if skipped:
        dataset = dataset.after(f"Passed over {counted(len(skipped), 'file')}: {a_few(skipped)}.")
    return dataset


def _one_sample(table: Dataset, path: Path) -> Dataset:
    names = list(map(plain, table.samples))
    columns = [at for at, name in enumerate(names) if len(names) == 1 or name in COUNT_COLUMNS]
    if len(columns) != 1:
        raise InputError(f"{path} should hold one sample's counts. It has {a_few(table.samples)}.")
    accession = re.match(r"GSM\d+", path.name)
    name = accession[0] if accession else stem(path.name)
    return replace(
        table,
        values=table.values[:, columns],
        samples=[name],
        about={"measure": table.samples[columns[0]]},
    )
