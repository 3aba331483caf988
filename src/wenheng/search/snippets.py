"""The stretch of a text that best shows why it was found."""

import html
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.marks import marked_runs
from wenheng.search.ranking.queries import Queries
from wenheng.search.ranking.spellings import forms_of
from wenheng.search.ranking.term_kernels import FIRST_WORD, PAIR_SHIFT
from wenheng.search.ranking.terms import spellings_in
from wenheng.text.analyzer import Analyzer
from wenheng.text.language.function_words import ENGLISH_FUNCTION_WORDS
from wenheng.text.language.script import is_chinese
from wenheng.text.strings import Strings
from wenheng.text.tokens import Tokens

# In characters, for Chinese. Latin script gets more, since it says less with each.
WIDTH = 60
LATIN_WIDTH = 160
_ELLIPSIS = "…"
# A lone character or a function word is marked only if it weighs this share of the best match.
_LEAST_SHARE = 0.4
# Columns of a match. A minor one is of a lone character or a function word.
_START, _END, _TERM, _IS_MINOR = range(4)


class SnippetTerms(NamedTuple):
    """A query's terms by their numbers, which are their places in `keys`: see `term_kernels`.

    `keys` are sorted. `words` has the numbers of the terms that are not Han.
    """

    keys: Array
    weights: Array
    words: Mapping[str, int]

    @classmethod
    def of(cls, queries: Queries, query: int, weights: Array) -> "SnippetTerms":
        """`weights` has one for each entry. A phrase's terms have none, and get the mean."""
        offsets, keys, _, word_codes, word_offsets = queries.terms
        start, end = offsets[query : query + 2]
        keys, weights = keys[start:end], weights[start:end].copy()
        required = np.array(queries.required(query), np.int64) - start
        weights[required[weights[required] == 0]] = weights.sum() / max(
            np.count_nonzero(weights), 1
        )
        order = np.flatnonzero(weights)
        order = order[keys[order].argsort()]
        keys = keys[order]
        first, last = keys.searchsorted([FIRST_WORD, 1 << PAIR_SHIFT]).tolist()
        words = Strings(word_codes, word_offsets).tolist(keys[first:last] - FIRST_WORD)
        return cls(keys, weights[order], dict(zip(words, range(first, last), strict=True)))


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


def make_snippet(text: str, terms: SnippetTerms, analyzer: Analyzer) -> Snippet:
    tokens = analyzer.tokenize([text])
    matches = _matches(tokens, terms, analyzer)
    width = WIDTH if is_chinese([text]) else LATIN_WIDTH

    first, last = _best_window(matches, terms.weights, width)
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
    shown = matches[(matches[:, _START] < end) & (matches[:, _END] > start)]
    for left, right, _ in shown.tolist():
        left, right = max(left, start) + shift, min(right, end) + shift
        if marks and left <= marks[-1][1]:
            marks[-1] = (marks[-1][0], max(right, marks[-1][1]))
        else:
            marks.append((left, right))
    return Snippet(opening + text[start:end] + closing, tuple(marks))


def _matches(tokens: Tokens, terms: SnippetTerms, analyzer: Analyzer) -> Array:
    """The start, end and term of each match that is worth marking, in order."""
    words = np.array(list(_word_matches(tokens, terms.words, analyzer)), np.int64).reshape(-1, 4)
    matches = np.concatenate([words, _han_matches(tokens.folded, terms.keys)])
    weights = terms.weights[matches[:, _TERM]]
    is_heavy = weights >= _LEAST_SHARE * weights.max(initial=0)
    matches = matches[is_heavy | (matches[:, _IS_MINOR] == 0), :_IS_MINOR]
    return matches[np.lexsort((matches[:, _END], matches[:, _START]))]


def _han_matches(folded: Array, keys: Array) -> Array:
    codes = folded.astype(np.int64)
    # A symbol from FIRST_WORD up is a word's, and no character's.
    own = np.concatenate([np.minimum(codes, FIRST_WORD - 1), codes[:-1] << PAIR_SHIFT | codes[1:]])
    places = keys[:-1].searchsorted(own)
    found = np.flatnonzero(keys[places] == own) if len(keys) else places[:0]
    is_pair = found >= len(codes)
    starts = found - len(codes) * is_pair
    return np.array([starts, starts + 1 + is_pair, places[found], ~is_pair]).T


def _word_matches(
    tokens: Tokens, words: Mapping[str, int], analyzer: Analyzer
) -> Iterator[tuple[int, int, int, bool]]:
    if not words:
        return
    spellings, spelled = spellings_in(tokens.pieces, tokens.typed)
    wanted = [
        [word for word in forms_of(spelling, analyzer).terms if word in words]
        for spelling in spellings
    ]
    pieces = np.flatnonzero(spelled >= 0)
    for start, number in zip(tokens.bounds[pieces].tolist(), spelled[pieces].tolist(), strict=True):
        for word in wanted[number]:
            is_minor = len(word) == 1 or word in ENGLISH_FUNCTION_WORDS
            yield start, start + len(spellings[number]), words[word], is_minor


def _best_window(matches: Array, weights: Array, width: int) -> tuple[int, int]:
    """The first span of at most `width`, or of one match, whose distinct terms weigh the most."""
    (starts, ends, terms), worth = matches.T.tolist(), weights[matches[:, _TERM]].tolist()
    best, best_weight = (0, 0), 0.0
    inside = dict.fromkeys(terms, 0)
    first, weight = 0, 0.0
    for last, term in enumerate(terms):
        inside[term] += 1
        if inside[term] == 1:
            weight += worth[last]
        while first < last and ends[last] - starts[first] > width:
            inside[terms[first]] -= 1
            if not inside[terms[first]]:
                weight -= worth[first]
            first += 1
        if weight > best_weight * (1 + 1e-9):  # Rounding must not move the window.
            best, best_weight = (starts[first], ends[last]), weight
    return best
