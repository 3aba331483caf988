"""From a folded word that is not Han to the term that gets counted."""

import re
import threading
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import Stemmer

from wenheng.text.characters import SOFT_HYPHEN
from wenheng.text.language.function_words import ENGLISH_FUNCTION_WORDS
from wenheng.text.language.negations import ENGLISH_NEGATIONS

Value = TypeVar("Value")

_ENGLISH_WORD = re.compile(r"[a-z][a-z']{2,39}")
_UNSTEMMED = ENGLISH_FUNCTION_WORDS | ENGLISH_NEGATIONS
_UNSEEN = dict.fromkeys(map(ord, (SOFT_HYPHEN, "\N{VARIATION SELECTOR-16}")))
_MAX_REMEMBERED = 1 << 18

STEMMER_VERSION = ".".join(Stemmer.version().split(".")[:2])


class _ThreadsOwn(threading.local):
    """Threads cannot share a stemmer, and a forked child could inherit a lock on one held."""

    def __init__(self) -> None:
        self.stemmer = Stemmer.Stemmer("english", 0)


_own = _ThreadsOwn()


class Memo(dict[str, Value]):
    """A function's value for each string, worked out once. It is quicker than `lru_cache`."""

    def __init__(self, function: Callable[[str], Value]) -> None:
        self._function = function

    def __missing__(self, word: str) -> Value:
        if len(self) >= _MAX_REMEMBERED:
            self.clear()
        self[word] = value = self._function(word)
        return value


def _term(word: str, *, stem: bool) -> str:
    """Accents are composed, ligatures are spelled out, and an English word may lose its ending.

    No word stems to a function word: "willing" stays apart from "will".
    """
    term = word
    if not word.isascii():
        term = unicodedata.normalize("NFKC", word).translate(_UNSEEN) or word
    if stem and term not in _UNSTEMMED and _ENGLISH_WORD.fullmatch(term):
        stemmed = _own.stemmer.stemWord(term)
        term = term if stemmed in _UNSTEMMED else stemmed
    return term


TERM_TABLES = {stem: Memo(partial(_term, stem=stem)) for stem in (True, False)}
