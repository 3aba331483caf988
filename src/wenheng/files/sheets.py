"""Excel and OpenDocument workbooks."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, filterfalse, islice
from typing import Any

from python_calamine import (
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from wenheng.files import limits
from wenheng.files.columns import Column, free_name, row_count
from wenheng.files.grid import table_of_rows
from wenheng.files.header import SAMPLE_ROWS, Header, find_header, is_blank
from wenheng.files.roles import ColumnChoice, name_key
from wenheng.files.source import BLOCK_BYTES, Source

EVERY_SHEET = "*"
_SLICE_ROWS = 2048
# Cells that hold something, and not only a style.
_FILLED = rb"[^<>]*+>\s*+<(?:\w+:)?[vif]"
_CELL_COLUMN = re.compile(rb' r="([A-Z]{1,3})\d+"' + _FILLED)
_LAST_ROW = re.compile(rb'.* r="[A-Z]{1,3}(\d{1,10})"' + _FILLED, re.DOTALL)

Tables = Iterator[dict[str, Column]]


def read_workbook(
    source: Source, wanted: str | None, choice: ColumnChoice, has_header: bool | None
) -> Iterator[tuple[str, Tables]]:
    """The tables of each chosen sheet, under the name that ids and messages give it."""
    with source.parsing("Excel"):
        if source.start.startswith(b"PK"):
            _check_extent(source)
            stream = source.archive.fp
        else:
            stream = source.whole()
        assert stream is not None
        stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(stream)
        sheets = {}
        for name in _candidates(workbook, wanted, source, choice):
            rows = _rows(workbook, name)
            head = list(islice(filterfalse(is_blank, rows), SAMPLE_ROWS))
            if head:
                sheets[name] = (find_header(head, choice, has_header), head, rows)
    # Notes and summaries are passed over, but not a sheet that may go on where another ends.
    headers = [header for header, _, _ in sheets.values()]
    if widths := {len(h.names) for h in headers if any(map(choice.knows_text, h.cells))}:
        sheets = {name: sheet for name, sheet in sheets.items() if len(sheet[0].names) in widths}
    if len(sheets) > 1 and wanted != EVERY_SHEET:
        raise source.error(
            f"it has the sheets {', '.join(sheets)}; "
            "choose one with --sheet, or all with --sheet '*'"
        )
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
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        ranges = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:
        sheet, ranges = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    if sheet.start is None:
        return
    left = sheet.start[1]
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, first), (bottom, last) in ranges:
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
        return cell or None
    if type(cell) is float and cell.is_integer() and abs(cell) < 1e21:
        # Past 15 digits Excel shows zeros, where the float has noise.
        return int(cell if abs(cell) < 1e15 else Decimal(repr(cell)))
    return cell


def _tables(rows: Iterator[list[Any]], header: Header) -> Tables:
    yield table_of_rows(list(islice(rows, _SLICE_ROWS)), header, None)
    while some := list(islice(rows, _SLICE_ROWS)):
        yield table_of_rows(some, header, None)


def _with_sheet(table: dict[str, Column], name: str) -> dict[str, Column]:
    return table | {free_name("sheet", table): [name] * row_count(table)}


def _check_extent(source: Source) -> None:
    """Calamine sets memory aside for every cell up to the furthest, and aborts if it cannot."""
    most = source.whole_limit // limits.SHEET_CELL_BYTES
    for member in source.archive.namelist():
        if "worksheets/" not in member or not member.endswith(".xml"):
            continue
        columns, rows, carried = 1, 0, b""
        with source.archive.open(member) as xml:
            while block := xml.read(BLOCK_BYTES):
                block, carried = carried + block, block[-200:]
                for letters in set(_CELL_COLUMN.findall(block)):
                    number = sum((code - 64) * 26**at for at, code in enumerate(letters[::-1]))
                    columns = max(columns, number)
                if last := _LAST_ROW.match(block):
                    rows = max(rows, int(last[1]))
        if columns * rows > most:
            raise source.error(
                f"a sheet spans {rows:,} rows by {columns:,} columns, over the limit of "
                f"{most:,} cells; delete the stray cells far from the table"
            )
