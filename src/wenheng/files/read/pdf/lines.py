"""One page's characters, gathered into lines by where they are drawn."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double
from itertools import pairwise
from math import hypot
from statistics import median
from typing import Any, NamedTuple

from pypdfium2 import raw as pdfium

from wenheng.core.errors import InputError
from wenheng.files.read.wrapping import CHINESE_CLASS
from wenheng.text.language.script import HAN_CLASS, MORE_RADICALS

HYPHEN = "\x02"  # PDFium's mark for a hyphen at the end of a line.

_PAGE_CHARACTERS = 500_000

# Distances, in font sizes.
SAME_ROW = 0.6
COLUMN_GAP = 1.5
_LATIN_GAP = 0.25
_CHINESE_GAP = 0.75  # Any less is there to justify the line.
_FULL_WIDTH = 0.95
_SLANT = 0.2  # The slope past which text is not level.

# PDFs draw some ideographs with the radical that looks the same, and join letters in ligatures.
_LOOKALIKES = {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))
} | dict(str.maketrans(*MORE_RADICALS))
_CHINESE = re.compile(f"[{CHINESE_CLASS}]")
_HAN = f"[{HAN_CLASS}]"
# Beside an ideograph that stands alone, even a wide space is there for the look, as in 摘 要.
_SPACED_OUT = re.compile(
    f"(?<={_HAN})(?<!{_HAN}{_HAN}) (?={_HAN})|(?<={_HAN}) (?={_HAN}(?!{_HAN}))"
)


class Line(NamedTuple):
    """Text in one row and one column. Places are in points, from the left and downwards."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    page: int

    @property
    def width(self) -> float:
        return self.right - self.left


class _Character(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    origin: float  # Where it is set, which may be left of its ink.
    after: str  # The white space that PDFium finds before it.


def lines_of(page: Any, number: int) -> list[Line]:
    """In the order in which they are drawn."""
    layer = page.get_textpage()
    if layer.count_chars() > _PAGE_CHARACTERS:
        raise InputError(
            "page {page:,} is over the limit of {limit:,} characters",
            page=number + 1,
            limit=_PAGE_CHARACTERS,
        )
    runs: list[list[_Character]] = []
    for character in _without_overprint(_characters(layer)):
        if not runs or _starts_line(character, runs[-1][-1]):
            runs.append([])
        runs[-1].append(character)
    return [_line(run, number) for run in runs]


def is_picture(page: Any) -> bool:
    """Whether images cover half of the page."""
    images = page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE], max_depth=2)
    bounds = (image.get_bounds() for image in images)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(2 * area > page.get_width() * page.get_height())


def _characters(layer: Any) -> Iterator[_Character]:
    handle, after, downwards = layer.raw, "", _downwards(layer)
    box, matrix, x, y = pdfium.FS_RECTF(), pdfium.FS_MATRIX(), c_double(), c_double()
    for number in range(layer.count_chars()):
        text = chr(min(pdfium.FPDFText_GetUnicode(handle, number) or 0xFFFD, 0x10FFFF))
        if text.isspace():
            after += text
            continue
        pdfium.FPDFText_GetLooseCharBox(handle, number, box)
        pdfium.FPDFText_GetCharOrigin(handle, number, x, y)
        pdfium.FPDFText_GetMatrix(handle, number, matrix)
        size = pdfium.FPDFText_GetFontSize(handle, number) * hypot(matrix.c, matrix.d)
        # Some fonts are scaled from within, and so state far less than their size.
        size = max(abs(size), min(box.top - box.bottom, box.right - box.left))
        if downwards:
            left, right = sorted((-downwards * box.top, -downwards * box.bottom))
            origin, baseline = left, -downwards * x.value
        elif abs(matrix.b) > _SLANT * abs(matrix.a):
            continue  # A watermark, a stamp in the margin or the label of an axis.
        else:
            origin, left, right, baseline = x.value, box.left, box.right, -y.value
            if _is_wide_letter(text):
                left, _, right, _ = layer.get_charbox(number)
        yield _Character(text, left, right, baseline, size, origin, after)
        after = "\n" if text == HYPHEN else ""


def _downwards(layer: Any) -> int:
    """1 if most of the page is written downwards, -1 if upwards, and 0 if across."""
    count, steps = layer.count_chars(), Counter[int]()
    for number in range(0, count - 1, 1 + count // 50):
        old, new = layer.get_charbox(number, loose=True), layer.get_charbox(number + 1, loose=True)
        across, down = abs(new[0] - old[0]), old[1] - new[1]
        steps[0 if abs(down) <= 4 * across else 1 if down > 0 else -1] += 1
    return max(steps, key=lambda step: steps[step] * (1 if step else 2), default=0)


def _is_wide_letter(text: str) -> bool:
    """Many Chinese journals give narrow Latin letters these codes, with false widths."""
    return "Ａ" <= text <= "Ｚ" or "ａ" <= text <= "ｚ"


def _without_overprint(characters: Iterator[_Character]) -> Iterator[_Character]:
    """Bold type and shadows are often the same characters, drawn again a little to one side."""
    drawn: dict[tuple[str, float], list[float]] = {}
    last = None
    for character in characters:
        text, left, right, baseline, *_ = character
        row = baseline // 2
        near = (x for y in (row - 1, row, row + 1) for x in drawn.get((text, y), ()))
        # The letters of a ligature follow each other, in the very same place.
        if last == ("f", left) or not any(3 * abs(x - left) < right - left for x in near):
            drawn.setdefault((text, row), []).append(left)
            last = text, left
            yield character


def _starts_line(new: _Character, old: _Character) -> bool:
    size = max(new.size, old.size)
    if max(new.left - old.right, old.left - new.right) > COLUMN_GAP * size:
        return True
    return "\n" in new.after and abs(new.baseline - old.baseline) > SAME_ROW * size


def _line(run: list[_Character], page: int) -> Line:
    pieces = [run[0].text]
    # Letters that really are full-width have room around their ink, and it is no space.
    narrow_letters = any(
        new.origin - old.origin < _FULL_WIDTH * new.size
        for old, new in pairwise(run)
        if _is_wide_letter(old.text) and _is_wide_letter(new.text)
    )
    for old, new in pairwise(run):
        gap = new.left - old.right
        if _is_wide_letter(old.text) and _is_wide_letter(new.text):
            gap = gap if narrow_letters else new.origin - old.origin - new.size
            spaced = gap > _LATIN_GAP * new.size
        elif _CHINESE.match(old.text) and _CHINESE.match(new.text):
            spaced = gap > _CHINESE_GAP * new.size
        else:
            spaced = bool(new.after)
        pieces.append(f" {new.text}" if spaced else new.text)
    # Characters beyond the basic plane come as two halves.
    text = "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _SPACED_OUT.sub("", text.translate(_LOOKALIKES))
    _, lefts, rights, baselines, sizes, *_ = zip(*run, strict=True)
    # Not the median size, which a long superscript would have.
    size = sorted(sizes)[len(sizes) * 3 // 4]
    baseline = median(y for y, own in zip(baselines, sizes, strict=True) if own == size)
    return Line(text, min(lefts), max(rights), baseline, size, page)
