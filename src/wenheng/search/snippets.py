"""The stretch of a text that best shows why it was found."""

import html
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array, rows_of
from wenheng.search.ranking.queries import Queries
from wenheng.search.ranking.spellings import forms_of
from wenheng.search.ranking.term_kernels import FIRST_WORD
from wenheng.search.ranking.terms import spellings_in
from wenheng.search.snippet_kernels import SpelledTerms, WeighedTerms, choose_snippets
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import chunks
from wenheng.text.language.function_words import ENGLISH_FUNCTION_WORDS
from wenheng.text.language.script import is_chinese
from wenheng.text.pieces import Pieces
from wenheng.text.strings import Strings

# In characters, for Chinese. Latin script gets more, since it says less with each.
WIDTH = 60
LATIN_WIDTH = 160
_ELLIPSIS = "…"


class SnippetTerms(NamedTuple):
    """The terms of a chunk of queries. `words` has the keys of those that are not Han."""

    weighed: WeighedTerms
    words: Mapping[str, int]

    @classmethod
    def of(cls, queries: Queries, weights: Array) -> "SnippetTerms":
        """`weights` has one for each entry. A phrase's terms have none, and get the mean."""
        offsets, keys, _, word_codes, word_offsets = queries.terms
        owners, weights = rows_of(offsets), weights.copy()
        if unweighed := [entry for entry in queries.required() if not weights[entry]]:
            means = np.bincount(owners, weights) / np.bincount(owners, weights != 0).clip(1)
            weights[unweighed] = means[owners[unweighed]]
        order = np.lexsort((keys, owners))
        order = order[weights[order] != 0]
        kept = owners[order].searchsorted(np.arange(len(offsets)))
        words = enumerate(Strings(word_codes, word_offsets).tolist(), FIRST_WORD)
        return cls(WeighedTerms(kept, keys[order], weights[order]), {w: key for key, w in words})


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
        text, parts, done = self.text, list[str](), 0
        for start, end in self.marks:
            parts += escape(text[done:start]), before, escape(text[start:end]), after
            done = end
        return "".join(parts) + escape(text[done:])

    def html(self) -> str:
        """Escaped, with each match in a `<mark>` element."""
        return self.marked("<mark>", "</mark>", escape=html.escape)


def make_snippets(
    texts: list[str], queries: Array, terms: SnippetTerms, analyzer: Analyzer
) -> Iterator[Snippet]:
    """`queries` has the int64 number of the one that found each text."""
    for chunk in chunks(texts):
        own, queries = queries[: len(chunk)], queries[len(chunk) :]
        typed = Strings.of(chunk)
        pieces = analyzer.cut(typed)
        spelled = _spelled_terms(pieces, typed, terms.words, analyzer)
        widths = np.array([WIDTH if is_chinese([text]) else LATIN_WIDTH for text in chunk])
        chosen, marks = choose_snippets(pieces, spelled, terms.weighed, own, widths)
        marks += np.repeat(chosen[:, :1] > 0, chosen[:, -1], axis=0)  # Past the opening ellipsis.
        spans = zip(*marks.T.tolist(), strict=True)
        for text, (start, end, count) in zip(chunk, chosen.tolist(), strict=True):
            shown = _ELLIPSIS * (start > 0) + text[start:end] + _ELLIPSIS * (end < len(text))
            yield Snippet(shown, tuple(islice(spans, count)))


def _spelled_terms(
    pieces: Pieces, typed: Strings, words: Mapping[str, int], analyzer: Analyzer
) -> SpelledTerms:
    """Which of `words` each spelling in the texts stands for."""
    spellings, by_piece = spellings_in(pieces, typed.codes)
    if not words:
        spellings, by_piece[:] = [], -1
    groups = [[w for w in forms_of(each, analyzer).terms if w in words] for each in spellings]
    found = [word for group in groups for word in group]
    return SpelledTerms(
        by_piece,
        np.array(list(map(len, spellings)), np.int64),
        np.array([0, *accumulate(map(len, groups))], np.int64),
        np.array([words[word] for word in found], np.int64),
        np.array([len(word) == 1 or word in ENGLISH_FUNCTION_WORDS for word in found], np.bool_),
    )
