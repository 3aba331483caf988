"""Which of a page's lines are its text, and in which order they are read."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from wenheng.files.read.pdf.lines import COLUMN_GAP, SAME_ROW, Line
from wenheng.files.read.wrapping import unwrapped

# In characters of the line's own size.
COLUMN_WIDTH = 6

_FURNITURE_ROWS = 3
_SAME_PLACE = 4  # Points.
_HEADING_SIZE = 1.4  # Times the usual size.
_FIGURES = re.compile(r"[\d\s]+")
_PAGE_NUMBER = re.compile(
    r"(?i)\W*(?:(?:第|page)?\s*\d{1,4}\s*页?(?:\W*(?:/|of|共)\s*\d+\s*页?)?)\W*"
)


def without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop page numbers, and outer rows that other pages have in the same place but for figures."""
    edges = [edge for rows in map(_rows, pages) for edge in (rows, rows[::-1])]
    places = defaultdict(list)
    for rows in edges:
        for row in rows[: _FURNITURE_ROWS + 1]:
            places[wording(row)].append(row[0])

    def repeats(row: list[Line]) -> bool:
        return any(
            other.page != row[0].page and abs(other.baseline - row[0].baseline) < _SAME_PLACE
            for other in places[wording(row)]
        )

    sizes = [line.size for lines in pages for line in lines]
    heading_size = _HEADING_SIZE * median(sizes or [0])
    furniture: set[Line] = set()
    headings = {""}
    for rows in edges:
        outer = rows[: _FURNITURE_ROWS + 1]
        count = next((at for at, row in enumerate(outer) if not repeats(row)), 0)
        # If every row repeats, the whole page does.
        if not count and rows and len(rows[0]) == 1 and _PAGE_NUMBER.fullmatch(rows[0][0].text):
            count = 1
        for row in rows[:count]:
            # A title that several slides share is read once.
            if row[0].size > heading_size and wording(row) not in headings:
                headings.add(wording(row))
            else:
                furniture.update(row)
    return [[line for line in lines if line not in furniture] for lines in pages]


def _rows(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        first = rows[-1][0] if rows else line
        if not rows or line.baseline - first.baseline > SAME_ROW * max(line.size, first.size):
            rows.append([])
        rows[-1].append(line)
    return rows


def wording(row: list[Line]) -> str:
    """Its characters but for figures, in no order, since facing pages mirror each other."""
    return "".join(sorted(_FIGURES.sub("", "".join(line.text for line in row))))


def in_reading_order(lines: list[Line]) -> Iterator[Line]:
    """Downwards, and a column at a time between the rows that cross the gutter.

    The order of drawing is no guide: headings, footnotes or the right column may come first.
    """
    gutter = _gutter(lines)
    if gutter is None:
        yield from map(_as_one_line, _rows(lines))
        return
    for crosses, rows in groupby(
        _rows(lines), lambda row: any(line.left < gutter < line.right for line in row)
    ):
        band = [line for row in rows for line in row]
        if crosses:
            yield from map(_as_one_line, _rows(band))
        else:
            yield from in_reading_order([line for line in band if line.left < gutter])
            yield from in_reading_order([line for line in band if line.left >= gutter])


def _gutter(lines: list[Line]) -> float | None:
    """The place with the most prose on both sides. A table's narrow cells stay in their rows."""
    prose = [line for line in lines if line.width > COLUMN_WIDTH * line.size]
    lefts, rights = sorted(line.left for line in prose), sorted(line.right for line in prose)
    starts, ends = sorted(line.left for line in lines), sorted(line.right for line in lines)

    def merit(place: float) -> tuple[int, int]:
        beside = bisect_left(rights, place) * (len(lefts) - bisect_left(lefts, place))
        return beside, bisect_left(ends, place) - bisect_left(starts, place)

    best = max(starts, key=merit, default=0)
    return best if merit(best)[0] > 1 else None


def _as_one_line(row: list[Line]) -> Line:
    """With a tab for each wide gap."""
    row = sorted(row, key=lambda line: line.left)
    cells = [[row[0].text]]
    for old, new in pairwise(row):
        if new.left - old.right > COLUMN_GAP * new.size:
            cells.append([])
        cells[-1].append(new.text)
    return max(row, key=lambda line: line.width)._replace(
        text="\t".join(map(unwrapped, cells)),
        left=row[0].left,
        right=max(line.right for line in row),
    )
