"""Estimates an xlsx file's memory before Calamine reads it, which aborts when out of memory."""

import re
from collections.abc import Iterator
from itertools import pairwise

from wenheng.files import limits
from wenheng.files.read.source import BLOCK_BYTES, Source

# Cells that hold something, and not only a style.
_FILLED = rb"""["'][^<>]*+>\s*+<(?:\w+:)?[vif]"""
_CELL_COLUMN = re.compile(rb"""r=["']([A-Za-z]{1,3})\d+""" + _FILLED)
_CELL_ROW = re.compile(rb"""r=["'][A-Za-z]{1,3}(\d{1,10})""" + _FILLED)
_STRING_START = re.compile(rb"<(?:\w+:)?si[\s/>]")
_STRING_USE = re.compile(rb"""t=["']s["'][^<>]*+>\s*+<(?:\w+:)?v[^<>]*+>0*(\d{1,10})""")
_CELL_END = b"c>"


def check_sheet_sizes(source: Source) -> None:
    """Every cell up to the furthest takes room, and so does each use of a shared string."""
    most_cells = source.whole_limit // limits.SHEET_CELL_BYTES
    members = source.archive.namelist()
    lengths = [
        length
        for member in members
        if member.lower().endswith("sharedstrings.xml")
        for length in _string_lengths(source.archive.read(member))
    ]
    text_size = 0
    for member in members:
        columns = rows = 0
        for block in _whole_cells(source, member):
            columns = max([columns, *map(_column_number, set(_CELL_COLUMN.findall(block)))])
            rows = max([rows, *map(int, set(_CELL_ROW.findall(block)))])
            used = map(int, _STRING_USE.findall(block))
            text_size += sum(lengths[number] for number in used if number < len(lengths))
            limits.check_size(source.name, "the text of its cells", text_size, source.whole_limit)
        if columns * rows > most_cells:
            raise source.error(
                f"a sheet spans {rows:,} rows by {columns:,} columns, over the limit of "
                f"{most_cells:,} cells; delete the stray cells far from the table"
            )


def _string_lengths(xml: bytes) -> list[int]:
    starts = [found.start() for found in _STRING_START.finditer(xml)]
    return [end - start for start, end in pairwise([*starts, len(xml)])]


def _whole_cells(source: Source, member: str) -> Iterator[bytes]:
    """A sheet in blocks that split no cell. It may have any name, so its tags must tell."""
    with source.archive.open(member) as xml:
        block = xml.read(BLOCK_BYTES)
        if b"worksheet" not in block and "worksheets/" not in member:
            return
        pending = bytearray()
        while block:
            whole, end, rest = block.rpartition(_CELL_END)
            if end:
                yield bytes(pending) + whole + end
                pending.clear()
            pending += rest
            block = xml.read(BLOCK_BYTES)
        yield bytes(pending)


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**at for at, code in enumerate(letters.upper()[::-1]))
