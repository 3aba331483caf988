"""Cutting a long text into passages, each on one page and, where it can be, one paragraph."""

import operator
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.errors import check_count
from wenheng.text.strings import code_points

SMALLEST_SIZE = 50
# A passage shorter than this share of the size takes in the next paragraph, as a heading should.
_LEAST_SHARE = 4
# Text with no space or punctuation at all is cut anywhere, and so much is repeated after the cut.
_OVERLAP = 10
_PAGE = re.compile("[^\f]+")
_VISIBLE = re.compile(r"\S")
_STOP = r"(?:[。！？…]|．(?!\d)|[.!?](?=['\")”]*\s))['\")”’」』）]*"
# Any other line break may be a hard wrap. No text is wrapped at 200 characters.
_PARAGRAPH_END = re.compile(rf"{_STOP}[^\S\n]*\n|\n[^\S\n]*\n|\n(?<=[^\n]{{200}}\n)")
# The ends of sentences, of lines, of clauses and of words.
_BREAKS = tuple(map(re.compile, (_STOP, r"\n", r"[，；：、]|[,;:]\s", r"\s")))
# About a word's worth of Chinese characters, and of any others.
_HAN_RUN, _OTHER_RUN = 2, 5
# Wording that recurs within so many characters ties together the text between.
_REACH = 300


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
    while visible := _VISIBLE.search(text, start, limit):
        start = visible.start()
        found = _PARAGRAPH_END.search(text, start + size // _LEAST_SHARE, limit)
        paragraph = text[start : found.end() if found else limit]
        for first, last in _cut_paragraph(paragraph.rstrip(), size):
            yield start + first, start + last
        start += len(paragraph)


def _cut_paragraph(text: str, size: int) -> Iterator[tuple[int, int]]:
    """One that is too long is cut where its subject changes most, and leaves no scrap."""
    start, least = 0, size // _LEAST_SHARE
    if len(text) > size:
        cohesion = _cohesion(text)
    while len(text) - start > size:
        low, high = start + least, min(start + size, len(text) - least)
        breaks = ([found.end() for found in kind.finditer(text, low, high)] for kind in _BREAKS)
        places = next(filter(None, breaks), None)
        cut = min(reversed(places), key=cohesion.item) if places else high
        yield start, start + len(text[start:cut].rstrip())
        visible = _VISIBLE.search(text, cut if places else cut - _OVERLAP)
        assert visible
        start = visible.start()
    yield start, len(text)


def _cohesion(text: str) -> Array:
    """For each place, how much wording from just before it comes again just after."""
    codes = code_points(text).astype(np.int64)
    keys = np.zeros_like(codes)
    is_han = (codes >= ord("一")) & (codes <= ord("鿿"))
    for step in range(_OTHER_RUN):
        longer = keys * 1_000_003 + np.roll(codes, -step)
        keys = longer if step < _HAN_RUN else np.where(is_han, keys, longer)
    order = np.argsort(keys, kind="stable")
    firsts, seconds = order[:-1], order[1:]
    is_tie = (keys[firsts] == keys[seconds]) & (seconds - firsts <= _REACH)
    opened, closed = (np.bincount(ends[is_tie], minlength=len(codes)) for ends in (firsts, seconds))
    ties = np.cumsum(opened - closed) - (opened - closed)
    # Fewer ties can cross a place near either end.
    places = np.arange(len(codes))
    room = np.clip(np.minimum(places, places[::-1]), 1, _REACH)
    cohesion: Array = ties / np.sqrt(room)
    return cohesion
