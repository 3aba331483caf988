"""The words and phrases that a job leaves out."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.atomic import StrPath
from wenheng.core.columns import in_order
from wenheng.core.decoding import read_text
from wenheng.core.errors import InputError
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import as_text
from wenheng.text.language.function_words import ENGLISH_FUNCTION_WORDS
from wenheng.text.language.script import HAN_CLASS
from wenheng.text.lexicon.trie import build_trie
from wenheng.text.pieces import SKIPPED
from wenheng.text.stop_word_kernels import mark_phrases
from wenheng.text.strings import Strings, StringTable
from wenheng.text.tokens import Tokens

StopList = bool | StrPath | Iterable[str | bool | PathLike[str]]
"""What `stop_words=` takes: words and phrases, a file, or True for the function words.

A list may hold True and `Path` objects beside its words.
"""

BUILT_IN = "builtin"
# A Chinese phrase holds no space, so one between Han characters parts two entries.
_SEPARATORS = rf"(?m)^# .*|[\r\n\t，、；;]|(?<!\d),|,(?!\d)|(?<=[{HAN_CLASS}])\s+(?=[{HAN_CLASS}])"


def read_stop_words(given: StopList | None) -> list[str | bool]:
    """The distinct words and phrases, after True if the function words are wanted too."""
    if given is None or isinstance(given, bool | np.bool_):
        return [True] if given else []
    if isinstance(given, str | PathLike):
        return [True] if given == BUILT_IN else read_stop_words(_file_entries(given))
    if not isinstance(given, Iterable) or isinstance(given, bytes):
        raise InputError(
            "is {given!r:.40}; give a list, a file or True", given=given, about="stop_words"
        )
    entries: set[str | bool] = set()
    for entry in given if isinstance(given, set | frozenset) else in_order(given, "stop words"):
        is_word = not isinstance(entry, bool | PathLike)
        entries.update([as_text(entry).strip()] if is_word else read_stop_words(entry))
    return sorted(entries - {""}, key=lambda entry: "" if entry is True else entry)


def _file_entries(path: StrPath) -> list[str]:
    if not Path(path).exists():
        raise InputError(
            "is {path!r:.80}, and there is no such file; "
            "give a list of words in a file, or {name!r}",
            path=str(path),
            name=BUILT_IN,
            about="stop_words",
        )
    # A spreadsheet may have quoted its cells.
    return [entry.strip().strip('"') for entry in re.split(_SEPARATORS, read_text(path))]


class StopWords:
    """Entries from `read_stop_words`, ready to be found in any chunk.

    A word matches by its term, so "cars" stops "car". A phrase matches whole pieces by their folded
    spelling. With `words_only`, as in a vectorizer of format 1, no phrase matches, and a stop
    word's characters still count.
    """

    def __init__(
        self, analyzer: Analyzer, entries: list[str | bool], words_only: bool = False
    ) -> None:
        self.entries, self.words_only, self._analyzer = entries, words_only, analyzer
        words, built_in = [entry for entry in entries if isinstance(entry, str)], analyzer.built_in
        # The words as given are for ready tokens, which are not folded.
        ids, extras = built_in.word_ids(Strings.of(list({*words, *map(analyzer.term_of, words)})))
        self._listed = built_in.is_function_word & (True in entries)
        self._listed[ids[ids < built_in.size]] = True
        self._unlisted = StringTable()
        self._unlisted.add(extras)
        if True in entries:
            self._unlisted.add(Strings.of(list(ENGLISH_FUNCTION_WORDS)))
        folded = Strings.of(list({built_in.fold(word) for word in words if not words_only}))
        unlisted = folded.tolist(np.flatnonzero(built_in.find(folded) < 0))
        phrases = [word for word in unlisted if not (word.isascii() and word.isalnum())]
        self._phrases = build_trie(Strings.of(phrases)) if phrases else None

    def __reduce__(self) -> tuple[Any, ...]:
        # Its tables go by lexicon ids, which are never stored.
        return StopWords, (self._analyzer, self.entries, self.words_only)

    def by_id(self, extras: Strings) -> Array:
        """For each word id of a chunk with these extras, whether it is a stop word."""
        return np.concatenate([self._listed, self._unlisted.find(extras) >= 0])

    def pieces(self, tokens: Tokens) -> Array:
        """Whether each piece is a stop word or lies in a stop phrase."""
        stopped: Array = self.by_id(tokens.extras)[tokens.ids] & (tokens.ids >= 0)
        if self._phrases:
            mark_phrases(self._phrases, tokens.folded, tokens.piece_offsets, tokens.bounds, stopped)
        return stopped

    def drop(self, tokens: Tokens, *, characters: bool = False) -> None:
        """Take the stop words out of the chunk's terms, and perhaps its characters, in place."""
        stopped = self.pieces(tokens)
        tokens.ids[stopped & (tokens.ids >= 0)] = SKIPPED
        if characters and not self.words_only:
            tokens.classes[stopped.repeat(np.diff(tokens.bounds))] = 0
