"""Cutting a long text into passages, each on one page and, where it can be, one paragraph."""

import operator
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wenheng.core.errors import check_count

SMALLEST_SIZE = 50
# A passage shorter than this share of the size takes in the next paragraph, as a heading should.
_LEAST_SHARE = 4
# Text with no space or punctuation at all is cut anywhere, and so much is repeated after the cut.
_OVERLAP = 10
_PAGE = re.compile("[^\f]+")
_VISIBLE = re.compile(r"\S")
# Each matches up to the last place of its kind: the end of a sentence, of a clause, of a word.
_BREAKS = tuple(
    re.compile(f"(?s).*(?:{ending})")
    for ending in (r"[。！？…][”’」』）]*|[.!?]['\")”]*\s", r"[，；：、]|[,;:]\s", r"\s")
)


class PassageSpan(NamedTuple):
    start: int
    end: int
    page: int


def as_size(passages: Any) -> int:
    """The most characters in a passage, or 0 for whole documents."""
    if passages is False or (type(passages) is int and passages == 0):
        return 0
    check_count("passages", passages, SMALLEST_SIZE)
    return operator.index(passages)


def cut_passages(text: str, size: int) -> list[PassageSpan]:
    """At least one. Together they hold all but the white space. A form feed ends a page."""
    spans, number, counted = [], 1, 0
    for page in _PAGE.finditer(text):
        number, counted = number + page.start() - counted, page.end()
        spans += [PassageSpan(*span, number) for span in _cut_page(text, *page.span(), size)]
    return spans or [PassageSpan(0, 0, 1)]


def _cut_page(text: str, start: int, limit: int, size: int) -> Iterator[tuple[int, int]]:
    least, end = size // _LEAST_SHARE, start
    while visible := _VISIBLE.search(text, start, limit):
        start = visible.start()
        if end < start + least:
            end = found if (found := text.find("\n", start + least, limit)) >= 0 else limit
        cut = following = end
        if end - start > size:
            # Even shares leave no scrap at the paragraph's end.
            share = -((start - end) // -((start - end) // size))
            breaks = (kind.match(text, start + least, start + share) for kind in _BREAKS)
            place = next(filter(None, breaks), None)
            cut = place.end() if place else start + share
            following = cut if place else cut - _OVERLAP
        yield start, start + len(text[start:cut].rstrip())
        start = following
