"""Excel workbooks."""

import warnings
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, filterfalse, islice
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from wenheng.core.errors import InputError
from wenheng.files.column_choice import ColumnChoice, name_key
from wenheng.files.columns import Column, free_name, part_name, row_count
from wenheng.files.read.grid import table_of_rows
from wenheng.files.read.header import SAMPLE_ROWS, Header, find_header, is_blank
from wenheng.files.read.sheet_sizes import check_sheet_sizes
from wenheng.files.read.skipping import SkippedWarning
from wenheng.files.read.source import Source

EVERY_SHEET = "*"
_SLICE_ROWS = 2048

Tables = Iterator[dict[str, Column]]


def read_workbook(
    source: Source, wanted: str | None, choice: ColumnChoice
) -> Iterator[tuple[str, Tables]]:
    """The tables of each chosen sheet, under the name that ids and messages give it."""
    with source.parsing("Excel"):
        if source.start.startswith(b"PK"):
            check_sheet_sizes(source)
        source.whole.seek(0)
        workbook = CalamineWorkbook.from_filelike(source.whole)
        sheets = {}
        for name in _candidates(workbook, wanted, source, choice):
            rows = _rows(workbook, name)
            head = list(islice(filterfalse(is_blank, rows), SAMPLE_ROWS))
            if head:
                sheets[name] = (find_header(head, choice), head, rows)
    # Skip notes and summaries, but not a sheet as wide as a text sheet: it may continue that one.
    headers = [header for header, _, _ in sheets.values()]
    if widths := {len(h.names) for h in headers if any(map(choice.knows_text, h.cells))}:
        for name in [name for name, sheet in sheets.items() if len(sheet[0].names) not in widths]:
            del sheets[name]
            if wanted == EVERY_SHEET:
                problem = f"{source.name}[{name}]: no column is named as text"
                error = InputError(problem, advice="read it with {sheet} and {text_columns}")
                warnings.warn(SkippedWarning(error), stacklevel=2)
    if len(sheets) > 1 and wanted != EVERY_SHEET:
        advice = "choose one with {sheet}, or all with {sheet:='*'}"
        raise source.error(f"it has the sheets {', '.join(sheets)}", advice)
    for name, (header, head, rows) in sheets.items():
        tables = _tables(chain(head[header.start :], rows), header)
        if wanted == EVERY_SHEET:
            yield f"{source.name}[{name}]", (_with_sheet(table, name) for table in tables)
        else:
            yield source.name, tables


def _candidates(
    workbook: CalamineWorkbook, wanted: str | None, source: Source, choice: ColumnChoice
) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted not in (None, EVERY_SHEET):
        named = [name for name in names if name_key(name) == name_key(wanted or "")]
        numbered = [name for number, name in enumerate(names, 1) if str(number) == wanted]
        if named or numbered:
            return (named or numbered)[:1]
        if not choice.names_optional:
            raise source.error(f"there is no sheet {wanted!r} (its sheets are {', '.join(names)})")
    return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]


def _rows(workbook: CalamineWorkbook, name: str) -> Iterator[list[Any]]:
    """A cell merged downwards, such as a label, counts for each of its rows."""
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    if sheet.start is None:
        return
    left = sheet.start[1]
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, first), (bottom, last) in sheet.merged_cell_ranges or ():
        if first == last and left <= first < left + sheet.width:
            merged.setdefault(top, []).append((first - left, bottom))
    running: list[tuple[int, int, Any]] = []
    for number, cells in enumerate(sheet.iter_rows()):
        row = list(map(_as_shown, cells))
        if running or number in merged:
            running += [(place, bottom, row[place]) for place, bottom in merged.get(number, ())]
            if not is_blank(row):
                for place, _, value in running:
                    row[place] = value
            running = [cell for cell in running if cell[1] > number]
        yield row


def _as_shown(cell: Any) -> Any:
    """Excel holds every number as a float, ids too."""
    if type(cell) is str:
        return cell.replace("\r\n", "\n").replace("\r", "\n") or None
    if type(cell) is float and cell.is_integer() and abs(cell) < 1e21:
        # Past 15 digits Excel shows zeros, where the float has noise.
        return int(cell if abs(cell) < 1e15 else Decimal(repr(cell)))
    return cell


def _tables(rows: Iterator[list[Any]], header: Header) -> Tables:
    yield _rejoined(table_of_rows(list(islice(rows, _SLICE_ROWS)), header, None))
    while some := list(islice(rows, _SLICE_ROWS)):
        yield _rejoined(table_of_rows(some, header, None))


def _rejoined(table: dict[str, Column]) -> dict[str, Column]:
    """Put together the texts that our writer had to spread over several cells."""
    for name in list(table):
        part = 2
        while name in table and (further := part_name(name, part)) in table:
            cells = zip(table[name], table.pop(further), strict=True)
            table[name] = [cell if more is None else f"{cell or ''}{more}" for cell, more in cells]
            part += 1
    return table


def _with_sheet(table: dict[str, Column], name: str) -> dict[str, Column]:
    return table | {free_name("sheet", table): [name] * row_count(table)}
