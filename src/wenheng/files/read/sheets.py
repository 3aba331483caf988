"""Which of a workbook's sheets are read, and their tables."""

import pickle
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from wenheng.core.errors import InputError
from wenheng.files import limits
from wenheng.files.column_choice import ColumnChoice
from wenheng.files.columns import Column, free_name, part_name, row_count
from wenheng.files.read.grid import OpenTable, RowBlock, block_of_rows
from wenheng.files.read.header import SAMPLE_ROWS, Header, find_header
from wenheng.files.read.skipping import SkippedWarning
from wenheng.files.read.source import Source
from wenheng.files.read.workbooks import EVERY_SHEET, STRAY_CELLS, SheetCells

# A single column with less text than this is a note, however small the other sheets are.
_NOTE_BYTES = 500


class _Sheet(NamedTuple):
    """`top` is the number of the row above the records, and `size` that of their text in bytes."""

    cells: SheetCells
    header: Header
    top: int
    size: int


def read_workbook(
    source: Source, wanted: str | None, choice: ColumnChoice, *, is_page: bool
) -> Iterator[OpenTable]:
    """The sheets that may hold the texts."""
    found: dict[str, SheetCells | None]
    if is_page:
        found = source.parse_apart(
            "Excel", "workbooks:page_cells", source.text(limits.DOCUMENT_BYTES)
        )
    else:
        arguments = source.data(), wanted, choice.names_optional
        found = source.parse_apart(
            "Excel", "workbooks:workbook_cells", *arguments, advice=STRAY_CELLS
        )
    sheets = {
        name: _sheet(cells, choice) for name, cells in found.items() if cells and cells.slices
    }
    every = wanted == EVERY_SHEET and not is_page
    left_out = [name for name in found if found[name] is None] if every or not wanted else []
    named = [sheet for sheet in sheets.values() if any(map(choice.knows_text, sheet.header.cells))]
    # A sheet as wide as a text sheet may continue it. Any other is a note only while it is small.
    widths = {len(sheet.header.names) for sheet in named}
    for name, sheet in list(sheets.items()) if named else ():
        width = len(sheet.header.names)
        is_note = 2 * sheet.size < named[0].size or (width == 1 and sheet.size < _NOTE_BYTES)
        if width not in widths and every:
            problem = f"{source.name}[{name}]: no column is named as text"
            error = InputError(problem, advice="read it with {sheet} and {text_columns}")
            warnings.warn(SkippedWarning(error), stacklevel=2)
            del sheets[name]
        elif width not in widths and is_note:
            left_out.append(name)
            del sheets[name]
    for name, sheet in sheets.items():
        names = dict(enumerate(sheet.header.names))
        formulas = sheet.cells.uncomputed.items()
        yield OpenTable(
            f"{source.name}[{name}]" if every else source.name,
            _blocks(sheet, source, name if every else None),
            sheet.header,
            name,
            list(filter(None, found)),
            left_out,
            {names[place]: row for place, row in formulas if place in names and row > sheet.top},
        )


def _sheet(cells: SheetCells, choice: ColumnChoice) -> _Sheet:
    numbers, head = zip(*pickle.loads(cells.slices[0][0])[:SAMPLE_ROWS], strict=True)
    header = find_header(head, choice)
    top = numbers[header.start - 1] if header.start else 0
    return _Sheet(cells, header, top, sum(size for _, size in cells.slices))


def _blocks(sheet: _Sheet, source: Source, sheet_name: str | None) -> Iterator[RowBlock]:
    start = sheet.header.start
    for pickled, size in sheet.cells.slices:
        numbers, rows = zip(*pickle.loads(pickled), strict=True)
        source.note_records(len(rows), max(len(sheet.header.names), *map(len, rows)), size)
        block = block_of_rows(rows[start:], numbers[start:], sheet.header, None)
        table, start = _rejoined(block.columns), 0
        if sheet_name is not None:
            table[free_name("sheet", table)] = [sheet_name] * row_count(table)
        yield RowBlock(table, block.numbers)


def _rejoined(table: dict[str, Column]) -> dict[str, Column]:
    """Put together the texts that our writer had to spread over several cells."""
    for name in list(table):
        part = 2
        while name in table and (further := part_name(name, part)) in table:
            cells = zip(table[name], table.pop(further), strict=True)
            table[name] = [cell if more is None else f"{cell or ''}{more}" for cell, more in cells]
            part += 1
    return table
