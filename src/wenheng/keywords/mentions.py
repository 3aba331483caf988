"""Which texts say a phrase, whether or not it is a keyword of theirs."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array, offsets_of, rows_of
from wenheng.core.threads import map_threads
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import chunks
from wenheng.text.tokens import Tokens

_JOINERS = list(b" -")


class _WordRow(NamedTuple):
    """A chunk's words in order: each one's text, and its place in `terms`."""

    owners: Array
    places: Array
    terms: list[str]
    goes_on: Array  # Whether only spaces and hyphens lie between it and its text's next word.

    @classmethod
    def of(cls, tokens: Tokens) -> "_WordRow":
        pieces = np.flatnonzero(tokens.ids >= 0)
        owners = rows_of(tokens.piece_offsets)[pieces]
        ids, places = np.unique(tokens.ids[pieces], return_inverse=True)
        others = offsets_of(~np.isin(tokens.folded, _JOINERS))[tokens.bounds]
        goes_on = np.zeros(len(pieces), np.bool_)
        goes_on[:-1] = (others[pieces[:-1] + 1] == others[pieces[1:]]) & (np.diff(owners) == 0)
        return cls(owners, places, tokens.terms(ids), goes_on)


def texts_with(phrases: Sequence[str], texts: Sequence[str], analyzer: Analyzer) -> list[Array]:
    """For each phrase, the sorted positions of the texts that have its words side by side.

    A phrase goes by its terms joined together, so it matters not where a text's are parted.
    """
    keys = list(chain.from_iterable(_joined(analyzer.tokenize(each)) for each in chunks(phrases)))
    beginnings = list({key[:end] for key in keys for end in range(len(key) + 1)})
    numbers = dict(zip(beginnings, range(len(beginnings)), strict=True))
    is_whole = np.zeros(len(beginnings), np.bool_)
    is_whole[[numbers[key] for key in keys]] = True

    def search(chunk: list[str]) -> tuple[Array, int]:
        """Every word starts a match, and those that still begin some key take a word at a time."""
        owners, places, terms, goes_on = _WordRow.of(analyzer.tokenize(chunk))
        words, found = np.arange(len(places)), [np.zeros(0, np.int64)]
        begun = np.full(len(words), numbers.get("", 0))
        while len(words) and keys:
            pairs, pair_of = np.unique(begun * len(terms) + places[words], return_inverse=True)
            halves = zip(*(each.tolist() for each in np.divmod(pairs, len(terms))), strict=True)
            longer = [numbers.get(beginnings[start] + terms[term], -1) for start, term in halves]
            begun = np.array(longer)[pair_of]
            words, begun = words[begun >= 0], begun[begun >= 0]
            found.append((begun << 32 | owners[words])[is_whole[begun]])
            words, begun = words[goes_on[words]] + 1, begun[goes_on[words]]
        return np.concatenate(found), len(chunk)

    parts, done = [np.zeros(0, np.int64)], 0
    for part, size in map_threads(search, chunks(texts)):
        parts.append(part + done)
        done += size
    both = np.unique(np.concatenate(parts))
    rows, ends = both & 0xFFFFFFFF, (both >> 32).searchsorted(np.arange(len(beginnings) + 1))
    return [rows[ends[numbers[key]] : ends[numbers[key] + 1]] for key in keys]


def _joined(tokens: Tokens) -> list[str]:
    pieces = np.flatnonzero(tokens.ids >= 0)
    terms, ends = tokens.terms(tokens.ids[pieces]), pieces.searchsorted(tokens.piece_offsets)
    return ["".join(terms[start:end]) for start, end in pairwise(ends.tolist())]
