"""A spreadsheet as tab-separated text."""

import datetime as dt
import io
import zipfile
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from entronet.core.errors import InputError, a_few
from entronet.io.unpack import MOST_BYTES, too_large

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How .xlsx and .xls files start."""
Rows = list[list[object]]


def workbook_text(data: bytes, path: Path, worksheet: str | None = None) -> str:
    """The sheet of this name, or the one that holds anything, or the one that holds a matrix."""
    is_from_1904 = False
    try:
        if data.startswith(WORKBOOKS[0]):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                    raise too_large(path)
                if "xl/workbook.xml" in archive.namelist():
                    text = archive.read("xl/workbook.xml")
                    is_from_1904 = b'date1904="1"' in text or b'date1904="true"' in text
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [n for n in book.sheet_names if (worksheet or n).casefold() == n.casefold()]
        every = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        sheets: dict[str, Rows] = {s.name: s.to_python() for s in every if s.height}  # type: ignore[misc]
    except (CalamineError, zipfile.BadZipFile):
        raise InputError(
            f"{path} is not a workbook that can be read. Unpack a zip file first."
        ) from None
    if not names:
        raise InputError(f"{path} has no sheet {worksheet!r}, only {a_few(book.sheet_names)}.")
    if len(sheets) > 1:
        sheets = {name: rows for name, rows in sheets.items() if _is_matrix(rows)} or sheets
    if len(sheets) > 1:
        raise InputError(
            f"{path} has several sheets ({a_few(sheets)}). Choose the source's with --worksheet, "
            "or save the one you want on its own."
        )
    rows = next(iter(sheets.values()), [])
    _restore_numbers(rows, is_from_1904)
    return "".join("\t".join(map(_text, row)) + "\n" for row in rows)


def _are_numbers(cells: list[object]) -> bool:
    return 2 * sum(isinstance(cell, int | float) for cell in cells) > len(cells)


def _is_matrix(rows: Rows) -> bool:
    return sum(len(row) > 2 and _are_numbers(row[1:]) for row in rows[:200]) > len(rows[:200]) / 2


def _restore_numbers(rows: Rows, is_from_1904: bool) -> None:
    """A value that is shown as a date is still stored as its number. A name is not restored."""
    some = rows[:: len(rows) // 200 + 1]
    for place in range(1, len(rows[0]) if rows else 0):
        if _are_numbers([row[place] for row in some]):
            for row in rows:
                if isinstance(cell := row[place], dt.date | dt.time) and _are_numbers(row):
                    row[place] = _days(cell, is_from_1904)


def _days(moment: dt.date | dt.time, is_from_1904: bool) -> float:
    start = dt.datetime(1904, 1, 1) if is_from_1904 else dt.datetime(1899, 12, 30)
    if isinstance(moment, dt.time):
        return (dt.datetime.combine(start, moment) - start) / dt.timedelta(1)
    days = (dt.datetime.fromisoformat(moment.isoformat()) - start) / dt.timedelta(1)
    return days - 1 if days < 61 and not is_from_1904 else days  # Excel has a 29 February 1900


def _text(cell: object) -> str:
    if isinstance(cell, float):  # identifiers such as 7157 are stored as numbers too
        return repr(cell).removesuffix(".0")
    text = " ".join(str(cell).split())
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
