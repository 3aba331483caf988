"""Blanking out what is in a text but not of it: credits, markup, and a site's repeated lines.

A blanked text keeps its length, so offsets into it point into the text as typed.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain

from wenheng.text.batch import Texts, as_list, chunks
from wenheng.text.language import credits, markup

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
_SENTENCE = re.compile(rf"(?>(?:[^。！？.!?{BLANK}]++|[.!?](?! ))+)[。！？.!?]?")
_has_word = re.compile(r"\w").search
# Most headlines and comments have none of these. In an article, looking would only add time.
_has_cue = re.compile(
    "|".join([credits.LOOSE_CUES, markup.BUTTON_CUES, *map(re.escape, markup.MARKUP_CHARACTERS)])
).search
_has_button = re.compile(markup.BUTTON_CUES).search
_SHORT_TEXT = 100


@dataclass(frozen=True)
class Boilerplate:
    """Blanks credits and markup, and the `lines` that were learned. Threads may share one."""

    lines: frozenset[str] = frozenset()

    @classmethod
    def learn(cls, texts: Texts) -> Boilerplate:
        """Find the lines that many different texts share, in one pass and in bounded memory."""
        counter = _LineCounter()
        for text in chain.from_iterable(chunks(texts)):
            counter.add(text)
        return cls(counter.repeated())

    def blank(self, chunk: Iterable[str]) -> list[str]:
        """Each string at its own length, with its boilerplate blanked out."""
        texts = [
            _without_credits(_without_markup(text))
            if len(text) > _SHORT_TEXT or _has_cue(text)
            else text
            for text in chunk
        ]
        return list(map(self._without_lines, texts)) if self.lines else texts

    def _without_lines(self, text: str) -> str:
        parts = _parts(text)
        if self.lines.isdisjoint(parts):
            return text
        kept: list[str] = []
        end = 0
        for part in parts:
            start = text.index(part, end)
            kept += text[end:start], _blanks(len(part)) if part in self.lines else part
            end = start + len(part)
        return _unless_empty("".join(kept) + text[end:], text)


def without_boilerplate(texts: Texts) -> list[str]:
    """Each text at its own length, without credits, markup and the lines that many of them share.

    For a stream, use `Boilerplate.learn` and then `blank`.
    """
    texts = as_list(texts)
    return Boilerplate.learn(texts).blank(texts)


class _LineCounter:
    """Counts the texts that have each line, leaving out reposts, and forgets the rarest lines."""

    def __init__(self) -> None:
        self._texts = 0
        self._counts: Counter[int] = Counter()
        self._recurring: dict[int, tuple[str, int]] = {}

    def add(self, text: str) -> None:
        self._texts += 1
        if "\n" not in text and _size(text) <= _LEAST_SENTENCE:
            return
        (text,) = Boilerplate().blank([text])
        parts = {hash(part): part for part in _parts(text) if part}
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

    def repeated(self) -> frozenset[str]:
        least = _TEXTS_PER_ROOT * math.sqrt(self._texts)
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


def _parts(text: str) -> list[str]:
    """The lines, with the last in sentences, since a footer may have lost its line break."""
    *lines, last = text.rstrip(_PADDING + "\n").split("\n")
    return [part.strip(_PADDING) for part in (*lines, *_SENTENCE.findall(last))]


def _without_markup(text: str) -> str:
    """A button stands near the end of a post."""
    if any(map(text.__contains__, markup.MARKUP_CHARACTERS)) or _has_button(
        text, len(text) - _SHORT_TEXT
    ):
        return _pattern(markup.MARKUP).sub(_blanked, text)
    return text


def _without_credits(text: str) -> str:
    """Credits are in brackets, open a line, or follow the first or the last sentence."""
    blanked = _pattern(credits.LOOSE_CREDIT).sub(_blanked, "\n" + text)[1:]
    stop = "。" if "。" in text else ". "
    for place in {text.find(stop), text.rfind(stop, 0, -1)} - {-1}:
        if credit := _pattern(credits.LOOSE_OPENING).match(blanked, place + len(stop)):
            blanked = blanked[: credit.start()] + _blanked(credit) + blanked[credit.end() :]
    return _unless_empty(blanked, text)


def _unless_empty(blanked: str, text: str) -> str:
    """What is all that a text says is its content."""
    return blanked if _has_word(blanked) else text


def _blanked(found: re.Match[str]) -> str:
    """A line break before it stays, since it may end a title."""
    part = found[0]
    return "\n" + _blanks(len(part) - 1) if part[0] == "\n" else _blanks(len(part))


def _blanks(length: int) -> str:
    return BLANK.ljust(length)


@cache
def _pattern(pattern: str) -> re.Pattern[str]:
    """Compiled at its first use, which many programs never come to."""
    return re.compile(pattern, re.MULTILINE)
