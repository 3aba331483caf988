"""Lines become paragraphs, which run on across columns and pages."""

import re

from wenheng.files.read.pdf.layout import COLUMN_WIDTH
from wenheng.files.read.pdf.lines import HYPHEN, Line
from wenheng.files.read.wrapping import unwrapped

# Distances, in font sizes.
_PROSE_WIDTH = 12
_LINE_PITCH = 3
_FLUSH = 1.1
# Shares of a width or a size.
_RAGGED = 0.8
_SAME_SIZE = 0.04
_HEADING_SIZE = 0.15

_NEIGHBOURS = 4
_MAX_WAITING = 8

_SENTENCE_END = r"(?:[。！？]|．(?!\d)|[.!?](?=[\s”\"]|$))[”\"）]?"
_ENDS_SENTENCE = re.compile(f"(?:{_SENTENCE_END}|[:：])$")
_IS_COMPLETE = re.compile(f"(?:{_SENTENCE_END}|[:：)）])$")
_PLACE_TO_TURN = re.compile(f"{_SENTENCE_END} ?|$")
_CAPTION = re.compile(r"(?:[图圖表]|Fig\.|Figure|Table) ?\d+(?:[-－．]\d+)*[:. ](?!所示)")
# PDFium marks only a plain hyphen between letters: not a full-width one, nor that of 34-layer.
_CUT_WORD = re.compile(f"{HYPHEN}\n?|(?<=[Ａ-Ｚａ-ｚ])－\n(?=[ａ-ｚ])|(?<=\\w-)\n")
_LIST_ITEM = re.compile(
    r"[•●■◆▪\uf000-\uf8ff]|[(（]?\d{1,2}(?:[)）]|[.．、](?!\d))|[一二三四五六七八九十]+、"
)


def running_text(lines: list[Line]) -> str:
    """The form feed for a page that begins inside a sentence waits for the sentence's end."""
    texts, page = [], 0
    for paragraph in _paragraphs(lines):
        text = _joined(paragraph)
        turns = []
        for count, line in enumerate(paragraph):
            if line.page > page:
                end = _PLACE_TO_TURN.search(text, len(_joined(paragraph[:count])) - 1)
                turns.append((end.end() if count and end else 0, line.page - page))
                page = line.page
        for at, pages in reversed(turns):
            text = text[:at] + "\f" * pages + text[at:]
        texts.append(text)
    return "\n".join(texts)


def _joined(lines: list[Line]) -> str:
    return unwrapped(_CUT_WORD.sub("", "\n".join(line.text for line in lines)).split("\n"))


def _paragraphs(lines: list[Line]) -> list[list[Line]]:
    paragraphs: list[list[Line]] = []
    # Those that a figure, a footnote or the foot of a column broke off in mid-sentence.
    waiting: list[list[Line]] = []
    runs_on = False
    for at, line in enumerate(lines):
        if not runs_on:
            waiting = [one for one in waiting[-_MAX_WAITING:] if line.page - one[-1].page <= 2]
            resumed = [one for one in waiting if _resumes(line, one[-1], lines[at - 1])]
            waiting = [one for one in waiting if one not in resumed]
            paragraph = resumed[-1] if resumed else []
            if not resumed:
                paragraphs.append(paragraph)
        paragraph.append(line)
        near = lines[max(at - _NEIGHBOURS, 0) : at] + lines[at + 1 : at + 1 + _NEIGHBOURS]
        below = next((one for one in lines[at + 1 : at + 2] if _is_below(one, line)), None)
        is_full = _is_full(line, near)
        runs_on = bool(below and is_full and _continues(below, line))
        is_prose = len(paragraph) > 1 or any(
            _is_flush(line, one) and _is_alike(line, one) for one in near
        )
        if is_full and is_prose and not below and not _IS_COMPLETE.search(line.text):
            waiting.append(paragraph)
    return paragraphs


def _is_below(line: Line, above: Line) -> bool:
    """Whether it is the next line in the same column and in much the same type."""
    return (
        line.page == above.page
        and 0 < line.baseline - above.baseline < _LINE_PITCH * above.size
        and line.left < above.right
        and abs(line.size - above.size) < _HEADING_SIZE * above.size
    )


def _is_full(line: Line, near: list[Line]) -> bool:
    """Whether it ended for want of room: at a margin that others share, or near a ragged one."""
    if line.text.endswith(HYPHEN):
        return True
    if line.width < COLUMN_WIDTH * line.size or line.text.count("\t") > 1:
        return False
    flush = sum(_is_flush(line, other) for other in near)
    column = [one for one in near if one.left < line.right and line.left < one.right]
    margin = max((one.right for one in column), default=line.right)
    room = (margin - line.right) / (margin - min(one.left for one in [line, *column]))
    if line.width < _PROSE_WIDTH * line.size:
        return flush > 1 and (flush > 2 or room < 1 - _RAGGED)
    return flush > 1 or room < 1 - _RAGGED


def _is_flush(line: Line, other: Line) -> bool:
    return abs(line.right - other.right) < _FLUSH * line.size


def _continues(line: Line, above: Line) -> bool:
    if _LIST_ITEM.match(line.text):
        return False
    indented = line.left > above.left + above.size
    return not _ENDS_SENTENCE.search(above.text) or (_is_flush(line, above) and not indented)


def _is_alike(line: Line, other: Line) -> bool:
    return abs(line.size - other.size) < _SAME_SIZE * line.size


def _resumes(line: Line, last: Line, previous: Line) -> bool:
    """Whether it is in the same type, and fills the width, ends the sentence or opens a page."""
    if not _is_alike(line, last) or _LIST_ITEM.match(line.text) or _CAPTION.match(line.text):
        return False
    opens_page = previous is last and line.page > last.page
    return opens_page or line.width > _RAGGED * last.width or bool(_ENDS_SENTENCE.search(line.text))
