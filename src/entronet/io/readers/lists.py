"""A list of regulators, genes or samples."""

from pathlib import Path

from entronet.core.errors import InputError
from entronet.io.readers.text import cells, check_names, find_separator, read_lines


def read_names(path: Path) -> list[str]:
    """The names in one column or on one line. A header is just a name that matches nothing."""
    lines = [line for line in read_lines(path) if not line.text.startswith("#")]
    separator = find_separator(lines)
    if separator == " " and len(lines) > 1:  # names such as "HLA class I"
        separator = "\t"
    rows = [list(filter(None, cells(line.text, separator))) for line in lines]
    wide = [line.number for line, row in zip(lines, rows, strict=True) if len(row) > 1]
    if len(wide) > 1:
        raise InputError(f"{path}, line {wide[0]}: several columns. Give one name a line.")
    names = [name for row in rows for name in row]
    check_names(names, path)
    return names
