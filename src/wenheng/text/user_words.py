"""The user's own words, from a list or from files in jieba's format."""

import csv
import re
from collections.abc import Iterable
from functools import lru_cache

from wenheng.core.atomic import StrPath
from wenheng.core.decoding import read_text
from wenheng.core.errors import InputError
from wenheng.text.language.script import HAN_CLASS
from wenheng.text.lexicon import Lexicon
from wenheng.text.lexicon.trie import Trie, build_trie
from wenheng.text.lexicon.word_classes import WORD_CLASSES
from wenheng.text.strings import Strings

MAX_WORD_LENGTH = 200

# A word, then perhaps a frequency and a tag in either order. Neither matters: the word wins.
# A last lower-case word is a tag if it is one of jieba's, or beside a frequency or after an
# ideograph, so that "machine learning" stays whole.
# Tabs and commas are how a spreadsheet saves the same columns.
_ENTRY = re.compile(
    rf"""(?P<cell>[^\t]+?)\s*\t\s*(?:[\d.]+|[a-zA-Z]+)(?:\s+\S+)?
      | (?P<counted>.+?)\s+(?:\d+\s+(?:[a-z]+|[A-Z]+)|[a-z]{{1,2}}\s+\d+)
      | (?P<tagged>.*[{HAN_CLASS}])
        (?:\s+[a-z]+(?:\s+\d+)? | ,\d*(?:,[a-z]*)?)
      | (?P<plain>.+?)(?:\s+(?:\d+|eng|{"|".join(WORD_CLASSES)}))?""",
    re.VERBOSE,
)
# As `wenheng words` writes it, whatever columns a spreadsheet has then taken away.
_TABLE_HEADER = re.compile(r'"?word"?([,;\t])"?(?:count|texts|share|word_class)\b')
# One of its rows, where the header was deleted too.
_TABLE_ROW = re.compile(r"[^,;\t]+([,;\t])\d+\1\d+\1[\d.,]+\1[a-z]+")


def read_words(path: StrPath) -> list[str]:
    """The words of a file with `word [frequency] [tag]` on each line, or of a table of counts."""
    words, lines = [], read_text(path).splitlines()
    if lines and (first := _TABLE_HEADER.match(lines[0]) or _TABLE_ROW.fullmatch(lines[0])):
        rows = lines[1:] if first.re is _TABLE_HEADER else lines
        return [row[0] for row in csv.reader(rows, delimiter=first[1]) if row]
    for number, line in enumerate(lines, 1):
        line = line.removeprefix("\ufeff").strip()  # Files that were joined keep their BOMs.
        if len(line) > MAX_WORD_LENGTH:
            raise InputError(
                "{path}, line {number}: too long for a word; write one word a line",
                path=path,
                number=number,
            )
        if entry := _ENTRY.fullmatch(line):
            words.append(entry["cell"] or entry["counted"] or entry["tagged"] or entry["plain"])
    return words


def clean_words(words: Iterable[str]) -> tuple[str, ...]:
    """Distinct words in a fixed order, without the spaces around them."""
    if isinstance(words, str) or not isinstance(words, Iterable):
        raise InputError("words takes a list of words; pass a file as dictionaries=[path]")
    cleaned = set()
    for word in words:
        if not isinstance(word, str) or len(word) > MAX_WORD_LENGTH:
            raise InputError(
                "a user word is a string of at most {most} characters, not {word!r:.40}",
                most=MAX_WORD_LENGTH,
                word=word,
            )
        cleaned.add(word.strip())
    return tuple(sorted(cleaned - {""}))


@lru_cache(maxsize=8)
def user_trie(words: tuple[str, ...], built_in: Lexicon) -> Trie:
    """The words that win over the lexicon: the user's, and the dictionary's mixed ones."""
    typed = Strings.of(words)
    folded = Strings(built_in.fold_codes(typed.codes), typed.offsets).tolist()
    return build_trie(Strings.of(list(dict.fromkeys(folded + built_in.mixed_words.tolist()))))
