"""Where a grid of cells has its header, if it has one, and what its columns are called."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise, zip_longest
from statistics import median, multimode
from typing import Any, NamedTuple

from wenheng.core.messages import tr_later
from wenheng.files import limits
from wenheng.files.column_choice import BODY_ENDINGS, ColumnChoice
from wenheng.files.columns import cell_text, free_name, unnamed

Rows = Sequence[Sequence[Any]]

# A header is looked for in this many filled rows, and judged against the rows after it.
TITLE_ROWS = 20
SAMPLE_ROWS = 200
# Ends a table that was pasted from a chat or a README. The opening fence is taken for a title.
CODE_FENCE = ["```"]
# In bytes: six ideographs, or a few English words.
_LONE_NAME_BYTES = 18
# It heads a list whose rows are as short as itself.
_OF_NAMES = re.compile(r"(?i)\A.{0,8}(?:名称|名稱|姓名|\bname)\Z")
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ %-]*")
_SENTENCE = re.compile(r"[，。！；,!]|.{41}", re.DOTALL)
_NO_HEADER = tr_later("the table starts at row {row}, with no header")
_BELOW_TITLE = tr_later("the records start at row {row}, below a title")
TAKEN_FOR_HEADER = tr_later("the records start at row {row}, below what seems a header")


class Header(NamedTuple):
    """Records start at row `start`. `cells` is the header as typed, and empty if there is none.

    `guess` tells what was taken on trust, with a field for the first record's `row`.
    """

    start: int
    cells: list[str]
    names: list[str]
    guess: str = ""


def find_header(rows: Rows, choice: ColumnChoice) -> Header:
    """Detect it from a table's first rows. `choice.header` overrides the guess."""
    typed = ([cell_text(cell).strip() for cell in row[: limits.COLUMNS + 1]] for row in rows)
    filled = list(islice(((at, row) for at, row in enumerate(typed) if any(row)), SAMPLE_ROWS))
    numbered = choice.header is None and len(filled) > 1 and _numbers_columns(filled[0][1])
    filled = filled[numbered:] if choice.header is False else _one_tier(filled[numbered:], choice)
    grid = [row for _, row in filled]
    at = named_at = None
    if grid and choice.header is not False:
        at = named_at = _by_names(grid, choice)
        if at is None:
            at = _by_shape(grid, choice.header is True)
    if at is None:
        titles = _title_count(grid, choice)
        start = filled[titles][0] if titles or numbered else 0
        guess = _NO_HEADER if grid and choice.header is None else _BELOW_TITLE * bool(titles)
        return Header(start, [], _guess_names(grid[titles:], choice), guess)
    names: dict[str, None] = {}
    for place, cell in enumerate(grid[at]):
        name = cell or unnamed(place)
        names[free_name(name, names)] = None
    # Only its shortness speaks for it.
    weak = named_at is None and not choice.header and not _heads_numbers(grid[at], grid[at + 1 :])
    guess = TAKEN_FOR_HEADER if weak else _BELOW_TITLE * bool(at)
    return Header(filled[at][0] + 1, grid[at], list(names), guess)


def _one_tier(
    filled: list[tuple[int, list[str]]], choice: ColumnChoice
) -> list[tuple[int, list[str]]]:
    """A header of two rows, with cells merged both across and downwards, becomes one row."""
    for at, ((_, upper), (number, lower)) in enumerate(pairwise(filled[:TITLE_ROWS])):
        if any(_NUMBER.fullmatch(cell) or _SENTENCE.search(cell) for cell in lower):
            break
        pairs = list(zip_longest(upper, lower, fillvalue=""))
        names = [below or above for above, below in pairs]
        across = any(below and not above for above, below in pairs[1:])
        down = any(above and below in ("", above) for above, below in pairs)
        keeps_names = sum(map(choice.knows, names)) >= sum(map(choice.knows, upper))
        if across and down and keeps_names and _filled(upper) > 1:
            return [*filled[:at], (number, names), *filled[at + 2 :]]
        if all(map(choice.knows, upper + lower)) and len(set(lower) - set(upper)) > 1:
            return [*filled[:at], (number, upper), *filled[at + 2 :]]  # In two languages.
    return filled


def is_blank(row: Sequence[Any]) -> bool:
    for cell in row:  # noqa: SIM110 (runs for every row, and a generator triples the cost)
        if cell is not None and (type(cell) is not str or cell.strip()):
            return False
    return True


def _numbers_columns(row: list[str]) -> bool:
    """Pandas writes 0, 1, 2 above columns that have no names, and nothing above its index."""
    cells = row if row[0] else row[1:]
    return cells == list(map(str, range(len(cells))))


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _column(grid: Rows, place: int) -> list[str]:
    return [row[place] for row in grid if place < len(row) and row[place]]


def _by_names(grid: Rows, choice: ColumnChoice) -> int | None:
    """The first row that holds a usual name, with nothing but titles and notes above it."""
    usual_width = median(map(_filled, grid))
    fallback = None
    for at, row in enumerate(grid[:TITLE_ROWS]):
        others = [other for other in grid if other != row]
        # 反馈 is a column's name, but a label where it comes again.
        known = [c for p, c in enumerate(row) if choice.knows(c) and c not in _column(others, p)]
        width = _filled(row)
        full_rows_above = sum(_filled(above) >= width for above in grid[:at])
        if len(known) > 1:
            return at
        if not known or any(map(_NUMBER.fullmatch, row[:1])):
            continue
        if width >= usual_width and full_rows_above <= (3 if width == 1 else 0):
            if at == 0 or choice.knows_text(known[0]) or width > 1:
                return at
        elif at == 0:
            fallback = 0
    return fallback


def _by_shape(grid: Rows, certain: bool) -> int | None:
    """The first full row, if it differs from the rest as a row of names does."""
    usual_width = median(map(_filled, grid))
    at = next(at for at, row in enumerate(grid) if 2 * _filled(row) > usual_width)
    if certain:
        return at
    row, below = grid[at], grid[at + 1 :]
    columns = [(cell, _column(below, place)) for place, cell in enumerate(row) if cell]
    if any(
        _NUMBER.fullmatch(cell) or _SENTENCE.search(cell) or cell in rest for cell, rest in columns
    ):
        return None
    if len(columns) == 1:
        # A text may be short too, but seldom shorter than nearly all the rest.
        name, rest = columns[0]
        as_short = sum(len(cell) <= len(name) for cell in rest)
        if _OF_NAMES.search(name) and not any(map(_OF_NAMES.search, rest)):
            return at
        if len(name.encode()) > _LONE_NAME_BYTES or 20 * as_short > len(rest):
            return None
    elif _heads_numbers(row, below) or any(cell.endswith(BODY_ENDINGS) for cell in row):
        return at
    longest = max(median(map(len, rest or [""])) for _, rest in columns)
    return at if longest >= 2.5 * max(map(len, row)) else None


def _heads_numbers(row: Sequence[str], below: Rows) -> bool:
    columns = (_column(below, place) for place, cell in enumerate(row) if cell)
    return any(cells and all(map(_NUMBER.fullmatch, cells)) for cells in columns)


def _title_count(grid: Rows, choice: ColumnChoice) -> int:
    """The lone cells above a table that has no header, unless they could be records."""
    lone = next((at for at, row in enumerate(grid[:TITLE_ROWS]) if _filled(row) > 1), 0)
    below = grid[lone:]
    if not 0 < lone < len(below) or any(_filled(row) < 2 for row in below if row != CODE_FENCE):
        return 0
    names = _guess_names(below, choice)
    if choice.text_places:
        return 0 if any(_column(grid[:lone], place) for place in choice.text_places) else lone
    if "text" not in names:
        return 0
    could_be_texts = _column(grid[:lone], names.index("text"))
    return 0 if could_be_texts and not (choice.labelled and "label" in names) else lone


def _wordiness(cells: list[str]) -> int:
    """Grows with length and with variety. In bytes, an ideograph counts for three letters."""
    distinct = set(cells)
    return len(distinct) * len(
        "".join(filter(str.isalpha, "".join(c[:200] for c in distinct))).encode()
    )


def _guess_names(grid: Rows, choice: ColumnChoice) -> list[str]:
    """Without a header, the text is by far the wordiest column, and labels come again and again."""
    width = max(multimode(map(len, grid)), default=0)
    names = [unnamed(place) for place in range(width)]
    columns = {place: cells for place in range(width) if (cells := _column(grid, place))}
    letters = {place: _wordiness(cells) for place, cells in columns.items()}
    if choice.paired or not columns:
        return names
    text, *rest = sorted(letters, key=letters.__getitem__, reverse=True)
    if rest and letters[text] < 1.5 * letters[rest[0]]:
        return names
    repeating = [place for place in rest if len(set(columns[place])) < len(columns[place])]
    labels = rest if choice.labelled and len(rest) == 1 else repeating
    others = [place for place in rest if place not in labels]
    numbered = [p for p in others if all(any(map(str.isdigit, cell)) for cell in columns[p])]
    if numbered != others:  # Perhaps more of the text, cut off at a comma.
        return names
    names[text] = "text"
    if len(labels) == 1:
        names[labels[0]] = "label"
    if numbered[:1] == [0]:
        names[0] = "id"
    return names
