"""Other words for those of a query: the user's synonyms, and numbers written the other way."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from wenheng.search.ranking.spellings import forms_of
from wenheng.text.analyzer import Analyzer
from wenheng.text.language.numbers import NUMERALS
from wenheng.text.language.script import HAN_CLASS
from wenheng.text.synonyms import CILIN, Groups, SynonymList, read_synonyms

_ONES = ("", *"一二三四五六七八九")
_TENS = ("", "十", *(f"{digit}十" for digit in _ONES[2:]))
_IN_HAN = {str(number): _TENS[number // 10] + _ONES[number % 10] for number in range(1, 100)}
_RESPELLED = _IN_HAN | {han: digits for digits, han in _IN_HAN.items()}
# What is named by its number. Any character would make 3星 of 三星, and 1个 of every 一个.
_NUMBERED = "局厂所院中校建冶矿队团师军区号期届路街巷楼层班章级"
_FIGURE = f"[0-9.{NUMERALS}]"
_NUMBER = re.compile(f"({_FIGURE}(?<!{_FIGURE}.){_FIGURE}?{_FIGURE}?)([{_NUMBERED}])")
_HAN = re.compile(f"[{HAN_CLASS}]")


def renumbered(query: str) -> list[str]:
    """十一局 for 中铁11局, and the reverse. One digit says little, so 中铁四局 gives 铁4局."""
    others = []
    for found in _NUMBER.finditer(query):
        if other := _RESPELLED.get(found[1]):
            before = query[max(found.start() - 1, 0) : found.start()]
            is_small = len(other) == len(found[1]) == 1
            others.append((before if is_small and _HAN.match(before) else "") + other + found[2])
    return others


class QuerySynonyms:
    """A word in several groups has the synonyms of them all."""

    def __init__(self, analyzer: Analyzer, groups: Groups) -> None:
        self._analyzer = analyzer
        words = list(dict.fromkeys(chain.from_iterable(groups)))
        keys = ("".join(self._keys(pieces)) for pieces in analyzer.segment_many(words))
        key_of = dict(zip(words, keys, strict=True))
        self._longest = max(map(len, key_of.values()), default=0)
        self._others: dict[str, list[str]] = defaultdict(list)
        for group in groups:
            for key in {key_of[word] for word in group} - {""}:
                self._others[key] += [word for word in group if key_of[word] != key]

    def of(self, query: str) -> list[str]:
        keys = self._keys(self._analyzer.segment(query))
        found = (self._others.get(stretch, ()) for stretch in self._stretches(keys))
        return list(dict.fromkeys(chain.from_iterable(found)))

    def _keys(self, pieces: list[str]) -> list[str]:
        """Each piece that is a word, in a form that its other spellings share."""
        forms = (
            forms_of(piece, self._analyzer) for piece in pieces if any(map(str.isalnum, piece))
        )
        return [form.terms[0] if form.terms else form.plain for form in forms]

    def _stretches(self, keys: list[str]) -> Iterator[str]:
        """Runs of whole pieces, and both halves of a Han compound such as 电脑价格."""
        for first, key in enumerate(keys):
            if not key.isascii():
                yield from (half for at in range(2, len(key) - 1) for half in (key[:at], key[at:]))
            stretch = ""
            for following in keys[first : first + self._longest]:
                stretch += following
                yield stretch


def query_synonyms(analyzer: Analyzer, synonyms: SynonymList) -> QuerySynonyms:
    is_cilin = isinstance(synonyms, str) and synonyms == CILIN  # Too long to hash for each query.
    return _prepared(analyzer, None if is_cilin else read_synonyms(synonyms))


@lru_cache(maxsize=4)
def _prepared(analyzer: Analyzer, groups: Groups | None) -> QuerySynonyms:
    return QuerySynonyms(analyzer, read_synonyms(CILIN) if groups is None else groups)
