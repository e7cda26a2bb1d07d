"""From a file to numbered lines, and from a line to cells."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from entronet.core.errors import InputError
from entronet.io.readers.foreign import refuse_foreign
from entronet.io.readers.workbook import WORKBOOKS, workbook_text
from entronet.io.unpack import MOST_LINES, read_bytes, too_many_lines

SEPARATORS = "\t;, "
MISSING = ["", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "Null", "NULL"]
NO_GENE = (*MISSING, "-", "--", "---", ".", "?", "None", "0")
"""What stands in a column of symbols for a row that has none."""
LONGEST_LINE = 10_000_000


class Line(NamedTuple):
    number: int
    text: str


def read_lines(path: Path) -> list[Line]:
    return lines_of(read_text(path), path)


def read_text(path: Path) -> str:
    """The text of a file or workbook that may be compressed."""
    return text_of(read_bytes(path), path)


def text_of(data: bytes, path: Path) -> str:
    """Text with LF line ends.

    Bytes that are not UTF-8, which GEO's descriptions have, become U+FFFD. See `check_names`.
    """
    if data.startswith(WORKBOOKS):
        return workbook_text(data, path)
    refuse_foreign(data, path)
    if b"\0" in data[:65536]:
        raise InputError(f"{path} is not UTF-8 text. If it is UTF-16, save it as 'CSV UTF-8'.")
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace").read()


def lines_of(text: str, path: Path, first: int = 1) -> list[Line]:
    """The lines that hold anything, numbered from `first`."""
    texts = text.split("\n", MOST_LINES)
    if len(texts) > MOST_LINES:
        raise too_many_lines(path)
    if max(map(len, texts)) > LONGEST_LINE:
        raise InputError(f"{path} has a line of over {LONGEST_LINE:,} characters, the limit.")
    lines = [Line(*line) for line in enumerate(texts, first) if line[1].strip(SEPARATORS + '"\xa0')]
    if not lines:
        raise InputError(f"{path} is empty.")
    return lines


def records_of(text: str, path: Path) -> list[Line]:
    """The lines that are no comments, with a quoted cell that spans several lines made one."""
    quoted = r'(?m)(?:^|(?<=[\t,;]))"(?:[^"]++|"")*+"(?=[\t,;]|$)'
    joined = re.sub(quoted, lambda cell: cell[0].replace("\n", " "), text)
    return [line for line in lines_of(joined, path) if not line.text.startswith("#")]


def check_names(names: list[str], path: Path) -> None:
    """Refuse identifiers that could not be decoded, as they would be changed silently."""
    if "\ufffd" in "".join(names):
        name = next(name for name in names if "\ufffd" in name)
        raise InputError(f"{path}: {name!r} is not UTF-8 text. Save the file as 'CSV UTF-8'.")


def cells(text: str, separator: str) -> list[str]:
    """One line's cells, without quotes or the spaces round them."""
    if '"' not in text:
        return [cell.strip() for cell in text.split(separator)]
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    row = next(csv.reader([text], delimiter=separator, skipinitialspace=separator != " "))
    return [cell.strip() for cell in row]


def find_separator(lines: list[Line]) -> str:
    """The first of tab, semicolon, comma and space that divides most lines.

    Semicolons also separate the items of a cell, and then divide lines less evenly than commas.
    """
    sample = lines[:: len(lines) // 50 + 1]

    def widths(separator: str) -> list[int]:
        return [len(cells(line.text, separator)) for line in sample]

    for separator in SEPARATORS:
        if 2 * sum(width > 1 for width in widths(separator)) > len(sample):
            is_even = separator == ";" and len(set(widths(","))) == 1 and widths(",")[0] > 1
            return "," if is_even and len(set(widths(";"))) > 1 else separator
    return "\t"


def usual_width(lines: list[Line], separator: str) -> int:
    """The number of cells in most lines."""
    sample = lines[::-1][:: len(lines) // 50 + 1]
    return Counter(len(cells(line.text, separator)) for line in sample).most_common(1)[0][0]
