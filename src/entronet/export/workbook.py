"""The best edges as a workbook, where a text cell keeps SEPT1 from turning into a date."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

import xlsxwriter

from entronet.core.arrays import columns
from entronet.export import SPREADSHEET_ROWS
from entronet.network.edges import Network
from entronet.ranking import Ranking


def write_workbook(tables: Mapping[str, Network | Ranking], path: Path) -> None:
    """A sheet for each table."""
    with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same bytes every time
        text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
        for name, pairs in tables.items():
            is_cut = len(pairs.source) > SPREADSHEET_ROWS
            sheet = book.add_worksheet(f"{name} (best {SPREADSHEET_ROWS:,})" if is_cut else name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, 1, 18, text)
            for at, (title, column) in enumerate(columns(pairs).items()):
                sheet.write_string(0, at, title, bold)
                for row, value in enumerate(column[:SPREADSHEET_ROWS].tolist(), 1):
                    if at < 2:
                        sheet.write_string(row, at, pairs.genes[value], text)
                    else:
                        sheet.write_number(row, at, float(f"{value:.6g}"))
