"""Text that is safe to show on a terminal, and tables that line up there."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from wenheng.files.columns import Table, values
from wenheng.files.write.cells import readable

# Control codes but for tab and line feed, and the marks that reorder or break a line.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_GAP = "  "
_EXCERPT_WIDTH = 36
_NARROWEST = 12


def harmless(text: str) -> str:
    """Lines with their control codes replaced."""
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def printable(text: str) -> str:
    """One line with no control codes. Line breaks and tabs become spaces."""
    return text if text.isprintable() else harmless(text).replace("\n", " ").replace("\t", " ")


def excerpt(text: str) -> str:
    """The start of a text, cut to a width in terminal cells."""
    from rich.cells import cell_len, set_cell_size

    start = printable(" ".join(text[: 4 * _EXCERPT_WIDTH].split()))
    if cell_len(start) <= _EXCERPT_WIDTH:
        return start
    return set_cell_size(start, _EXCERPT_WIDTH - 1).rstrip() + "…"


def aligned(tables: Iterable[Table], screen_width: int | None) -> Iterator[str]:
    """Each table's lines, under one header. On a screen, long cells wrap within their column."""
    from rich.cells import cell_len

    widths: list[int] = []
    for table in tables:
        cells = list(map(values, table.values()))
        numeric = list(map(_is_numeric, cells))
        columns = [
            list(map(printable, map(readable, [name, *column])))
            for name, column in zip(table, cells, strict=True)
        ]
        first = not widths
        measure = cache(cell_len)  # Rich's own cache is too small for a long table.
        needed = [max(map(measure, column)) for column in columns]
        widths = _fitted(needed if first else list(map(max, widths, needed)), screen_width)
        rows = list(zip(*columns, strict=True))
        rows[:1] = [rows[0], tuple("-" * min(w, 80) for w in widths)] if first and rows else []
        wrap = bool(screen_width)
        yield "".join(line for row in rows for line in _lines(row, widths, numeric, measure, wrap))


def _is_numeric(cells: list[Any]) -> bool:
    return set(map(type, cells)) - {type(None)} in ({int}, {float}, {int, float})


def _fitted(widths: list[int], screen_width: int | None) -> list[int]:
    """Narrow the widest columns until the table fits."""
    if screen_width is None:
        return widths
    room = screen_width - 1 - len(_GAP) * (len(widths) - 1)
    caps = range(room, _NARROWEST, -1)
    cap = next((cap for cap in caps if sum(min(w, cap) for w in widths) <= room), _NARROWEST)
    return [min(width, cap) for width in widths]


def _wrapped(cell: str, width: int) -> list[str]:
    """Break between a list's items, or else between words; within one only if it cannot fit."""
    from rich.cells import cell_len, chop_cells

    lines: list[str] = []
    for unit in re.split("(?<=; )" if "; " in cell else "(?<= )", cell):
        if lines and cell_len(lines[-1] + unit.rstrip()) <= width:
            lines[-1] += unit
        else:
            lines += chop_cells(unit.rstrip(), width) or [""]
            lines[-1] += " "
    return [line.rstrip() for line in lines]


def _lines(
    row: tuple[str, ...],
    widths: list[int],
    numeric: list[bool],
    measure: Callable[[str], int],
    wrap: bool,
) -> Iterator[str]:
    stacks = [
        _wrapped(cell, width) if wrap and measure(cell) > width else [cell]
        for cell, width in zip(row, widths, strict=True)
    ]
    for depth in range(max(map(len, stacks))):
        parts = []
        for stack, width, right in zip(stacks, widths, numeric, strict=True):
            cell = stack[depth] if depth < len(stack) else ""
            padding = " " * (width - measure(cell))
            parts.append(padding + cell if right else cell + padding)
        yield _GAP.join(parts).rstrip() + "\n"
