"""A workbook's cells. This runs in a child process, since Calamine aborts when out of memory."""

import io
import pickle
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple
from xml.etree import ElementTree

from wenheng.core.errors import InputError
from wenheng.files.column_choice import name_key
from wenheng.files.read.header import is_blank

EVERY_SHEET = "*"
_SLICE_ROWS = 2048
_XML_BLOCK_BYTES = 1 << 20
_FORMULA_BYTES = 1 << 15
# The end of a formula, with no value after it. An empty value is a result only under t="str".
_NO_VALUE = re.compile(rb"f>\s*(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v></(?:\w+:)?v>|</(?:\w+:)?c>)")
_CELL = re.compile(rb"""<(?:\w+:)?c (?![^>]*t=["']str)[^>]*?\br=["']([A-Z]+)(\d+)""")


class SheetCells(NamedTuple):
    """Each of `slices` is a pickled list of filled rows, each with its number, and their size.

    `uncomputed` has the last row of a formula with no stored value, by the column's place.
    """

    slices: list[tuple[bytes, int]]
    uncomputed: dict[int, int]


def workbook_cells(
    data: bytes, wanted: str | None, optional: bool
) -> tuple[dict[str, SheetCells], list[str]]:
    """The sheet that is wanted, or else all that are visible; and the hidden ones passed over."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    hidden = [sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible]
    if wanted is not None and wanted != EVERY_SHEET:
        named = [name for name in names if name_key(name) == name_key(wanted)]
        named += [name for number, name in enumerate(names, 1) if str(number) == wanted]
        if named:
            names, hidden = named[:1], []
        elif not optional:
            raise InputError(f"there is no sheet {wanted!r} (its sheets are {', '.join(names)})")
    found = {}
    for name in names:
        if name not in hidden:
            try:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
            except CalamineError as error:
                if "limit" not in str(error):
                    raise
                raise InputError(f"the sheet {name} spans more cells than the limit") from error
            if sheet.start is not None:
                uncomputed = {}
                # An .xls always stores its values, and Calamine opens some that are out of shape.
                with suppress(zipfile.BadZipFile, KeyError, ElementTree.ParseError, RuntimeError):
                    uncomputed = {at - sheet.start[1]: row for at, row in _uncomputed(data, name)}
                found[name] = SheetCells(_sliced(_rows(sheet)), uncomputed)
    return found, hidden


def _sliced(rows: Iterable[list[Any]]) -> list[tuple[bytes, int]]:
    filled = ((number, row) for number, row in enumerate(rows, 1) if not is_blank(row))
    return [
        (pickle.dumps(some), sum(len(c.encode()) for _, row in some for c in row if type(c) is str))
        for some in iter(lambda: list(islice(filled, _SLICE_ROWS)), [])
    ]


def _rows(sheet: Any) -> Iterator[list[Any]]:
    """A cell merged downwards, such as a label, counts for each of its rows."""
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


def _uncomputed(data: bytes, sheet: str) -> Iterator[tuple[int, int]]:
    """The column from 0 and the row of each formula with no value. Calamine gives it as empty."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

    def find(member: str, key: str, value: str) -> dict[str, str]:
        elements = ElementTree.fromstring(archive.read(members[member])).iter()
        return next(element.attrib for element in elements if element.get(key) == value)

    entry = find("xl/workbook.xml", "name", sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    target = find("xl/_rels/workbook.xml.rels", "Id", link)["Target"].lower()
    with archive.open(members["xl/" + target.removeprefix("/").removeprefix("xl/")]) as xml:
        block = b""
        while more := xml.read(_XML_BLOCK_BYTES):
            block = block[-_FORMULA_BYTES:] + more
            for found in _NO_VALUE.finditer(block):
                tag = block.rfind(b"<", 0, block.rfind(b' r="', 0, found.start()))
                if cell := _CELL.match(block, max(tag, 0)):
                    letters = enumerate(cell[1][::-1])
                    yield sum((code - 64) * 26**at for at, code in letters) - 1, int(cell[2])


def page_cells(markup: bytes) -> tuple[dict[str, SheetCells], list[str]]:
    """Many systems export "Excel" files that are a web page with one table."""
    return {"": SheetCells(_sliced(_page_rows(markup.decode())), {})}, []


def _page_rows(markup: str) -> Iterator[list[str | None]]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(markup)
    for node in page.css("br, p, div"):
        node.insert_before("\n")
    # By column: the text of a cell that is merged downwards, and the row that it ends before.
    merged: dict[int, tuple[str, int]] = {}
    for number, line in enumerate(page.css("tr")):
        cells = {place: text for place, (text, end) in merged.items() if number < end}
        place = 0
        for cell in (cell for cell in line.iter() if cell.tag in ("td", "th")):
            while place in cells:
                place += 1
            for text in [cell.text().strip()] + [""] * (_span(cell, "colspan") - 1):
                cells[place], merged[place] = text, (text, number + _span(cell, "rowspan"))
                place += 1
        yield [cells.get(place) or None for place in range(max(cells, default=-1) + 1)]


def _span(cell: Any, attribute: str) -> int:
    typed = (cell.attributes.get(attribute) or "").strip()[:4]
    return int(typed) if typed.isdecimal() else 1
