"""How delimited text is laid out, and a lenient parser for it."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from wenheng.files import limits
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


def parse(text: str, delimiter: str, *, final: bool = True, padded: bool = False) -> Parsed:
    """Rows by the rules of CSV. In a line that breaks those rules, quotes are just text."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_BYTES))
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")]
    rows, starts, line = [], [], 0
    while line < len(lines):
        first = line
        unread = map(lines.__getitem__, range(first, len(lines)))
        reader = csv.reader(unread, delimiter=delimiter, strict=True, skipinitialspace=padded)
        try:
            for row in reader:
                rows.append(row)
                starts.append(line)
                line = first + reader.line_num
        except csv.Error as error:
            if not final and "end of data" in str(error):
                return Parsed(rows, starts, "".join(lines[line:]))
            rows.append(_split_loosely(lines[line][:-1], delimiter))
            starts.append(line)
            line += 1
    return Parsed(rows, starts)


def _split_loosely(line: str, delimiter: str) -> list[str]:
    """A cell that is well quoted is unquoted, and any other is taken as typed."""
    cell = re.compile(
        r'{0}(?: *"((?:[^"]|"")*+)" *(?={0}|$)|([^{0}]*))'.format(re.escape(delimiter))
    )
    return [plain or quoted.replace('""', '"') for quoted, plain in cell.findall(delimiter + line)]


def find_dialect(head: str, usual: str, choice: ColumnChoice, has_header: bool | None) -> Dialect:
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
        header = find_header(rows, choice, has_header)
        padded = any(cell.startswith(" ") for row in rows[: header.start][-1:] for cell in row[1:])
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
        ranked.append((rank, Dialect(delimiter, header, padded)))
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
