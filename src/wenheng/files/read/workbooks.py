"""A workbook's cells. This runs in a child process, since Calamine aborts when out of memory."""

import io
import pickle
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import reduce
from itertools import islice
from typing import Any, NamedTuple
from xml.etree import ElementTree

from wenheng.core.errors import InputError
from wenheng.core.messages import tr_later
from wenheng.files.column_choice import name_key
from wenheng.files.read.header import is_blank

EVERY_SHEET = "*"
_SLICE_ROWS = 2048
STRAY_CELLS = tr_later("delete any stray cells far from the table, or split it")
_XML_BLOCK_BYTES = 1 << 20
_FORMULA_BYTES = 1 << 15
_BOOK_PARTS = ("workbook.xml", "_rels/workbook.xml.rels")
# A formula's cell, up to its value. An empty value is a result only under t="str".
_FORMULA = re.compile(
    rb"""<(?:\w+:)?c (?![^>]*t=["']str)[^>]*?\br=["']([A-Z]+)(\d+)[^>]*>\s*"""
    rb"<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>\s*)?(?:<(?:\w+:)?v\b[^>]*>([^<]*)<|</(?:\w+:)?c>)"
)


class SheetCells(NamedTuple):
    """Each of `slices` is a pickled list of filled rows, each with its number, and their size.

    `uncomputed` has the last row of a formula with no stored value, by the column's place.
    """

    slices: list[tuple[bytes, int]]
    uncomputed: dict[int, int]


def workbook_cells(data: bytes, wanted: str | None, optional: bool) -> dict[str, SheetCells | None]:
    """Every sheet, with the cells of the one that is wanted, or else of all that are visible."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    found: dict[str, SheetCells | None] = dict.fromkeys(sheet.name for sheet in sheets)
    named = [name for name in found if wanted and name_key(name) == name_key(wanted)]
    named += [name for number, name in enumerate(found, 1) if str(number) == wanted]
    if not (named or optional or wanted in (None, EVERY_SHEET)):
        raise InputError(
            "there is no sheet {name!r} (its sheets are {names})",
            name=wanted,
            names=", ".join(found),
        )
    for name in named[:1] or [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]:
        try:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        except CalamineError as error:
            if "limit" not in str(error):
                raise
            raise InputError(
                "the sheet {name} spans more cells than the limit", name=name, advice=STRAY_CELLS
            ) from error
        left, uncomputed = (sheet.start or (0, 0))[1], {}
        # An .xls always stores its values, and Calamine opens some that are out of shape.
        with suppress(zipfile.BadZipFile, KeyError, ElementTree.ParseError, RuntimeError):
            uncomputed = {place - left: row for place, row in _uncomputed(data, name)}
        found[name] = SheetCells(_sliced(_rows(sheet, left) if sheet.start else []), uncomputed)
    return found


def _sliced(rows: Iterable[list[Any]]) -> list[tuple[bytes, int]]:
    filled = ((number, row) for number, row in enumerate(rows, 1) if not is_blank(row))
    return [
        (pickle.dumps(some), sum(len(c.encode()) for _, row in some for c in row if type(c) is str))
        for some in iter(lambda: list(islice(filled, _SLICE_ROWS)), [])
    ]


def _rows(sheet: Any, left: int) -> Iterator[list[Any]]:
    """A cell merged downwards, such as a label, counts for each of its rows."""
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
    """The column from 0 and the row of each formula with no value, which Calamine does not tell."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

    book, links = (archive.read(members[f"xl/{name}"]) for name in _BOOK_PARTS)
    entry = next(e.attrib for e in ElementTree.fromstring(book).iter() if e.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    target = next(e.attrib for e in ElementTree.fromstring(links) if e.get("Id") == link)
    path = "xl/" + target["Target"].lower().removeprefix("/").removeprefix("xl/")
    # XlsxWriter stores a 0, and asks Excel to work everything out.
    no_value = (b"", b"0") if b'fullCalcOnLoad="1"' in book else (b"",)
    with archive.open(members[path]) as xml:
        block = b""
        while more := xml.read(_XML_BLOCK_BYTES):
            block = block[-_FORMULA_BYTES:] + more
            for letters, row, value in _FORMULA.findall(block) if b"f>" in block else ():
                if value in no_value:
                    yield reduce(lambda n, code: 26 * n + code - 64, letters, 0) - 1, int(row)


def page_cells(markup: str) -> dict[str, SheetCells]:
    """Many systems export "Excel" files that are a web page with one table."""
    return {"": SheetCells(_sliced(_page_rows(markup)), {})}


def _page_rows(markup: str) -> Iterator[list[str | None]]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(markup)
    page.strip_tags(["style", "script"])
    for node in page.css("br, p, div"):
        node.insert_before("\n")
    # By column: the text of a cell that is merged downwards, and the row that it ends before.
    merged: dict[int, tuple[str, int]] = {}
    # A table of one cell, within a cell, is only a frame for that cell's text.
    for number, line in enumerate(page.css("tr:not(td tr:only-child:has(> :only-child))")):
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
