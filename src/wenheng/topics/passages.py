"""What gets a topic: whole texts, or their clauses."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.text.analyzer import Analyzer
from wenheng.text.boilerplate import without_boilerplate
from wenheng.text.language.negations import CHINESE_NEGATIONS, ENGLISH_NEGATIONS
from wenheng.text.language.script import HAN_CLASS
from wenheng.vectors.options import Options

_CLAUSE_END = re.compile(
    rf"""[，。！？；!?;…～\n\r] | \\n                  # exports often leave a line end as \n
    | (?<!\d)[,~] | [,~](?!\d)                     # but not in 1,000 or 3~5
    | \.(?=[\s.{HAN_CLASS}]) | (?<=[{HAN_CLASS}])\.
    | (?<=[{HAN_CLASS}])[^\S\n]+(?=[{HAN_CLASS}])  # Chinese is often punctuated with spaces
    | \s(?=but\s)""",
    re.VERBOSE,
)

# Two passages are reposts if this share of the shorter one's pairs of characters is in the other.
_REPOST_OVERLAP = 0.7
_COMPARED_CHARACTERS = 1000
_UNIT = re.compile(rf"[{HAN_CLASS}]|[^\W{HAN_CLASS}]+")
# A longer passage nearly always has a subject, and is not worth the check.
_SHORT_ANSWER = 12


class Passages(NamedTuple):
    """`clean` has each passage without its boilerplate, and `rows` the position of its text."""

    typed: list[str]
    clean: list[str]
    rows: Array

    def distinct(self, positions: Iterable[int]) -> Iterator[int]:
        """These passages in turn, but for those that mostly repeat an earlier one."""
        seen: list[set[tuple[str, str]]] = []
        for position in positions:
            units = _UNIT.findall(self.clean[position][:_COMPARED_CHARACTERS].casefold())
            own = set(zip(units, units[1:] or [""], strict=False))
            if all(len(own & old) < _REPOST_OVERLAP * min(len(own), len(old)) for old in seen):
                seen.append(own)
                yield position


def without_empty_answers(passages: list[str], analyzer: Analyzer) -> list[str]:
    """Blanks those with only function words and negations, or 没有 would count under 没有筷子."""
    short = list({passage for passage in passages if len(passage) <= _SHORT_ANSWER})
    features = Options(analyzer, [True, *CHINESE_NEGATIONS, *ENGLISH_NEGATIONS]).features()
    sizes = (size for bag in features.bags(short) for size in np.diff(bag.offsets).tolist())
    empty = {passage for passage, size in zip(short, sizes, strict=True) if not size}
    return ["" if passage in empty else passage for passage in passages]


def passages_of(texts: list[str], *, clauses: bool) -> Passages:
    whole = Passages(texts, without_boilerplate(texts), np.arange(len(texts)))
    return clauses_of(whole) if clauses else whole


def clauses_of(texts: Passages) -> Passages:
    typed, clean, rows = [], [], []
    for row, (text, blanked) in enumerate(zip(texts.typed, texts.clean, strict=True)):
        start = 0
        for clause in map(str.strip, _CLAUSE_END.split(f"{blanked}\n")):
            if _UNIT.search(clause):
                start = blanked.find(clause, start)
                typed.append(text[start : start + len(clause)])
                clean.append(clause)
                rows.append(row)
                start += len(clause)
    return Passages(typed, clean, np.array(rows, np.int64))
