"""A list of regulators, genes or samples, or a table that has them in a column."""

import re
from collections.abc import Collection
from pathlib import Path

from entronet.core.errors import InputError
from entronet.io.readers.columns import ID_HEADING, SYMBOL_HEADING, plain
from entronet.io.readers.text import (
    NO_GENE,
    cells,
    check_names,
    find_separator,
    read_text,
    records_of,
)

NAME_HEADING = re.compile(r"names?|tfs?(name|symbol)?|regulators?|samples?(id|name)?")
VERDICT_HEADING = re.compile(r"is(a|an)?(tf|transcriptionfactor|regulator)")


def read_names(path: Path, known: Collection[str] = ()) -> list[str]:
    """The names in one column or on one line. A header is just a name that matches nothing.

    Of a table's columns of names, the one is taken that has most of those that are `known`.
    """
    lines = records_of(read_text(path), path)
    separator = find_separator(lines)
    if separator == " " and len(lines) > 1:  # names such as "HLA class I"
        separator = "\t"
    rows = [cells(line.text, separator) for line in lines]
    wide = [line.number for line, row in zip(lines, rows, strict=True) if sum(map(bool, row)) > 1]
    names = _of_table(rows, known) if len(wide) > 1 else [n for row in rows for n in row if n]
    if not names and wide:
        raise InputError(
            f"{path}, line {wide[0]}: several columns. Give one name a line, or head their column "
            "'Symbol'."
        )
    check_names(names, path)
    return names


def _of_table(rows: list[list[str]], known: Collection[str]) -> list[str]:
    """As AnimalTFDB publishes its factors, or Lambert, whose table also has what is none."""
    width = max(map(len, rows))
    rows = [row + [""] * (width - len(row)) for row in rows]
    for at, header in enumerate(rows[:5]):
        headings = list(map(plain, header))
        kinds = (SYMBOL_HEADING, NAME_HEADING, ID_HEADING)
        places = [p for kind in kinds for p, name in enumerate(headings) if kind.fullmatch(name)]
        if not places:
            continue
        body = rows[at + 1 :]
        for above in rows[: at + 1]:
            for place, name in enumerate(above):
                if VERDICT_HEADING.fullmatch(plain(name)):
                    body = [row for row in body if row[place].lower() not in ("no", "false", "0")]
        columns = ([row[place] for row in body if row[place] not in NO_GENE] for place in places)
        return max(columns, key=lambda names: sum(name in known for name in names))
    naming = [column for column in zip(*rows, strict=True) if any(n in known for n in column)]
    return list(filter(None, naming[0])) if len(naming) == 1 else []
