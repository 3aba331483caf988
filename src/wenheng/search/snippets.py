"""The stretch of a text that best shows why it was found."""

import html
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wenheng.core.marks import marked_runs
from wenheng.search.ranking.spellings import forms_of
from wenheng.search.ranking.terms import spellings_in
from wenheng.text.analyzer import Analyzer
from wenheng.text.language.function_words import ENGLISH_FUNCTION_WORDS
from wenheng.text.language.script import is_chinese
from wenheng.text.strings import text_of
from wenheng.text.tokens import Tokens

# In characters, for Chinese. Latin script gets more, since it says less with each.
WIDTH = 60
LATIN_WIDTH = 160
_ELLIPSIS = "…"
# A lone character or a function word is marked only if it weighs this share of the best match.
_LEAST_SHARE = 0.4

# A query's terms, as their text and whether they are Han, with their weights.
Terms = Mapping[tuple[str, bool], float]


@dataclass(frozen=True)
class Snippet:
    """`text` is as typed, with … where the document goes on. `marks` are its matching spans.

    `str(snippet)` is the text, and `.marked()` and `.html()` show the matches.
    """

    text: str
    marks: tuple[tuple[int, int], ...]

    def __str__(self) -> str:
        return self.text

    def marked(
        self, before: str = "«", after: str = "»", *, escape: Callable[[str], str] = str
    ) -> str:
        runs = marked_runs(self.text, [(start, end, 1) for start, end in self.marks])
        return "".join(
            before + escape(text) + after if mark else escape(text) for text, mark in runs
        )

    def html(self) -> str:
        """Escaped, with each match in a `<mark>` element."""
        return self.marked("<mark>", "</mark>", escape=html.escape)


class _Match(NamedTuple):
    start: int
    end: int
    term: str
    weight: float

    @property
    def is_minor(self) -> bool:
        return len(self.term) == 1 or self.term in ENGLISH_FUNCTION_WORDS


def make_snippet(text: str, terms: Terms, analyzer: Analyzer) -> Snippet:
    tokens = analyzer.tokenize([text])
    matches = sorted([*_han_matches(tokens, terms), *_word_matches(tokens, terms, analyzer)])
    heaviest = max((match.weight for match in matches), default=0)
    matches = [m for m in matches if not m.is_minor or m.weight >= _LEAST_SHARE * heaviest]
    width = WIDTH if is_chinese([text]) else LATIN_WIDTH

    first, last = _best_window(matches, width)
    start = max(0, min((first + last - width) // 2, first, len(text) - width))
    end = min(len(text), max(start + width, last))
    # Shrink to whole pieces, but never past the piece of a match.
    bounds = tokens.bounds
    first = int(bounds[bounds.searchsorted(first, "right") - 1])
    last = int(bounds[bounds.searchsorted(last)])
    start = min(int(bounds[bounds.searchsorted(start)]), first)
    end = max(int(bounds[bounds.searchsorted(end, "right") - 1]), last)

    opening, closing = _ELLIPSIS * (start > 0), _ELLIPSIS * (end < len(text))
    shift = len(opening) - start
    marks: list[tuple[int, int]] = []
    for match in matches:
        left, right = max(match.start, start) + shift, min(match.end, end) + shift
        if left < right and marks and left <= marks[-1][1]:
            marks[-1] = (marks[-1][0], max(right, marks[-1][1]))
        elif left < right:
            marks.append((left, right))
    return Snippet(opening + text[start:end] + closing, tuple(marks))


def _han_matches(tokens: Tokens, terms: Terms) -> Iterator[_Match]:
    folded = text_of(tokens.folded)
    for (term, is_han), weight in terms.items():
        start = folded.find(term) if is_han else -1
        while start >= 0:
            yield _Match(start, start + len(term), term, weight)
            start = folded.find(term, start + 1)


def _word_matches(tokens: Tokens, terms: Terms, analyzer: Analyzer) -> Iterator[_Match]:
    spellings, spelled = spellings_in(tokens.pieces, tokens.typed)
    wanted = [
        [word for word in forms_of(spelling, analyzer).terms if (word, False) in terms]
        for spelling in spellings
    ]
    for piece in np.flatnonzero(spelled >= 0).tolist() if any(wanted) else ():
        start, number = int(tokens.bounds[piece]), spelled[piece]
        for word in wanted[number]:
            yield _Match(start, start + len(spellings[number]), word, terms[word, False])


def _best_window(matches: list[_Match], width: int) -> tuple[int, int]:
    """The first span of at most `width`, or of one match, whose distinct terms weigh the most."""
    best, best_weight = (0, 0), 0.0
    inside: Counter[str] = Counter()
    first, weight = 0, 0.0
    for last, match in enumerate(matches):
        inside[match.term] += 1
        weight += match.weight * (inside[match.term] == 1)
        while first < last and match.end - matches[first].start > width:
            inside[matches[first].term] -= 1
            weight -= matches[first].weight * (inside[matches[first].term] == 0)
            first += 1
        if weight > best_weight * (1 + 1e-9):  # Rounding must not move the window.
            best, best_weight = (matches[first].start, match.end), weight
    return best
