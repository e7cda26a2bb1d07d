"""A sample sheet: the characteristics of each sample."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from unicodedata import normalize

import numpy as np

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few, counted
from entronet.io.readers.geo import ALIAS
from entronet.io.readers.sample_names import find_samples
from entronet.io.readers.text import cells, check_names, find_separator, records_of

OF_A_RUN = re.compile(r"(?i).*(run|lane|fastq|fq|file|path|read|flowcell|unit|bases|bytes|md5).*")


def read_sheet(text: str, path: Path, samples: list[str]) -> Dataset:
    """A table with a header. Its samples are in the column, or line, that names most of them."""
    lines = records_of(text, path)
    separator = find_separator(lines)
    rows = [cells(line.text, separator) for line in lines]
    numbers = [line.number for line in lines]
    columns = [list(column) for column in zip_longest(*rows, fillvalue="")]
    key, known = _naming_most(samples, columns)
    line, across = _naming_most(samples, rows[:3])
    if len(across) > max(len(known), 2):
        first = [""] * (len(columns) - len(rows[line])) + rows[line]  # as R writes it
        rows = [list(column) for column in zip_longest(first, *rows[line + 1 :], fillvalue="")]
        key, known, numbers = 0, across, [numbers[line]] * len(rows)
    if not known:
        raise _no_sample_in_common(path, (row[0] for row in rows), samples)
    # The header is the first line that names each column, except perhaps that of the samples.
    width = len({at for row in rows for at, cell in enumerate(row) if cell})
    named = (len(set(row) - {""}) + (len(row) < width or not row[0]) for row in rows)
    at = next((at for at, count in enumerate(named) if count >= width and len(rows[at]) > 1), 0)
    if any(known & set(row) for row in rows[:at]):  # a header that repeats a name, as SDRF's does
        at = 0
    header, body = rows[at], rows[at + 1 :]
    if not body or known & set(header):
        raise InputError(f"{path} needs a header that names its columns.")
    if len(body[0]) > len(header) and body[0][-1]:  # R writes no heading above its row names
        header = ["", *header]
    for number, row in zip(numbers[at + 1 :], body, strict=True):
        if any(row[len(header) :]):
            raise InputError(f"{path}, line {number} has more cells than the header.")
        row += [""] * (len(header) - len(row))
        check_names(row, path)
    described = {
        name.lower(): [normalize("NFC", row[place]) for row in body]
        for place, name in enumerate(header)
        if name and place != key
    }
    return _one_row_a_sample([row[key] for row in body], described, path)


def _naming_most(samples: list[str], lists: Sequence[Sequence[str]]) -> tuple[int, set[str]]:
    """The place of the list that tells most samples apart, and its names for them."""
    exact = [set(samples).intersection(names) for names in lists]
    found = exact
    if max(map(len, exact), default=0) < len(set(samples)):
        found = [set(filter(None, find_samples(samples, names))) for names in lists]
    # Groups' names are often part of the samples', but are no names for them.
    found = [
        some
        if same or 2 * len(set(names)) > len(samples) or len(set(names)) == len(names)
        else set()
        for some, same, names in zip(found, exact, lists, strict=True)
    ]
    best = max(range(len(lists)), key=lambda at: (len(found[at]), len(exact[at])), default=0)
    return best, found[best] if lists else set()


def _one_row_a_sample(names: list[str], described: dict[str, list[str]], path: Path) -> Dataset:
    """Join the rows of a sample's lanes or runs."""
    rows: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        rows.setdefault(name, []).append(at)
    rows.pop("", None)
    joined, differing = {}, {}
    for key, values in described.items():
        own = [_distinct(values[at] for at in some) for some in rows.values()]
        joined[key] = ["; ".join(some) for some in own]
        if twice := [name for name, some in zip(rows, own, strict=True) if len(some) > 1]:
            differing[key] = twice
    sheet = Dataset(np.empty((0, len(rows))), [], list(rows), characteristics=joined)
    odd = [key for key in differing if not OF_A_RUN.fullmatch(key)]
    repeated = sum(len(some) > 1 for some in rows.values())
    has_runs = len(odd) < len(differing)
    for key in odd:
        fault = f"{path} has several rows for {a_few(differing[key])}, which differ in {key!r}."
        if not has_runs:
            raise InputError(f"{fault} Give a sample one row, or add a column 'run' or 'lane'.")
        if len(differing[key]) < max(repeated, 2):  # or else it is of the runs too
            sheet = sheet.warned(f"{fault} Those samples have both values.")
    return sheet


def _distinct(values: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for value in filter(None, values):
        spellings.setdefault(value.casefold(), value)
    return list(spellings.values())


def describe(dataset: Dataset, sheet: Dataset, path: Path, *, is_given: bool) -> Dataset:
    """Give the matrix's samples their characteristics, by name or by GEO's other names for them.

    GEO's own metadata also decide which samples belong: NCBI's counts span a series' platforms.
    Samples that are not covered are warned of if the user gave the sheet.
    """
    spellings = [sheet.samples]
    if sheet.about:
        described = sheet.characteristics.items()
        spellings += [names for key, names in described if key == "title" or key.startswith(ALIAS)]
    rows = max(
        (_rows(dataset.samples, names) for names in spellings), key=lambda r: len(set(r) - {None})
    )
    unknown = [name for name, at in zip(dataset.samples, rows, strict=True) if at is None]
    if len(unknown) == len(rows):
        raise _no_sample_in_common(path, sheet.samples, dataset.samples)
    found = {
        k: ["" if at is None else v[at] for at in rows] for k, v in sheet.characteristics.items()
    }
    dataset = replace(
        dataset,
        about=sheet.about | dataset.about,
        characteristics=dataset.characteristics | found,
        warnings=list(dict.fromkeys(dataset.warnings + sheet.warnings)),
    )
    action = f"Found {counted(len(rows) - len(unknown), 'sample')} in the sample sheet"
    pairs = (
        (name, sheet.samples[at])
        for name, at in zip(dataset.samples, rows, strict=True)
        if at is not None
    )
    renamed = next((pair for pair in pairs if pair[0].casefold() != pair[1].casefold()), None)
    action += ", such as {!r} under {!r}.".format(*renamed) if renamed else "."
    if absent := [sheet.samples[at] for at in sorted(set(range(len(sheet.samples))) - set(rows))]:
        action += f" It has {len(absent):,} with no values: {', '.join(absent[:100])}."
    if unknown:
        action += (
            f" {'Dropped' if sheet.about else 'It lacks'} {len(unknown):,} more: {a_few(unknown)}."
        )
    if unknown and is_given:
        fate = "were dropped" if sheet.about else "have none of its characteristics"
        dataset = dataset.warned(
            f"The sample sheet lacks {len(unknown):,} of the {len(rows):,} samples, which {fate}: "
            f"{a_few(unknown)}."
        )
    kept = [place for place, at in enumerate(rows) if at is not None or not sheet.about]
    return dataset.of_samples(np.array(kept), action)


def _rows(samples: list[str], names: list[str]) -> list[int | None]:
    """Each sample's place among the names. A name that several have is no one's."""
    places: dict[str | None, int | None] = {}
    for at, name in enumerate(names):
        places[name] = None if name in places else at
    return [places.get(name) for name in find_samples(samples, names)]


def _no_sample_in_common(path: Path, listed: Iterable[str], samples: list[str]) -> InputError:
    return InputError(
        f"{path} names none of the matrix's samples. It has {a_few(listed)}; "
        f"the matrix has {a_few(samples)}."
    )
