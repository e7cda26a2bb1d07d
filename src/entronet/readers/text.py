"""From a file to numbered lines, and from a line to cells."""

import csv
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

from entronet.errors import InputError

SEPARATORS = "\t;, "


class Line(NamedTuple):
    number: int
    text: str


def read_lines(path: Path) -> list[Line]:
    """The lines that hold anything, from a file that may be compressed.

    Bytes that are not UTF-8, which GEO's descriptions have, become U+FFFD. See `check_names`.
    """
    try:
        with xopen(path, "rt", encoding="utf-8-sig", errors="replace", threads=0) as file:
            lines = [Line(number, text.rstrip("\n")) for number, text in enumerate(file, 1)]
    except Exception as error:  # each decompressor has errors of its own
        cause = getattr(error, "strerror", None) or f"it is damaged or incomplete ({error})"
        raise InputError(f"{path} cannot be read: {cause}.") from None
    if any("\0" in line.text for line in lines[:100]):
        raise InputError(
            f"{path} is not UTF-8 text. If it is a workbook or UTF-16, save it as 'CSV UTF-8'."
        )
    lines = [line for line in lines if line.text.strip(SEPARATORS + '"\xa0')]
    if not lines:
        raise InputError(f"{path} is empty.")
    return lines


def check_names(names: list[str], path: Path) -> None:
    """Refuse identifiers that could not be decoded, as they would be changed silently."""
    for name in names:
        if "\ufffd" in name:
            raise InputError(f"{path}: {name!r} is not UTF-8 text. Save the file as 'CSV UTF-8'.")


def cells(text: str, separator: str) -> list[str]:
    """One line's cells, without quotes or the spaces round them."""
    if '"' not in text:
        return [cell.strip() for cell in text.split(separator)]
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    row = next(csv.reader([text], delimiter=separator, skipinitialspace=separator != " "))
    return [cell.strip() for cell in row]


def find_separator(lines: list[Line]) -> str:
    """The first of tab, semicolon, comma and space that divides most lines."""
    sample = lines[:: len(lines) // 50 + 1]
    for separator in SEPARATORS:
        if 2 * sum(len(cells(line.text, separator)) > 1 for line in sample) > len(sample):
            return separator
    return "\t"


def usual_width(lines: list[Line], separator: str) -> int:
    """The number of cells in most lines."""
    sample = lines[::-1][:: len(lines) // 50 + 1]
    return Counter(len(cells(line.text, separator)) for line in sample).most_common(1)[0][0]
