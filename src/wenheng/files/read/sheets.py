"""Which of a workbook's sheets are read, and their tables."""

import pickle
import warnings
from collections.abc import Iterator

from wenheng.core.errors import InputError
from wenheng.files import limits
from wenheng.files.column_choice import ColumnChoice
from wenheng.files.columns import Column, free_name, part_name, row_count
from wenheng.files.read.grid import OpenTable, RowBlock, block_of_rows
from wenheng.files.read.header import Header, find_header
from wenheng.files.read.skipping import SkippedWarning
from wenheng.files.read.source import Source
from wenheng.files.read.workbooks import EVERY_SHEET, STRAY_CELLS, SheetCells

# A single column with less text than this is a note, however small the other sheets are.
_NOTE_BYTES = 500


def read_workbook(
    source: Source, wanted: str | None, choice: ColumnChoice, *, is_page: bool
) -> Iterator[OpenTable]:
    """The sheets that may hold the texts."""
    found: dict[str, SheetCells | None]
    if is_page:
        found = source.parse_apart(
            "Excel", "workbooks:page_cells", source.text(limits.MARKUP_BYTES)
        )
    else:
        arguments = source.data(), wanted, choice.names_optional
        found = source.parse_apart(
            "Excel", "workbooks:workbook_cells", *arguments, advice=STRAY_CELLS
        )
    sheets = {name: cells for name, cells in found.items() if cells and cells.slices}
    headers = {
        name: find_header([row for _, row in pickle.loads(cells.slices[0][0])], choice)
        for name, cells in sheets.items()
    }
    every = wanted == EVERY_SHEET and not is_page
    left_out = [name for name in found if found[name] is None] if every or not wanted else []
    named = [name for name in sheets if any(map(choice.knows_text, headers[name].cells))]
    # A sheet as wide as a text sheet may continue it. Any other is a note only while it is small.
    widths = {len(headers[name].names) for name in named}
    sizes = {name: sum(size for _, size in cells.slices) for name, cells in sheets.items()}
    for name in sheets:
        width = len(headers[name].names)
        if not named or width in widths:
            continue
        if every:
            error = InputError(
                "{path}[{name}]: no column is named as text",
                path=source.name,
                name=name,
                advice="read it with {sheet} and {text_columns}",
            )
            warnings.warn(SkippedWarning(error), stacklevel=2)
            del headers[name]
        elif 2 * sizes[name] < sizes[named[0]] or (width == 1 and sizes[name] < _NOTE_BYTES):
            left_out.append(name)
            del headers[name]
    for name, header in headers.items():
        blocks = _blocks(sheets[name], header, source, name if every else None)
        formulas = {
            n: sheets[name].uncomputed.get(place, 0) for place, n in enumerate(header.names)
        }
        label = f"{source.name}[{name}]" if every else source.name
        yield OpenTable(label, blocks, header, name, list(filter(None, found)), left_out, formulas)


def _blocks(
    cells: SheetCells, header: Header, source: Source, sheet: str | None
) -> Iterator[RowBlock]:
    start = header.start
    for pickled, size in cells.slices:
        numbers, rows = zip(*pickle.loads(pickled), strict=True)
        source.note_records(len(rows), max(len(header.names), *map(len, rows)), size)
        block = block_of_rows(rows[start:], numbers[start:], header, None)
        table, start = _rejoined(block.columns), 0
        source.check_cells(table, size)
        if sheet is not None:
            table[free_name("sheet", table)] = [sheet] * row_count(table)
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
