"""From a folded word that is not Han to the term that gets counted."""

import re
import threading
import unicodedata

import Stemmer

from wenheng.text.characters import SOFT_HYPHEN
from wenheng.text.language.function_words import ENGLISH_FUNCTION_WORDS
from wenheng.text.language.negations import ENGLISH_NEGATIONS

_ENGLISH_WORD = re.compile(r"[a-z][a-z']{2,39}")
_UNSTEMMED = ENGLISH_FUNCTION_WORDS | ENGLISH_NEGATIONS
_UNSEEN = dict.fromkeys(map(ord, (SOFT_HYPHEN, "\N{VARIATION SELECTOR-16}")))
_MAX_REMEMBERED = 1 << 18

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()
STEMMER_VERSION = ".".join(Stemmer.version().split(".")[:2])


class TermTable(dict[str, str]):
    """Maps a folded word to its term, working each distinct word out once.

    Accents are composed, ligatures are spelled out, and with `stem` an English word loses its
    ending. No word stems to a function word: "willing" stays apart from "will".
    """

    def __init__(self, *, stem: bool) -> None:
        self.stem = stem

    def __missing__(self, word: str) -> str:
        term = word
        if not word.isascii():
            term = unicodedata.normalize("NFKC", word).translate(_UNSEEN) or word
        if self.stem and term not in _UNSTEMMED and _ENGLISH_WORD.fullmatch(term):
            with _stemmer_lock:
                stem = _stemmer.stemWord(term)
            term = term if stem in _UNSTEMMED else stem
        if len(self) >= _MAX_REMEMBERED:
            self.clear()
        self[word] = term
        return term


TERM_TABLES = {True: TermTable(stem=True), False: TermTable(stem=False)}
