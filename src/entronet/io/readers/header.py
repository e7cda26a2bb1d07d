"""The lines above a table's values: its columns' names, their measures and characteristics."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate

from entronet.io.readers.columns import NUMBER, is_word
from entronet.io.readers.measures import split
from entronet.io.readers.text import MISSING, Line, cells

MOST_LINES = 60
"""Of characteristics below the names, in a table that does not say how many it has."""


@dataclass(frozen=True)
class Header:
    """Each list has a cell for each column, that of the rows' names included."""

    number: int
    names: list[str]
    end: int  # the place of the first line of values
    measures: list[str] | None = None
    characteristics: dict[str, list[str]] = field(default_factory=dict)
    annotations: int = 0  # columns after the first that are declared to hold no values


def first_wide_line(lines: list[Line], separator: str, width: int) -> int:
    """The place of the first line that is about as wide and as full as the rows."""
    fullest = max(sum(map(bool, cells(line.text, separator))) for line in lines[-20:])
    start = 2 if _gct_sizes(lines) else 0
    for at, line in enumerate(lines[start:], start):
        row = cells(line.text, separator)
        is_comment = line.text.startswith("#") and len(row) != width
        if 2 * sum(map(bool, row)) >= fullest and len(row) > 1 and not is_comment:
            return at
    return len(lines)


def read_header(lines: list[Line], at: int, separator: str, width: int) -> Header:
    """The line at this place, and those next to it that say more of the columns."""
    _, _, annotations, declared = [*_gct_sizes(lines), 0, 0, 0, 0][:4]
    last = [cells(line.text, separator)[:width] for line in lines[at + 1 :][-5:]]
    filled = Counter(p for row in last for p, cell in enumerate(row) if p and not is_word(cell))
    numeric = sorted(place for place in filled if 2 * filled[place] >= len(last))
    rows = [cells(lines[at].text, separator)]
    for line in lines[at + 1 : min(at + 1 + max(declared, MOST_LINES), len(lines) - 1)]:
        row = cells(line.text, separator)
        if len(row) != width or not (len(rows) <= declared or _describes(row, numeric)):
            break
        rows.append(row)
    number, end = lines[at].number, at + len(rows)
    if len(rows[0]) != width or not numeric:
        return Header(number, rows[0], at + 1)

    def are_measures(row: list[str]) -> bool:
        some = [row[place] for place in numeric]
        bare = sum(split(cell) == ("", cell) for cell in some[:200] if cell)
        return 2 * len(set(some)) <= len(some) and 2 * bare >= len(some[:200])

    above = cells(lines[at - 1].text, separator) if at else []
    is_repeated = 2 * len({rows[0][place] for place in numeric}) <= len(numeric)
    if len(above) == width and is_repeated and sum(map(bool, above[1:])) > 1:
        rows.insert(0, above)  # too empty for a header, as its cells are merged
    if rows[1:] and not declared:
        # Below several lines of names, pandas has one for the name of its index.
        if end + 1 < len(lines) and not any(cells(lines[end].text, separator)[1:]):
            end += 1
        rows[0] = list(accumulate(rows[0], _or_before))
    measures = next((row for row in rows if are_measures(row)), None) if rows[1:] else None
    rows = [row for row in rows if row is not measures]
    names = rows[0] if declared else max(rows, key=lambda r: len({r[place] for place in numeric}))
    described = {
        row[0].lower() or f"line {place + 1}": row
        for place, row in enumerate(rows)
        if row is not names and row[0].upper() not in ("EWEIGHT", "EORDER")
    }
    if measures:  # which then has the headings of the columns that are no samples
        first = min(numeric)
        names = [m or n for m, n in zip(measures[:first], names, strict=False)] + names[first:]
    return Header(number, names, end, measures, described, annotations)


def has_no_header(lines: list[Line], separator: str) -> bool:
    """Whether the first line ends in a number, as those below do."""
    return bool(re.fullmatch(NUMBER, cells(lines[0].text.rstrip(separator), separator)[-1]))


def _or_before(before: str, cell: str) -> str:
    """A merged cell's text is in its first column alone."""
    return cell or before


def _describes(row: list[str], numeric: list[int]) -> bool:
    """Whether a line has words where the rows have numbers, or is Cluster's weights."""
    words = sum(row[place] not in MISSING and is_word(row[place]) for place in numeric)
    return 2 * words > len(numeric) > 1 or row[0].upper() in ("EWEIGHT", "EORDER")


def _gct_sizes(lines: list[Line]) -> list[int]:
    """Rows and samples, and in version 1.3 the columns and the lines that annotate them."""
    if len(lines) > 2 and re.fullmatch(r'"?#1\.[23]\W*', lines[0].text):
        return [int(size) for size in re.findall(r"\d{1,9}", lines[1].text)]
    return []
