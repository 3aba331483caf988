"""What stands around an essay and is no part of it: its reference list, headers and footers.

Each is known by its form, and never by its heading alone, so that prose cannot hide under one.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterator
from itertools import accumulate

from wenheng.similarity.copies.results import Span

_HEADINGS = (
    "(?:主要)?(?:[参參] ?考 ?(?:文 ?[献獻]|[资資] ?料|[书書] ?目)|引用文[献獻])"
    "|references?(?: list)?|bibliography|(?:works|literature) cited|sources"
)
_YEAR = r"(?:1[5-9]|20)\d\d"
# The type of a work under GB/T 7714, such as [M] or [EB/OL].
_WORK_TYPE = r"[\[［][A-Z]{1,2}(?:/[A-Z]{2})?[\]］]"
_CITATION = re.compile(
    rf"[,.:，．：(（]\s*(?:{_YEAR}[a-z]?|n\.d\.)\s*(?:[,.:;()，．。：；（）]|年(?:版|第|\d+月版|[。.]?$)|$)"
    rf"|{_WORK_TYPE}|https?://\S+|\bdoi:|出版社|\b(?:pp|vol)\. ?\d"
    r"|, [A-Z]\.[,:;]|\b(?:Proceedings|Conference on|Journal of|University Press|arXiv)\b",
    re.MULTILINE,
)
# A list opens with a heading on a line of its own, or with a numbered entry that names a work.
_LIST_START = re.compile(
    rf"\n[^\w\n]{{0,8}}(?:(?:[\d一二三四五六七八九十]{{1,2}}[^\w\n]{{1,3}})?(?:{_HEADINGS})"
    rf"(?=[^\w\n]{{0,8}}(?:\n|[\[［]1)|[:：])"
    rf"|(?<=[\[［])\d+[\]］](?=.{{0,200}}?(?:{_WORK_TYPE}|[,，] ?{_YEAR})))",
    re.IGNORECASE,
)
# In UTF-8 bytes, by which Chinese is about as long as its English: the most from one mark of a
# citation to the next, and the longest header.
_LONGEST_ENTRY = 300
_LONGEST_LINE = 200
_MOST_EDGE_LINES = 12
# Where a clause ends, or an English line breaks off in the middle of one.
_PROSE = re.compile(
    r"[，。！？；]|[^\W\d]{2}[.!?,;][\"'”’)]*\s*$|[a-z]{5}[.!?] |[\u4e00-\u9fff][,!?]"
)
_DIGITS = re.compile(r"[\d\s]+")


def furniture_spans(text: str) -> list[Span]:
    """In no order, and perhaps overlapping."""
    references = list(_reference_lists(text))
    margins = _margin_lines(text, references)
    # A text that is mostly such lines is verse or notes.
    is_marginal = margins and 2 * _length(margins) < len(text) - _length(references)
    return references + margins if is_marginal else references


def _reference_lists(text: str) -> Iterator[Span]:
    end = 0
    for opening in _LIST_START.finditer(f"\n{text}"):
        if opening.start() < end:
            continue
        end = first = opening.end() - 1
        while mark := _CITATION.search(text, end, end + 2 * _LONGEST_ENTRY):
            if _size(text[end : mark.start()]) > _LONGEST_ENTRY:
                break
            rest = text[mark.end() : mark.end() + _LONGEST_ENTRY + 1].partition("\n")[0]
            end = mark.end() + (len(rest) if _size(rest) <= _LONGEST_ENTRY else 0)
        if end > first:
            yield opening.start(), end


def _margin_lines(text: str, references: list[Span]) -> list[Span]:
    """Short lines that are no prose: those before and after all prose, and those that recur."""
    typed = text.splitlines(keepends=True)
    # Most lines of Chinese prose are known by this alone, and most texts have no other line.
    if all("。" in line or "，" in line or line.isspace() for line in typed):
        return []
    starts = list(accumulate(map(len, typed), initial=0))
    lines = [number for number, line in enumerate(typed) if not line.isspace()]
    for start, end in references:
        bounds = (bisect_left(lines, at, key=starts.__getitem__) for at in (start, end))
        del lines[slice(*bounds)]
    # A running header differs from page to page only in its numbers.
    wordings = {
        at: _DIGITS.sub("", line)
        for at, number in enumerate(lines)
        if "。" not in (line := typed[number])
        and _is_label(line, typed[lines[at + 1]] if at + 1 < len(lines) else "")
    }
    if not wordings or len(lines) < 2:
        return []
    first = _leading(wordings, range(len(lines)))
    last = len(lines) - _leading(wordings, range(len(lines))[::-1])
    counts = Counter(wordings.values()) if len(wordings) > 1 else {}
    return [
        (starts[lines[at]], starts[lines[at] + 1])
        for at, wording in wordings.items()
        if counts.get(wording, 0) > 1 or not first <= at < last
    ]


def _is_label(line: str, following: str) -> bool:
    return (
        len(line) <= _LONGEST_LINE
        and not (line[0].islower() or following[:1].islower() or _PROSE.search(line))
        and _size(line) <= _LONGEST_LINE
    )


def _leading(labels: Container[int], lines: range) -> int:
    """How many lines come before the first prose; 0 if they are too many for a title page."""
    for count, line in enumerate(lines[: _MOST_EDGE_LINES + 1]):
        if line not in labels:
            return count
    return 0


def _length(spans: list[Span]) -> int:
    return sum(end - start for start, end in spans)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
