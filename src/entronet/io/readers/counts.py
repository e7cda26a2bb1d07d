"""Small tables for `entronet entropy`: counts, or labelled observations."""

import re
from pathlib import Path

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, counted
from entronet.io.readers.matrix import read_matrix
from entronet.io.readers.text import MISSING, Line, cells, check_names, find_separator, read_lines

COUNT_COLUMN = r"(?i)counts?|n|freq(uency)?"


def _is_value(cell: str) -> bool:
    return cell in MISSING or bool(re.fullmatch(r"[-+]?([\d.,]+([eE][-+]?\d+)?|(?i:inf))", cell))


def _rows(path: Path) -> tuple[list[Line], list[list[str]], str]:
    """The lines, their cells without the columns that are empty throughout, and the separator."""
    lines = [line for line in read_lines(path) if not line.text.startswith("#")]
    if not lines:
        raise InputError(f"{path} holds only comments.")
    separator = find_separator(lines)
    if separator == " ":  # columns may be lined up
        lines = [Line(line.number, " ".join(line.text.split())) for line in lines]
    rows = [cells(line.text, separator) for line in lines]
    width = max((at + 1 for row in rows for at, cell in enumerate(row) if cell), default=1)
    return lines, [row[:width] for row in rows], separator


def _header(rows: list[list[str]], path: Path) -> tuple[list[str], int]:
    """The header, if any, and the place of the first row of counts. Titles are passed over."""
    counts = (row[0] and any(map(_is_value, filter(None, row[1:] or row))) for row in rows)
    first = next((at for at, has_counts in enumerate(counts) if has_counts), None)
    if first is None:
        raise InputError(f"{path} holds no counts. For labels, add --observations.")
    above, width = rows[:first], len(rows[first])
    # All that follows the header is counts, so that a faulty first count is named, not skipped.
    for at, row in enumerate(above):
        if len(row) == width and all(row[1:]) and (width > 1 or re.search(r"\d", rows[at + 1][0])):
            return row, at + 1
    last = above[-1] if above else []
    if len(last) == width > 1:  # a label whose count is empty
        return [], first - 1
    return last if len(last) == width - 1 > 1 else [], first  # R names no corner


def read_counts(path: Path) -> Dataset:
    """Counts in one line, or in columns that may have a header above and labels on their left."""
    lines, rows, separator = _rows(path)
    if len(rows) == 1:
        lines, rows = lines * len(rows[0]), [[cell] for cell in rows[0]]
    if all(len(row) == 2 and _is_value(row[0]) and not _is_value(row[1]) for row in rows[1:]):
        rows = [row[::-1] for row in rows]  # as `uniq -c` writes them
    header, first = _header(rows, path)
    body, width = rows[first:], len(rows[first])
    named_counts = [bool(re.fullmatch(COUNT_COLUMN, name)) for name in header]
    labelled = width > 1 and (
        2 * sum(_is_value(row[0]) for row in body) <= len(body)
        or (
            bool(header) and (len(header) < width or not header[0] or named_counts == [False, True])
        )
    )
    columns = width - 1 if labelled else width
    names = header[:width][-columns:] or [f"column {at + 1}" for at in range(columns)]
    table = [["label", *names]]
    table += [row if labelled else [str(at + 1), *row] for at, row in enumerate(body)]
    # Written out again as a matrix, whose reader knows how people write numbers.
    quoted = (separator.join('"' + cell.replace('"', '""') + '"' for cell in row) for row in table)
    numbers = [0, *(line.number for line in lines[first:])]
    counts = read_matrix(list(map(Line, numbers, quoted)), path)
    *others, last = counts.values
    if re.fullmatch("(?i)(grand )?total:?|sum", counts.features[-1]) and all(sum(others) == last):
        raise InputError(f"{path}, line {numbers[-1]} is the sum of the other counts. Remove it.")
    return counts


def read_observations(path: Path, header: bool | None) -> dict[str, list[str]]:
    """Labels by column. Unless `header` says, the first line must show what it is."""
    lines, rows, separator = _rows(path)
    if len(rows) == 1:
        lines, rows = lines * len(rows[0]), [[cell] for cell in rows[0]]
    elif separator == " " and len(set(map(len, rows))) > 1:  # labels such as "never smoked"
        rows = [[line.text.strip(' "')] for line in lines]
    for line, row in zip(lines, rows, strict=True):
        if len(row) != len(rows[-1]) or not all(row):
            raise InputError(
                f"{path}, line {line.number}: {counted(sum(map(bool, row)), 'label')} where the "
                f"last line has {counted(len(rows[-1]), 'cell')}. Complete the line or remove it."
            )
    columns = [list(column) for column in zip(*rows, strict=True)]
    check_names([label for column in columns for label in set(column)], path)
    if header is None:
        header = any(not _is_value(c[0]) and all(map(_is_value, c[1:])) for c in columns)
        if not header and not any(_is_value(c[0]) or c[0] in c[1:] for c in columns):
            raise InputError(
                f"{path}: is {lines[0].text[:40]!r} a header or an observation? "
                "Add --header or --no-header."
            )
    names = rows[0] if header else [f"column {at + 1}" for at in range(len(columns))]
    if len(set(names)) < len(names):
        raise InputError(f"{path}: two columns have the same name.")
    start = 1 if header else 0
    return {name: column[start:] for name, column in zip(names, columns, strict=True)}
