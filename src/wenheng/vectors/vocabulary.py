"""`Vocabulary`: the features that a model knows, each with a column, a spelling and its counts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array, narrowed, with_room
from wenheng.text.lexicon import Lexicon
from wenheng.text.strings import NO_STRINGS, Strings, StringTable
from wenheng.vectors import keys as layout
from wenheng.vectors.bag import Bag
from wenheng.vectors.vocabulary_kernels import (
    OCCURRENCES,
    TEXTS,
    add_keys,
    find_columns,
    rehash,
    tally,
)

# Room for the extras of a small job, which would otherwise have to copy the whole table.
_SPARE_WORDS = 1 << 15
# Most of a bag's keys are repeats, so room for all of them would spread the tables thin.
_NEW_AT_A_TIME = 1 << 12


class Tally(NamedTuple):
    """The distinct features of some texts, and their counts as `Vocabulary` has them."""

    keys: Array
    extras: Strings
    spellings: Strings
    counts: Array
    text_count: int


class Vocabulary:
    """Columns are given in order of first appearance, and never change.

    Word ids in `keys` are the lexicon's, or from its size up, positions in `extras`. Any number of
    threads may `find`, while none adds.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.text_count = 0
        # The occurrences of every feature in those texts, which `select` does not lower.
        self.occurrences = 0
        self._size = 0
        self._first_extra = lexicon.size
        self._extras = StringTable()
        self._by_word = np.zeros(self._first_extra + _SPARE_WORDS, np.int32)
        self._hashed = 0
        self._slots = np.zeros((16, 2), np.int64)
        self._keys = np.zeros(0, np.int64)
        self._tallies = np.zeros((0, 2), np.int64)
        self._spellings = [NO_STRINGS]

    @classmethod
    def of(cls, lexicon: Lexicon, bags: Iterable[Bag]) -> Vocabulary:
        """The features and summed counts of these bags, in memory that does not grow with them."""
        vocabulary = cls(lexicon)
        for bag in bags:
            vocabulary.add(bag)
        return vocabulary

    def __len__(self) -> int:
        return self._size

    @property
    def keys(self) -> Array:
        return self._keys[: self._size]

    @property
    def kinds(self) -> Array:
        """Each column's kind of feature; see `keys`."""
        return self.keys >> layout.KIND_SHIFT

    @property
    def extras(self) -> Strings:
        return self._extras.strings

    @property
    def df(self) -> Array:
        """In how many of the `text_count` texts each feature occurs."""
        return self._tallies[: self._size, TEXTS]

    @property
    def totals(self) -> Array:
        """How often each feature occurs in all."""
        return self._tallies[: self._size, OCCURRENCES]

    @property
    def mean_length(self) -> float:
        """A text's mean number of features, for BM25."""
        return max(self.occurrences, 1) / max(self.text_count, 1)

    @property
    def spellings(self) -> Strings:
        """Each feature as it was first typed."""
        if len(self._spellings) > 1:
            self._spellings = [Strings.join(self._spellings)]
        return self._spellings[0]

    def find(self, bag: Bag) -> Array:
        """Each entry's int32 column, or -1. The vocabulary does not change."""
        return self.find_keys(bag.keys, bag.tokens.extras)

    def find_keys(self, keys: Array, extras: Strings) -> Array:
        """`find` for keys whose word ids beyond the lexicon stand for `extras`."""
        numbers = self._extras.find(extras)
        return find_columns(self._by_word, self._slots, keys, numbers, self._first_extra)

    def add(self, bag: Bag) -> Array:
        """Learn the bag's features and counts. Returns each entry's int32 column."""
        columns, introduced = self._admit(bag.keys, bag.tokens.extras)
        self._spellings.append(bag.spellings(introduced))
        self.occurrences += tally(self._tallies, columns, bag.counts)
        self.text_count += len(bag)
        return columns

    def add_words(self, terms: Sequence[str], spellings: Sequence[str] | None = None) -> Array:
        """Give columns to words from `Analyzer.term_of`, such as synonyms. Counts nothing."""
        strings = Strings.of(terms)
        columns, introduced = self._admit(*self.lexicon.word_ids(strings))
        self._spellings.append((Strings.of(spellings) if spellings else strings).take(introduced))
        return columns

    def merge(self, other: Vocabulary) -> Array:
        """Add another's features and counts, as if its texts came next. Returns its new columns."""
        counts = other._tallies[: len(other)]
        self.occurrences += other.occurrences - int(other.totals.sum())  # Those `select` left out.
        return self.add_tally(
            Tally(other.keys, other.extras, other.spellings, counts, other.text_count)
        )

    def add_tally(self, other: Tally) -> Array:
        """`merge`, for the features of one chunk."""
        columns, introduced = self._admit(other.keys, other.extras)
        self._spellings.append(other.spellings.take(introduced))
        self._tallies[columns] += other.counts
        self.text_count += other.text_count
        self.occurrences += int(other.counts[:, OCCURRENCES].sum())
        return columns

    def select(self, columns: Array) -> Vocabulary:
        """A vocabulary of these distinct columns alone, in this order, with their counts."""
        return Vocabulary.from_arrays(self.lexicon, self.to_arrays(columns))

    def terms(self, columns: Array | None = None) -> list[str]:
        """The folded form of each feature. With its kind, that identifies it on any machine."""
        keys = self.keys if columns is None else self.keys[columns]
        return _key_terms(keys, partial(self.lexicon.word_terms, extras=self.extras))

    def to_arrays(self, columns: Array | None = None) -> dict[str, Array]:
        """Arrays that stand alone: word ids in the keys are positions in a list of strings."""
        columns = np.arange(self._size) if columns is None else columns
        keys = self.keys[columns]
        kinds = keys >> layout.KIND_SHIFT
        is_word, is_pair = kinds == layout.WORD, kinds == layout.WORD_PAIR
        ids = [keys[is_word], *pair_ids(keys[is_pair])]
        used, positions = np.unique(np.concatenate(ids), return_inverse=True)
        keys[is_word], lefts, rights = np.split(positions, np.cumsum([len(ids[0]), len(ids[1])]))
        keys[is_pair] = pair_keys(lefts, rights)
        return {
            "vocabulary.keys": keys,
            "vocabulary.tallies": narrowed(self._tallies[columns]),
            "vocabulary.sums": np.array([self.text_count, self.occurrences], np.int64),
            **self.lexicon.word_terms(used, self.extras).pack("vocabulary.words"),
            **self.spellings.take(columns).pack("vocabulary.spellings"),
        }

    @classmethod
    def from_arrays(cls, lexicon: Lexicon, arrays: dict[str, Array]) -> Vocabulary:
        """Undo `to_arrays`. Other entries of `arrays` are ignored."""
        ids, extras = lexicon.word_ids(Strings.unpack(arrays, "vocabulary.words"))
        keys = arrays["vocabulary.keys"].copy()
        kinds = keys >> layout.KIND_SHIFT
        is_word, is_pair = kinds == layout.WORD, kinds == layout.WORD_PAIR
        keys[is_word] = ids[keys[is_word]]
        keys[is_pair] = pair_keys(*(ids[side] for side in pair_ids(keys[is_pair])))
        vocabulary = cls(lexicon)
        vocabulary._reserve(len(keys), int(np.count_nonzero(~is_word)))
        vocabulary._admit(keys, extras)
        vocabulary._tallies[: len(keys)] = arrays["vocabulary.tallies"]
        vocabulary._spellings = [Strings.unpack(arrays, "vocabulary.spellings")]
        vocabulary.text_count, vocabulary.occurrences = arrays["vocabulary.sums"].tolist()
        return vocabulary

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary.from_arrays, (self.lexicon, self.to_arrays())

    def _admit(self, keys: Array, extras: Strings) -> tuple[Array, Array]:
        """Each key's column, and the entries that brought new columns."""
        numbers = self._extras.add(extras)
        self._by_word = with_room(self._by_word, self._first_extra + len(self._extras))
        columns, introduced, done = np.empty(len(keys), np.int32), [np.zeros(0, np.int64)], 0
        while done < len(keys):
            room = min(len(keys) - done, _NEW_AT_A_TIME)
            self._reserve(room, room)
            tables, new_keys = (self._by_word, self._slots), self._keys[self._size :][:room]
            entries, count = add_keys(
                *tables,
                keys[done:],
                numbers,
                self._first_extra,
                columns[done:],
                new_keys,
                self._size,
            )
            self._size += len(entries)
            self._hashed += int(np.count_nonzero(new_keys[: len(entries)] > layout.WORD_MASK))
            introduced.append(done + entries)
            done += count
        return columns, np.concatenate(introduced)

    def _reserve(self, more_keys: int, more_hashed: int) -> None:
        self._keys = with_room(self._keys, self._size + more_keys)
        self._tallies = with_room(self._tallies, self._size + more_keys)
        needed = 2 * (self._hashed + more_hashed)
        if needed > len(self._slots):
            self._slots = rehash(self._slots, 1 << needed.bit_length())


def _key_terms(keys: Array, word_terms: Callable[[Array], Strings]) -> list[str]:
    """The folded form of each key. A word pair has a space between its words."""
    terms = np.empty(len(keys), object)
    kinds = keys >> layout.KIND_SHIFT
    terms[kinds == layout.WORD] = word_terms(keys[kinds == layout.WORD]).tolist()
    sides = (word_terms(ids).tolist() for ids in pair_ids(keys[kinds == layout.WORD_PAIR]))
    terms[kinds == layout.WORD_PAIR] = list(map(" ".join, zip(*sides, strict=True)))
    for kind, length, bits in (
        (layout.CHAR, 1, layout.CHAR_BITS),
        (layout.CHAR_PAIR, 2, layout.CHAR_BITS),
        (layout.LETTER_TRIPLE, 3, layout.TRIPLE_BITS),
    ):
        codes = keys[kinds == kind, None] >> bits * np.arange(length)[::-1] & (1 << bits) - 1
        offsets = np.arange(len(codes) + 1) * length
        terms[kinds == kind] = Strings(codes.astype(np.uint32).ravel(), offsets).tolist()
    return list(terms)


def pair_ids(keys: Array) -> tuple[Array, Array]:
    return keys >> layout.WORD_BITS & layout.WORD_MASK, keys & layout.WORD_MASK


def pair_keys(lefts: Array, rights: Array) -> Array:
    keys: Array = layout.WORD_PAIR << layout.KIND_SHIFT | lefts << layout.WORD_BITS | rights
    return keys
