"""A sheet's rows as SpreadsheetML. Text is always written as text, so none can be a formula."""

import datetime
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_col_to_name

from wenheng.files.columns import cell_text

_EXACT_NUMBERS = 10**11  # Excel shows longer ones as 1.2E+11, and keeps only 15 digits.
# Excel takes 1900 for a leap year, so its days count from here only after that.
_EPOCH, _FIRST_YEAR = datetime.datetime(1899, 12, 30), 1901
_DAY = datetime.timedelta(1)
_ROWS_AT_A_TIME = 1024
_BEFORE_TEXT = 't="inlineStr"><is><t xml:space="preserve">'

# What XML cannot hold is written _x0000_, and so is the first character of text that looks so.
_CONTROLS = r"\x00-\x08\x0b-\x1f\ufffe\uffff"
_MAY_NEED_ESCAPE = re.compile(f"[&<>_{_CONTROLS}]")
_NEEDS_ESCAPE = re.compile(f"[&<>{_CONTROLS}]|_(?=x[0-9A-Fa-f]{{4}}[_{_CONTROLS}])")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


class CellStyles(NamedTuple):
    """For each kind of cell, its format in some form; in a sheet, its place among the workbook's.

    That of a number is the percentage's, but only in a column of shares.
    """

    heading: Any
    plain: Any
    number: Any
    date: Any
    time: Any


def rows_xml(
    names: list[str], rows: Iterable[Sequence[Any]], styles: CellStyles, is_share: list[bool]
) -> Iterator[bytes]:
    """The header and then the rows, in blocks. `is_share` says which columns are percentages."""
    yield _block_xml([names], 1, [styles._replace(plain=styles.heading)] * len(names))
    usual = styles._replace(number=styles.plain)
    by_column = [styles if share else usual for share in is_share]
    rows, first = iter(rows), 2
    while block := list(islice(rows, _ROWS_AT_A_TIME)):
        yield _block_xml(block, first, by_column)
        first += len(block)


def _block_xml(rows: Sequence[Sequence[Any]], first: int, styles: list[CellStyles]) -> bytes:
    lines = list(map(str, range(first, first + len(rows))))
    columns = [[f'<row r="{line}">' for line in lines]]
    for place, (cells, own) in enumerate(zip(zip(*rows, strict=True), styles, strict=True)):
        letters, ends = xl_col_to_name(place), (_after_address(cell, own) for cell in cells)
        pairs = zip(lines, ends, strict=True)
        columns.append([end and f'<c r="{letters}{line}" {end}' for line, end in pairs])
    columns.append(["</row>"] * len(rows))
    return "".join(chain.from_iterable(zip(*columns, strict=True))).encode()


def _after_address(cell: Any, styles: CellStyles) -> str:
    """The rest of a cell's element; nothing for an empty cell."""
    if type(cell) is not str:
        if isinstance(cell, bool):
            return f's="{styles.plain}" t="b"><v>{cell:d}</v></c>'
        if isinstance(cell, (int, float, Decimal)) and _is_exact(cell):
            return f's="{styles.number}"><v>{cell:.16G}</v></c>'
        if type(cell) is datetime.date and cell.year >= _FIRST_YEAR:
            return f's="{styles.date}"><v>{(cell - _EPOCH.date()).days}</v></c>'
        if type(cell) is datetime.datetime and cell.year >= _FIRST_YEAR and not cell.tzinfo:
            return f's="{styles.time}"><v>{(cell - _EPOCH) / _DAY}</v></c>'
        cell = cell_text(cell)
    if _MAY_NEED_ESCAPE.search(cell):
        cell = _NEEDS_ESCAPE.sub(_escaped, cell)
    return f's="{styles.plain}" {_BEFORE_TEXT}{cell}</t></is></c>' if cell else ""


def _is_exact(number: float | Decimal) -> bool:
    return abs(number) < _EXACT_NUMBERS if isinstance(number, int) else math.isfinite(number)


def _escaped(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"
