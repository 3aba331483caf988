"""Blanking out what is in a text but not of it: credits, markup, and a site's repeated lines.

A blanked text keeps its length, so offsets into it point into the text as typed.
"""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, pairwise
from string import ascii_lowercase

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.threads import map_threads
from wenheng.text import boilerplate_kernels as kernels
from wenheng.text.batch import Texts, chunks
from wenheng.text.language import credits, markup
from wenheng.text.strings import Strings, StringTable, code_points, substrings

BLANK = "¦"
"""Stands, with spaces after it, for what was left out. No phrase runs across punctuation."""

# In UTF-8 bytes. People do type the same short line, and the same longer sentence, by chance.
_LEAST_LINE, _LEAST_SENTENCE = 24, 40
# A shorter text's first line is its subject, however many others share it.
_LONG_TEXT = 300
# A text with a smaller share of lines that no earlier text had is a repost.
_LEAST_NEW_SHARE = 1 / 3
# A line is repeated if it is in this many texts, and in this many times the root of their number.
_LEAST_TEXTS, _TEXTS_PER_ROOT = 3, 0.25
_MOST_LINES = 1 << 18
_LONGEST_LINE = 1000

_PADDING = f" \t\r\u3000\xa0{BLANK}"
_CREDITS = {
    kernels.CHINESE_OPENING: credits.CHINESE_OPENING,
    kernels.ENGLISH_OPENING: credits.ENGLISH_OPENING,
    kernels.BRACKETED: credits.BRACKETED_CREDIT,
    kernels.SITE_TAG: credits.SITE_TAG,
}
_has_word = re.compile(r"\w").search
# Most headlines and comments have none of these. In an article, looking would only add time.
_MARKUP_CUES = "|".join(map(re.escape, [*markup.MARKUP_CHARACTERS, *markup.BUTTON_CUES]))
_has_cue = re.compile(f"{credits.LOOSE_CUES}|{_MARKUP_CUES}").search
_SHORT_TEXT = 100


@dataclass(frozen=True)
class Boilerplate:
    """Blanks credits and markup, and the `lines` that were learned. Threads may share one."""

    lines: frozenset[str] = frozenset()

    @classmethod
    def learn(cls, blanked: Texts) -> Boilerplate:
        """Find the lines that many different texts share, in one pass and in bounded memory.

        The texts are those of `without_credits`.
        """
        counter, text_count = _LineCounter(), 0
        for chunk in chunks(blanked):
            text_count += len(chunk)
            for text, parts in _in_parts(chunk):
                counter.add(text, parts)
        return cls(counter.repeated(text_count))

    def blank(self, chunk: list[str]) -> list[str]:
        """Each string of a chunk at its own length, with its boilerplate blanked out."""
        rows = [row for row, text in enumerate(chunk) if len(text) > _SHORT_TEXT or _has_cue(text)]
        if rows:
            blanked = _without_credits([_without_markup(chunk[row]) for row in rows])
            chunk = list(chunk)
            for row, text in zip(rows, blanked, strict=True):
                chunk[row] = text
        return self._without_lines(chunk)

    def _without_lines(self, chunk: list[str]) -> list[str]:
        if not self.lines:
            return chunk
        texts = Strings.of(chunk)
        parts = _scan(kernels.part_spans, texts)
        # Most parts have the length of no line, and need not be looked up.
        parts = parts[self._lengths.take(parts[:, 2] - parts[:, 1], mode="clip")]
        if not len(parts):
            return chunk
        found = self._table.find(Strings.at(texts.codes, *parts.T[1:].copy())) >= 0
        spans = defaultdict(list)
        for row, start, end in parts[found].tolist():
            spans[row].append((start - texts.offsets[row], end - texts.offsets[row]))
        return _without_spans(chunk, spans)

    @cached_property
    def _lengths(self) -> Array:
        return np.append(np.bincount(self._table.strings.lengths) > 0, False)

    @cached_property
    def _table(self) -> StringTable:
        return StringTable.of(Strings.of(list(self.lines)))


def without_credits(texts: Texts) -> list[str]:
    """Each text at its own length, without credits and markup."""
    return list(chain.from_iterable(map_threads(Boilerplate().blank, chunks(texts))))


def without_boilerplate(texts: Texts) -> list[str]:
    """`without_credits`, and without the lines that many of the texts share."""
    blanked = without_credits(texts)
    without_lines = Boilerplate.learn(blanked)._without_lines
    return list(chain.from_iterable(map_threads(without_lines, chunks(blanked))))


class _LineCounter:
    """Counts the texts that have each line, leaving out reposts, and forgets the rarest lines."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()
        self._recurring: dict[int, tuple[str, int]] = {}

    def add(self, text: str, its_parts: list[str]) -> None:
        if "\n" not in text and _size(text) <= _LEAST_SENTENCE:
            return
        parts = {hash(part): part for part in its_parts}
        seen = {key: parts[key] for key in parts.keys() & self._counts.keys()}
        if sum(map(len, seen.values())) > (1 - _LEAST_NEW_SHARE) * sum(map(len, parts.values())):
            return
        self._counts.update(parts.keys())
        often = {key: part for key, part in seen.items() if self._counts[key] >= _LEAST_TEXTS}
        anchors = {
            self._counts[k]: k for k, part in often.items() if _may_be_boilerplate(part, text)
        }
        for key, part in often.items():
            # A footer's short sentences go with its long one, if they occur nowhere else.
            if _may_be_boilerplate(part, text):
                self._recurring[key] = part, key
            elif self._counts[key] in anchors and not text.startswith(part):
                self._recurring.setdefault(key, (part, anchors[self._counts[key]]))
        if len(self._counts) > _MOST_LINES:
            self._counts = Counter(dict(self._counts.most_common(_MOST_LINES // 16)))
            self._recurring = {k: v for k, v in self._recurring.items() if k in self._counts}

    def repeated(self, text_count: int) -> frozenset[str]:
        least = _TEXTS_PER_ROOT * math.sqrt(text_count)
        return frozenset(
            part
            for key, (part, anchor) in self._recurring.items()
            if least <= self._counts[key] <= self._counts[anchor]
        )


def _may_be_boilerplate(part: str, text: str) -> bool:
    if len(part) > _LONGEST_LINE or (len(text) < _LONG_TEXT and text.startswith(part)):
        return False
    is_line = part in (line.strip(_PADDING) for line in text.split("\n"))
    return _size(part) >= (_LEAST_LINE if is_line else _LEAST_SENTENCE)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _in_parts(chunk: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each text with its lines, the last in sentences. A text of one part has no boilerplate."""
    texts = Strings.of(chunk)
    spans = _scan(kernels.part_spans, texts)
    rows, starts, ends = spans[np.bincount(spans[:, 0])[spans[:, 0]] > 1].T.copy()
    parts = substrings(texts.codes, starts, ends)
    owners, firsts = np.unique(rows, return_index=True)
    for row, (start, end) in zip(owners, pairwise([*firsts.tolist(), len(parts)]), strict=True):
        yield chunk[row], parts[start:end]


def _without_markup(text: str) -> str:
    """A button stands near the end of a post."""
    for cues, part in ((markup.MARKUP_CHARACTERS, text), (markup.BUTTON_CUES, text[-_SHORT_TEXT:])):
        for cue in cues:
            if cue in part:
                return _pattern(markup.MARKUP).sub(lambda found: BLANK.ljust(len(found[0])), text)
    return text


def _without_credits(chunk: list[str]) -> list[str]:
    """A pattern is slow, and holds the GIL. So it is tried only where a scan says it may match."""
    spans = defaultdict(list)
    last_row = end = -1
    for row, start, kind in _scan(kernels.credit_places, Strings.of(chunk)).tolist():
        if (row != last_row or start >= end) and (
            credit := _pattern(_CREDITS[kind]).match(chunk[row], start)
        ):
            last_row, end = row, credit.end()
            # An unbracketed credit may follow at once: (完)责任编辑：张三
            if len(chunk[row]) - end < _SHORT_TEXT and chunk[row][end : end + 1].isalpha():
                following = _pattern(credits.CHINESE_OPENING).match(chunk[row], end)
                end = following.end() if following else end
            spans[row].append((start, end))
    return _without_spans(chunk, spans)


def _without_spans(chunk: list[str], spans: Mapping[int, Iterable[tuple[int, int]]]) -> list[str]:
    """Blank each row's spans, unless they are all that it says: then they are its content."""
    texts = list(chunk)
    for row, its_spans in spans.items():
        text, done = chunk[row], 0
        kept: list[str] = []
        for start, end in its_spans:
            kept += text[done:start], BLANK.ljust(end - start)
            done = end
        kept.append(text[done:])
        if any(map(_has_word, kept[::2])):
            texts[row] = "".join(kept)
    return texts


def _scan(scan: Callable[[Array, Array, Array, Array], int], texts: Strings) -> Array:
    """The rows that a kernel finds. Most texts need little room for them."""
    room = 4 * len(texts) + len(texts.codes) // 16
    while True:
        found = np.empty((room, 3), np.int32)
        room = scan(texts.codes, texts.offsets, _marks(), found)
        if room <= len(found):
            return found[:room]


@cache
def _marks() -> Array:
    pairs = [cue for cue in credits.OPENING_CUES if len(cue) == 2]
    marks = np.zeros(kernels.MARKED_CODES, np.uint16)
    for mark, characters in (
        (kernels.LINE_END, "\n"),
        (kernels.BRACKET, credits.BRACKETS),
        (kernels.JOINT, credits.TITLE_JOINTS),
        (kernels.FULL_STOP, "。"),
        (kernels.DOT, "."),
        (kernels.CUE, credits.OPENING_CUES.difference(pairs)),
        (kernels.CUE_START, [pair[0] for pair in pairs]),
        (kernels.CUE_END, [pair[1] for pair in pairs]),
        (kernels.CLAUSE_END, "\n，。"),
        (kernels.SPACE, [c for c in map(chr, range(0x3001)) if c.isspace() and c != "\n"]),
        (kernels.CAPITAL, credits.CAPITALS),
        (kernels.SMALL_LETTER, ascii_lowercase),
        (kernels.PADDING, _PADDING),
        (kernels.SENTENCE_END, "。！？"),
        (kernels.LATIN_SENTENCE_END, ".!?"),
        (kernels.LEFT_OUT, BLANK),
    ):
        marks[code_points("".join(characters))] |= mark
    return marks


@cache
def _pattern(pattern: str) -> re.Pattern[str]:
    """Compiled at its first use, which many programs never come to."""
    return re.compile(pattern, re.MULTILINE)
