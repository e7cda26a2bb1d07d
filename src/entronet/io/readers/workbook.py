"""A spreadsheet as tab-separated text."""

import io
import zipfile
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from entronet.core.errors import InputError, a_few
from entronet.io.unpack import MOST_BYTES, too_large

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How .xlsx and .xls files start."""


def workbook_text(data: bytes, path: Path) -> str:
    """The one sheet that holds anything."""
    try:
        if data.startswith(WORKBOOKS[0]):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                    raise too_large(path)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        every = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
        sheets = [sheet for sheet in every if sheet.height]
    except (CalamineError, zipfile.BadZipFile):
        raise InputError(
            f"{path} is not a workbook that can be read. Unpack a zip file first."
        ) from None
    if len(sheets) > 1:
        names = a_few(sheet.name for sheet in sheets)
        raise InputError(f"{path} has several sheets ({names}). Save the one you want on its own.")
    return "".join(
        "\t".join(map(_text, row)) + "\n" for sheet in sheets for row in sheet.to_python()
    )


def _text(cell: object) -> str:
    if isinstance(cell, float):  # identifiers such as 7157 are stored as numbers too
        return repr(cell).removesuffix(".0")
    text = " ".join(str(cell).split())
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
