"""The terms of a word that is not Han, chosen so that the ways of typing a name meet."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wenheng.text.analyzer import Analyzer
from wenheng.text.language.accents import unaccented
from wenheng.text.language.script import HAN_CLASS
from wenheng.text.lexicon import Lexicon
from wenheng.text.terms import TERM_TABLES

_HAN = re.compile(f"[{HAN_CLASS}]")
_ALL_HAN = re.compile(f"[{HAN_CLASS}]+")
# A number, or a run of anything but Han and ASCII's digits, spaces and punctuation.
_RUN = re.compile(f"[0-9]+(?:\\.[0-9]+)*|[^\\x00-&(-@[-`{{-\\x7f{HAN_CLASS}]+")
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_THOUSANDS = re.compile("(?<=[0-9]),(?=[0-9]{3})")
# That of L'Oréal or Xi'an, and not that of we'll.
_NAME_APOSTROPHE = re.compile(r"'(?!(?:s|t|d|m|ll|re|ve)\b)")
_JOINER = re.compile(r"(?<![0-9])[-_.&\s]|[-_.&\s](?![0-9])")
# From this many digits up, hyphens only group them, as in a telephone number. 3-5 is not 35.
_GROUPED_DIGITS = 7
_ACCENTED = [*range(0xC0, 0x500), *range(0x1E00, 0x2000)]

PLAIN_LETTERS = np.arange(_ACCENTED[-1] + 1, dtype=np.uint32)
"""By code point: a letter without its accent, and anything else as it is."""
PLAIN_LETTERS[_ACCENTED] = [ord(unaccented(chr(code))) for code in _ACCENTED]
_UNACCENTED = dict(enumerate(PLAIN_LETTERS.tolist())) | dict.fromkeys(range(0x300, 0x370))


class Forms(NamedTuple):
    """Of "iPhone-15": `plain` is "iphone15", and the `runs` are the terms of iphone and 15.

    `terms` are what a document that has it is indexed under: first the term of `plain`, then the
    runs, then the parts of camel case. `needed` are those that it has however it is spaced.
    """

    plain: str
    runs: tuple[str, ...]
    terms: tuple[str, ...]
    needed: tuple[str, ...]


def forms_of(spelling: str, analyzer: Analyzer) -> Forms:
    return _forms(spelling, analyzer.stem, analyzer.built_in)


@lru_cache(1 << 16)
def _forms(spelling: str, stem: bool, lexicon: Lexicon) -> Forms:
    if spelling.isascii() and spelling.isdigit():
        return Forms(spelling, (spelling,), (spelling,), (spelling,))
    term_of = TERM_TABLES[stem].__getitem__

    def fold(text: str) -> str:
        if text.isascii():
            text = text.lower()
        else:
            text = TERM_TABLES[False][lexicon.fold(text)].translate(_UNACCENTED)
        return _NAME_APOSTROPHE.sub("-", text) if "'" in text else text

    folded = _THOUSANDS.sub("", fold(spelling))
    if _ALL_HAN.fullmatch(folded):  # Han needs no words: it has pairs.
        return Forms(folded, (), (), ())
    plain = _JOINER.sub("", folded)
    if "-" in plain and sum(map(str.isdigit, plain)) >= _GROUPED_DIGITS:
        plain = plain.replace("-", "")
    whole, runs = term_of(plain), tuple(map(term_of, _RUN.findall(folded)))
    parted = _HUMP.sub(" ", spelling)
    pieces = _RUN.findall(_THOUSANDS.sub("", fold(parted))) if parted != spelling else ()
    humps = [term for piece in pieces if len(piece) > 1 and (term := term_of(piece)) not in runs]
    terms = (whole, *(part for part in (*runs, *humps) if part != whole))
    return Forms(plain, runs, terms, runs if len(runs) > 1 or _HAN.search(plain) else (whole,))
