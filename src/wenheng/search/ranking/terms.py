"""What is searched for: Han characters, pairs of them, and every other word.

Documents are not segmented into Han words, so no way of cutting a document can hide a word from a
query. Only the query is, and its words decide what each of its terms weighs.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.search.ranking.spellings import forms_of
from wenheng.search.ranking.term_kernels import Expansions, list_symbols, number_spellings
from wenheng.text.analyzer import Analyzer
from wenheng.text.pieces import Pieces
from wenheng.text.strings import Strings, text_of

# Raise this with any change that gives some document other terms or passages.
TERMS_VERSION = 4


def spellings_in(
    pieces: Pieces, typed: Array, *, link_spaces: bool = False
) -> tuple[list[str], Array]:
    """As `number_spellings`, with the spellings as strings."""
    codes, offsets, spelled = number_spellings(pieces, typed, link_spaces)
    text = text_of(codes)
    return [text[start:end] for start, end in pairwise(offsets.tolist())], spelled


class Symbols(NamedTuple):
    """A chunk of documents as they are indexed; see `term_kernels`."""

    symbols: Array
    lengths: Array
    words: Strings

    @classmethod
    def of(cls, texts: Sequence[str], analyzer: Analyzer) -> "Symbols":
        typed = Strings.of(texts)
        pieces = analyzer.cut(typed, han_words=False)
        spellings, spelled = spellings_in(pieces, typed.codes)
        groups = [forms_of(spelling, analyzer).terms for spelling in spellings]
        numbers: dict[str, int] = {}
        members = [numbers.setdefault(word, len(numbers)) for group in groups for word in group]
        offsets = np.array([0, *accumulate(map(len, groups))], np.int64)
        expansions = Expansions(offsets, np.array(members, np.int64))
        return cls(*list_symbols(pieces, spelled, expansions), Strings.of(list(numbers)))
