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


class Parsed(NamedTuple):
    """`lines` is where each row starts, from 0. `rest` is a last row whose quote is still open."""

    rows: list[list[str]]
    lines: list[int]
    rest: str = ""


class Dialect(NamedTuple):
    delimiter: str
    header: Header
    # Whether cells are padded with spaces, as in `id, text`.
    padded: bool = False
    # Whether the first line is `sep=;`, which Excel does not show.
    declared: bool = False


def parse(text: str, delimiter: str, *, final: bool = True, padded: bool = False) -> Parsed:
    """Rows by the rules of CSV. In a cell that breaks those rules, quotes are just text.

    The `csv` module and Arrow would drop such quotes, or join the rows that follow them.
    """
    text = text.removesuffix("\n") + "\n"
    rows: list[list[str]] = []
    starts: list[int] = []
    row, start, line = [], 0, 0
    lines = text.split("\n")
    for is_open, quoted, plain, end in re.findall(_cell_pattern(delimiter, final, padded), text):
        if is_open:
            return Parsed(rows, starts, "\n".join(lines[start:]))
        if quoted:
            line += quoted.count("\n")
            row.append(quoted.replace('""', '"'))
        else:
            row += plain.split(delimiter)
        if end != "\n":
            continue
        line += 1
        if line - start == 1:
            if '"' in lines[start] and not padded:
                row = _beside_broken_quote(lines[start], delimiter) or row
        elif delimiter == "\t" and _are_rows(lines[start:line], [row, *rows[-1:]]):
            rows += (each.split("\t") for each in lines[start : line - 1])
            starts += range(start, line - 1)
            row, start = lines[line - 1].split("\t"), line - 1
        rows.append(row)
        starts.append(start)
        row, start = [], line
    return Parsed(rows, starts)


def _beside_broken_quote(line: str, delimiter: str) -> list[str] | None:
    """A line with a broken quote was typed by hand, so a space may precede a quoted cell."""
    if f"{delimiter} " not in line:
        return None
    cells = re.findall(_cell_pattern(delimiter, True, False), line + "\n")
    if not any(plain.startswith('"') for _, _, plain, _ in cells):
        return None
    return parse(line, delimiter, padded=True).rows[0]


def _are_rows(lines: list[str], neighbours: list[list[str]]) -> bool:
    """Most TSV has no quoting. Lines that each make a full row are not one quoted cell."""
    widths = {line.count("\t") + 1 for line in lines if line}
    return any(widths == {len(row)} != {1} for row in neighbours)


@cache
def _cell_pattern(delimiter: str, final: bool, padded: bool) -> str:
    """Its groups: a quote still open at the end, a quoted cell, plain cells, and what ends them."""
    ends = re.escape(delimiter) + r"\n"
    opening = ' *+"' if padded else '"'
    within = '(?>(?:[^"]++|"")*)'
    still_open = "(?!)" if final else rf"{opening}{within}\Z"
    plain = rf'[^"\n]*+(?=\n)|[^{ends}]*'  # With no quote left in a line, all its cells at once.
    return rf'({still_open})|(?:{opening}({within})" *|({plain}))([{ends}])'


def find_dialect(head: str, usual: str, choice: ColumnChoice) -> Dialect:
    """Detect it from a file's first lines. `usual` is the delimiter that its extension suggests."""
    head = "\n".join(head.split("\n", _HEAD_LINES)[:_HEAD_LINES])
    declared = _DECLARED.match(head)
    delimiters = (
        [declared[1]] if declared else [NO_DELIMITER, *(d for d in DELIMITERS if d in head)]
    )
    ranked = []
    for delimiter in delimiters:
        rows = parse(head, delimiter, final=False).rows
        if declared:
            rows[0] = []
        header = find_header(rows, choice)
        padded = any(cell.startswith(" ") for row in rows[: header.start][-1:] for cell in row[1:])
        if padded and not declared:  # Its names may be in quotes, after the spaces.
            header = find_header(parse(head, delimiter, final=False, padded=True).rows, choice)
        if declared:
            header = header._replace(start=max(header.start, 1))
        known = sum(map(choice.knows, header.cells))
        # Chinese commas are in every sentence, so they delimit only under a known header.
        regular = is_regular(rows[header.start :]) and (delimiter.isascii() or known > 0)
        named_columns = known and sum(map(bool, header.cells))
        even = regular and len(header.names) > 1 and _plausible(delimiter, rows)
        rank = (known, named_columns, even, even and delimiter == "\t", even and delimiter == usual)
        # Under a lone `text,,` the delimiter only pads the rows; under a lone `text` it is text.
        if known and len(header.cells) == 1 and delimiter != NO_DELIMITER:
            rank = (0, 0, False, False, False)
        ranked.append((rank, Dialect(delimiter, header, padded, bool(declared))))
    return max(ranked, key=lambda candidate: candidate[0])[1]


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
