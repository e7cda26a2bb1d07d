"""A sample sheet: the characteristics of each sample."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

import numpy as np

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few, counted
from entronet.io.readers.text import cells, check_names, find_separator, lines_of


def read_sheet(text: str, path: Path, samples: list[str]) -> Dataset:
    """A table with a header. Its samples are in the column that names most of the matrix's."""
    lines = [line for line in lines_of(text, path) if not line.text.startswith("#")]
    separator, known = find_separator(lines), {name.casefold() for name in samples}
    rows = [cells(line.text, separator) for line in lines]
    hits = Counter(at for row in rows for at, cell in enumerate(row) if cell.casefold() in known)
    if not hits:
        raise _no_sample_in_common(path, (row[0] for row in rows), samples)
    key = hits.most_common(1)[0][0]
    # The header is the first line that names each column, except perhaps that of the samples.
    width = len({at for row in rows for at, cell in enumerate(row) if cell})
    named = (len(set(row) - {""}) + (len(row) < width or not row[0]) for row in rows)
    at = next((at for at, count in enumerate(named) if count >= width and len(rows[at]) > 1), 0)
    header, body = rows[at], rows[at + 1 :]
    if not body or any(cell.casefold() in known for row in rows[: at + 1] for cell in row):
        raise InputError(f"{path} needs a header that names its columns.")
    header = [""] * (len(body[0]) > len(header) and bool(body[0][-1])) + header  # as R writes it
    for line, row in zip(lines[at + 1 :], body, strict=True):
        if any(row[len(header) :]):
            raise InputError(f"{path}, line {line.number} has more cells than the header.")
        row += [""] * (len(header) - len(row))
        check_names(row, path)
    columns = {
        name.lower(): [normalize("NFC", row[place]) for row in body]
        for place, name in enumerate(header)
        if name and place != key
    }
    names = [row[key] for row in body]
    if twice := [name for name, times in Counter(names).items() if times > 1 and name]:
        raise InputError(f"{path} lists {a_few(twice)} more than once.")
    return Dataset(np.empty((0, len(names))), [], names, characteristics=columns)


def describe(dataset: Dataset, sheet: Dataset, path: Path) -> Dataset:
    """Give the matrix's samples their characteristics, by name or else by GEO's titles.

    GEO's own metadata also decide which samples belong: NCBI's counts span a series' platforms.
    """
    spellings = (sheet.samples, sheet.characteristics.get("title", []) if sheet.about else [])
    lookups = [{name.casefold(): at for at, name in enumerate(names)} for names in spellings]
    rows = max(
        ([lookup.get(name.casefold()) for name in dataset.samples] for lookup in lookups),
        key=lambda found: sum(at is not None for at in found),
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
    action = f"Found {counted(len(rows) - len(unknown), 'sample')} in the sample sheet."
    if absent := [sheet.samples[at] for at in sorted(set(range(len(sheet.samples))) - set(rows))]:
        action += f" It has {len(absent):,} with no values: {', '.join(absent[:100])}."
    if unknown:
        action += (
            f" {'Dropped' if sheet.about else 'It lacks'} {len(unknown):,} more: {a_few(unknown)}."
        )
    kept = [place for place, at in enumerate(rows) if at is not None or not sheet.about]
    return dataset.of_samples(np.array(kept), action)


def _no_sample_in_common(path: Path, listed: Iterable[str], samples: list[str]) -> InputError:
    return InputError(
        f"{path} names none of the matrix's samples. It has {a_few(listed)}; "
        f"the matrix has {a_few(samples)}."
    )
