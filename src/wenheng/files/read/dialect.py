"""How delimited text is laid out, and a lenient parser for it."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from wenheng.files.column_choice import ColumnChoice
from wenheng.files.read.header import SAMPLE_ROWS, Header, find_header, is_blank

DELIMITERS = ("\t", ",", ";", "|", "，", "；")
# For a file of one column, whose commas belong to the text.
NO_DELIMITER = "\x1f"
_DECLARED = re.compile(r'"?sep=(.)"?\n')
_HEAD_LINES = 5 * SAMPLE_ROWS


class Dialect(NamedTuple):
    delimiter: str
    header: Header
    # Whether cells are padded with spaces, as in `id, text`.
    padded: bool = False
    # Whether the first line is `sep=;`, which Excel does not show.
    declared: bool = False


def parse(
    text: str, delimiter: str, *, final: bool = False, padded: bool = False
) -> tuple[list[list[str]], str]:
    """Rows by the rules of CSV, and a last one whose quote is still open, unless it is `final`.

    In a cell that breaks the rules, quotes are just text. The `csv` module and Arrow would drop
    them, or join the rows that follow.
    """
    text = text.removesuffix("\n") + "\n"
    rows: list[list[str]] = []
    find_cells = _cell_pattern(delimiter, final, padded).finditer
    end = 0
    while (start := end) < len(text):
        end = text.index("\n", start) + 1
        row = (line := text[start : end - 1]).split(delimiter)
        if '"' in line:
            cells = []
            for cell in find_cells(text, start):
                quoted, is_open, plain, after = cell.groups()
                if is_open:
                    return rows, text[start:]
                cells.append(plain if quoted is None else quoted.replace('""', '"'))
                if after == "\n":
                    break
            is_tall = delimiter == "\t" and cell.end() > end
            if not (is_tall and _are_rows(text[start : cell.end()], [cells, *rows[-1:]])):
                row, end = cells, cell.end()
        rows.append(row)
    return rows, ""


def _are_rows(lines: str, neighbours: list[list[str]]) -> bool:
    """Most TSV has no quoting. Lines that each make a full row are not one quoted cell."""
    widths = {line.count("\t") + 1 for line in lines.split("\n") if line}
    return any(widths == {len(row)} != {1} for row in neighbours)


@cache
def _cell_pattern(delimiter: str, final: bool, padded: bool) -> re.Pattern[str]:
    """Its groups: a quote still open at the end, a quoted cell, a plain one, and what ends it."""
    ends = re.escape(delimiter) + r"\n"
    opening = ' *"' if padded else '"'
    within = '[^"]*(?:""[^"]*)*'
    still_open = "(?!)" if final else rf"{opening}{within}\Z"
    return re.compile(
        rf'(?:{opening}({within})" *(?=[{ends}])|({still_open})|([^{ends}]*))([{ends}]|\Z)'
    )


def find_dialect(head: str, usual: str, choice: ColumnChoice) -> Dialect:
    """Detect it from a file's first lines. `usual` is the delimiter that its extension suggests."""
    head = "\n".join(head.split("\n", _HEAD_LINES)[:_HEAD_LINES])
    if declared := _DECLARED.match(head):
        dialect = _ranked(head[declared.end() :], declared[1], usual, choice)[1]
        header = dialect.header._replace(start=dialect.header.start + 1)
        return dialect._replace(header=header, declared=True)
    delimiters = [NO_DELIMITER, *(delimiter for delimiter in DELIMITERS if delimiter in head)]
    return max((_ranked(head, d, usual, choice) for d in delimiters), key=lambda each: each[0])[1]


def _ranked(
    head: str, delimiter: str, usual: str, choice: ColumnChoice
) -> tuple[tuple[int, ...], Dialect]:
    rows = parse(head, delimiter)[0]
    header = find_header(rows, choice)
    padded = any(cell.startswith(" ") for row in rows[: header.start][-1:] for cell in row[1:])
    if padded:  # Its names may be in quotes, after the spaces.
        header = find_header(parse(head, delimiter, padded=True)[0], choice)
    known = sum(map(choice.knows, header.cells))
    # Under a lone `text,,` the delimiter only pads the rows; under a lone `text` it is text.
    if known and len(header.cells) == 1 and delimiter != NO_DELIMITER:
        return (), Dialect(delimiter, header)
    # Chinese commas are in every sentence, so they delimit only under a known header.
    regular = is_regular(rows[header.start :]) and (delimiter.isascii() or known > 0)
    even = regular and len(header.names) > 1 and _plausible(delimiter, rows)
    named = known and sum(map(bool, header.cells))
    rank = (known, named, even, even and delimiter == "\t", even and delimiter == usual)
    return rank, Dialect(delimiter, header, padded)


def is_regular(rows: list[list[str]]) -> bool:
    """Whether nearly all rows have the same number of cells, and more than one."""
    widths = Counter(len(row) for row in rows if not is_blank(row))
    width, count = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    return width > 1 and count >= 0.75 * widths.total()


def _plausible(delimiter: str, rows: list[list[str]]) -> bool:
    """Prose that happens to have a comma in each line has a space after it, and no short column."""
    full = [row for row in rows if len(row) > 1]
    prose = all(row[1].startswith(" ") and " " in row[1].strip() for row in full)
    return delimiter == "\t" or not (prose and len({row[0] for row in full}) == len(full))
