"""Excel workbooks. Text is always written as text, so none of it can be a formula."""

import datetime
import math
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from decimal import Decimal
from typing import IO, Any, NamedTuple

import xlsxwriter

from wenheng.core.errors import InputError
from wenheng.files.columns import Table, cell_text, free_name, part_name, row_count, values
from wenheng.files.read.spool import Spool

# Excel's own limits. A cell's is in UTF-16 units.
SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_LENGTH = 32_767
_EXACT_NUMBERS = 10**11  # Excel shows longer ones as 1.2E+11, and keeps only 15 digits.
_BUTTON_WIDTH = 2


class Worksheet(NamedTuple):
    """A table in parts, and the names of its columns that show as percentages."""

    name: str | None
    tables: Iterable[Table]
    percentages: Collection[str] = ()
    filters: bool = False  # A button on each heading, to sort and filter by.
    wraps: bool = False  # Long texts take several lines.


def write_workbook(tables: Iterable[Table], out: IO[bytes]) -> None:
    """One table, which comes in parts."""
    write_sheets([Worksheet(None, tables)], out)


def write_sheets(sheets: Iterable[Worksheet], out: IO[bytes]) -> None:
    """Rows past a sheet's limit continue in a new sheet; text past a cell's, in a new column."""
    with tempfile.TemporaryDirectory() as folder:
        book = xlsxwriter.Workbook(out, {"constant_memory": True, "tmpdir": folder})
        book.use_zip64()
        for sheet in sheets:
            widths: dict[str, int] = {}
            # The header comes first, but is known last.
            with closing(Spool()) as spool:
                for table in map(_within_cells, sheet.tables):
                    for name, cells in table.items():
                        if name not in widths:
                            widths[name] = _width([name, *cells[:100]])
                    spool.add(table)
                if len(widths) > SHEET_COLUMNS:
                    raise InputError(
                        "a sheet holds at most {count:,} columns; write .csv", count=SHEET_COLUMNS
                    )
                _fill(book, sheet, widths, _rows(spool, list(widths)))
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _within_cells(table: Table) -> dict[str, list[Any]]:
    fitted = {}
    for name, column in table.items():
        cells = [cell_text(c) if isinstance(c, list | dict | bytes) else c for c in values(column)]
        fitted[name] = cells
        for row, cell in enumerate(cells):
            if isinstance(cell, str) and len(cell) > CELL_LENGTH // 2:
                step = CELL_LENGTH if max(cell) <= "\uffff" else CELL_LENGTH // 2
                cells[row] = cell[:step]
                for number, start in enumerate(range(step, len(cell), step), 2):
                    further = fitted.setdefault(part_name(name, number), [None] * len(cells))
                    further[row] = cell[start : start + step]
    return fitted


def _width(cells: list[Any]) -> int:
    longest = max(len(cell_text(cell)[:60].encode("gb18030", "replace")) for cell in cells)
    return min(60, max(8, longest + 2))


def _rows(tables: Iterable[Table], names: list[str]) -> Iterator[tuple[Any, ...]]:
    for table in tables:
        blank = [None] * row_count(table)
        yield from zip(*(table.get(name, blank) for name in names), strict=True)


def _fill(
    book: Any, source: Worksheet, widths: dict[str, int], rows: Iterable[tuple[Any, ...]]
) -> None:
    bold = book.add_format({"bold": True})
    layout = {"text_wrap": True, "valign": "top"} if source.wraps else {}
    # Without filters it is a page to read, whose numbers stand under its sentences.
    plain = (
        book.add_format(layout | ({} if source.filters else {"align": "left"})) if layout else None
    )
    percent = book.add_format(layout | {"num_format": "0.0%"})
    numbers = [percent if name in source.percentages else None for name in widths]
    dates = {
        datetime.date: book.add_format(layout | {"num_format": "yyyy-mm-dd"}),
        datetime.datetime: book.add_format(layout | {"num_format": "yyyy-mm-dd hh:mm:ss"}),
    }

    def new_sheet() -> Any:
        sheet = book.add_worksheet(source.name and free_name(source.name, book.sheetnames))
        sheet.freeze_panes(1, 0)
        for place, (name, width) in enumerate(widths.items()):
            sheet.set_column(place, place, width + _BUTTON_WIDTH * source.filters, plain)
            _write_text(sheet, 0, place, name, bold)
        return sheet

    sheet, line = new_sheet(), 0
    for row in rows:
        line += 1
        if line == SHEET_ROWS:
            sheet, line = new_sheet(), 1
        for place, cell in enumerate(row):
            if isinstance(cell, bool):
                sheet.write_boolean(line, place, cell)
            elif isinstance(cell, int | float | Decimal) and _is_exact(cell):
                sheet.write_number(line, place, cell, numbers[place])
            elif type(cell) in dates and cell.year >= 1901 and not getattr(cell, "tzinfo", None):
                sheet.write_datetime(line, place, cell, dates[type(cell)])
            elif text := cell_text(cell):
                _write_text(sheet, line, place, text)
    if source.filters:
        sheet.autofilter(0, 0, line, len(widths) - 1)


def _is_exact(number: float | Decimal) -> bool:
    return abs(number) < _EXACT_NUMBERS if isinstance(number, int) else math.isfinite(number)


def _write_text(sheet: Any, line: int, place: int, text: str, *style: Any) -> None:
    # XlsxWriter would take such a text for its own XML.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(line, place, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(line, place, text, *style)
