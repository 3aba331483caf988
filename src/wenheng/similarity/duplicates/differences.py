"""Where two texts with unequal normal forms differ, and what kind of word stands there."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import numpy as np
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from wenheng.core.arrays import Array
from wenheng.similarity.duplicates import credits, layout
from wenheng.text.analyzer import DEFAULT_ANALYZER
from wenheng.text.characters import CLASS_SHIFT, TERM_CHARACTERS
from wenheng.text.language import negations, numbers
from wenheng.text.lexicon import lexicon
from wenheng.text.pieces import HAN_WORD, LETTER_WORD
from wenheng.text.strings import code_points

# The most telling first.
Kind = Literal["number", "negation", "name", "word", "addition"]

# Only so many characters from the first difference on are aligned, and so many places are named.
_ALIGNED = 2000
_PLACES = 8
# Fewer equal characters than this in a row are chance.
_ANCHOR = 3
# The characters on each side of a place that are segmented with it.
_CONTEXT = 24
_NEGATIONS = negations.CHINESE_NEGATIONS | negations.ENGLISH_NEGATIONS
_UNITS = numbers.UNIT_CHARACTERS
_NEGATING_PREFIXES = ("un", "in", "im", "ir", "il", "dis", "non")
_NUMBER_WORDS = frozenset().union(
    numbers.CHINESE_DATES,
    numbers.ENGLISH_AMOUNTS,
    numbers.ENGLISH_MONTHS - {"may"},
    numbers.ENGLISH_WEEKDAYS,
    numbers.ENGLISH_RELATIVE_DATES,
)


class Difference(NamedTuple):
    """Why two texts both stay: what each has, as typed, in a place where they differ."""

    kind: Kind
    left: str
    right: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.left or '∅'} ≠ {self.right or '∅'}"


class _Word(NamedTuple):
    text: str
    is_name: bool


class Wording:
    """A text's normal form, and the way back from a place in it to the text as typed."""

    def __init__(self, typed: str) -> None:
        self._typed, (self._plain,) = typed, layout.plain_texts([typed])
        self._credits = credits.find_credits(self._plain) if credits.has_cue(self._plain) else []
        self.dateline = credits.dateline(self._credits)
        self.marked = layout.without_idle_marks(credits.cut_out(self._plain, self._credits))
        self.form = layout.without_pauses(self.marked)

    def dateline_beyond(self, other: Wording) -> str:
        """As typed, the last place or day of the dateline that the other's lacks."""
        spans = [span for part, span in self.dateline.items() if part not in other.dateline]
        if not spans:
            return ""
        terms = _terms_in(self._typed)[slice(*np.searchsorted(_terms_in(self._plain), spans[-1]))]
        return self._typed[terms[0] : terms[-1] + 1]

    def words_at(self, place: range) -> tuple[range, list[_Word]]:
        """A place in the form, widened to whole words; and those words."""
        start = max(place.start - _CONTEXT, 0)
        tokens = DEFAULT_ANALYZER.tokenize([self.form[start : place.stop + _CONTEXT]])
        bounds = (tokens.bounds + start).tolist()
        first, last = bisect_right(bounds, place.start) - 1, bisect_left(bounds, place.stop)
        words = []
        for piece in range(first, last):
            text, number = self.form[bounds[piece] : bounds[piece + 1]], tokens.ids[piece]
            is_name = tokens.kinds[piece] == LETTER_WORD and text.istitle()
            if tokens.kinds[piece] == HAN_WORD:
                is_unlisted = number >= tokens.lexicon.size
                is_name = is_unlisted or tokens.lexicon.word_class[number] in credits.NAME_CLASSES
            words.append(_Word(text.lower(), bool(is_name) and len(text) > 1))
        return range(bounds[first], bounds[last]), words

    def typed_at(self, place: range) -> str:
        """A place in the form as typed, with any marks at its ends that the form has there."""
        if not place:
            return ""
        in_form, in_typed = self._term_positions
        first, last = np.searchsorted(in_form, (place.start, place.stop)).tolist()
        before = in_typed[first - 1] + 1 if first else 0
        after = in_typed[last] if last < len(in_typed) else len(self._typed)
        if first == last:
            return self._typed[before:after].strip()
        start = in_typed[first] - (in_form[first] - place.start)
        end = in_typed[last - 1] + (place.stop - in_form[last - 1])
        return self._typed[max(start, before) : min(end, after)].strip()

    @cached_property
    def _term_positions(self) -> tuple[Array, Array]:
        """Where each of the form's term characters is: in the form, and in the typed text."""
        in_plain = _terms_in(self._plain)
        is_kept = np.ones(len(in_plain), bool)
        for credit in self._credits:
            is_kept[slice(*np.searchsorted(in_plain, credit.span()))] = False
        return _terms_in(self.form), _terms_in(self._typed)[is_kept]


def find_difference(left: Wording, right: Wording) -> Difference | None:
    """The most telling of the first few differences, or None if the forms agree."""
    if left.form == right.form:
        if pause := layout.telling_pause(left.marked, right.marked):
            place, is_denial = range(pause[0], pause[0]), pause[1]
            difference = _described(left, right, place, place)
            return difference._replace(kind="negation") if is_denial else difference
        if (ours := left.dateline_beyond(right)) and (theirs := right.dateline_beyond(left)):
            return Difference("number" if any(map(str.isdigit, ours)) else "name", ours, theirs)
    found = (_described(left, right, *places) for places in _places(left.form, right.form))
    return min(found, key=lambda difference: get_args(Kind).index(difference.kind), default=None)


def _terms_in(text: str) -> Array:
    return np.flatnonzero(lexicon().table.take(code_points(text)) >> CLASS_SHIFT & TERM_CHARACTERS)


def _places(left: str, right: str) -> Iterator[tuple[range, range]]:
    """What lies between the first runs that the two have in common."""
    start = Prefix.similarity(left, right)
    left, right = left[start:], right[start:]
    same_end = Postfix.similarity(left, right)
    left, right = (text[: len(text) - same_end][:_ALIGNED] for text in (left, right))
    blocks = Levenshtein.editops(left, right).as_matching_blocks()
    anchors = [block for block in blocks if block.size >= _ANCHOR or not block.size]
    left_done = right_done = 0
    for block in anchors[:_PLACES]:  # An empty block closes the list.
        if block.a > left_done or block.b > right_done:
            yield (
                range(start + left_done, start + block.a),
                range(start + right_done, start + block.b),
            )
        left_done, right_done = block.a + block.size, block.b + block.size


def _described(left: Wording, right: Wording, ours: range, theirs: range) -> Difference:
    def widened(before: int, after: int) -> Iterator[tuple[range, list[_Word]]]:
        for side, place in ((left, ours), (right, theirs)):
            yield side.words_at(
                range(max(place.start - before, 0), min(place.stop + after, len(side.form)))
            )

    def whole_words(margin: int, extra: int) -> list[tuple[range, list[_Word]]]:
        """Both sides with the same surroundings, since a word of one may end inside the other's."""
        pairs = list(zip((ours, theirs), widened(margin, max(margin, extra)), strict=True))
        before = max(place.start - wide.start for place, (wide, _) in pairs)
        return list(widened(before, max(wide.stop - place.stop for place, (wide, _) in pairs)))

    (old_place, old), (new_place, new) = whole_words(0, 0)
    kind = _kind(old, new)
    changed = left.form[ours.start : ours.stop] + right.form[theirs.start : theirs.stop]
    if not len(_terms_in(changed)):  # A mark says little without the words beside it.
        (old_place, old), (new_place, new) = whole_words(1, 0)
        kind = "number" if any(map(_is_number, old + new)) else "word"
    elif left.form[ours.start - 1 : ours.start].isdigit() and not changed.strip(_UNITS):
        (old_place, _), (new_place, _) = whole_words(1, 0)
        kind = "number"
    elif kind == "negation" and not (old and new):  # Show what is denied.
        (old_place, _), (new_place, _) = whole_words(0, 1)
    return Difference(kind, left.typed_at(old_place), right.typed_at(new_place))


def _kind(old: list[_Word], new: list[_Word]) -> Kind:
    gone = [word for word in old if word not in new]
    come = [word for word in new if word not in old]
    if any(map(_is_number, gone + come or old)):
        return "number"
    if _count_negations(gone, come) != _count_negations(come, gone):
        return "negation"
    if any(word.is_name for word in gone) and any(word.is_name for word in come):
        return "name"
    is_one_sided = bool(gone) != bool(come)
    adds_terms = len(_terms_in("".join(word.text for word in gone + come))) > 0
    return "addition" if is_one_sided and adds_terms else "word"


def _is_number(word: _Word) -> bool:
    text = word.text
    counted = text.lstrip(numbers.NUMBER_PREFIXES).rstrip(_UNITS)
    return (
        any(map(str.isdigit, text))
        or text in _NUMBER_WORDS
        or (bool(counted) and not counted.strip(numbers.NUMERALS))
        or (text[0] in numbers.PLAIN_NUMERALS and not word.is_name)
    )


def _count_negations(words: list[_Word], others: list[_Word]) -> int:
    denied = {prefix + other.text for other in others for prefix in _NEGATING_PREFIXES}
    return sum(
        text in _NEGATIONS
        or text in denied
        or (
            text not in negations.NOT_NEGATIONS
            and not set(text).isdisjoint(negations.PLAIN_NEGATING_CHARACTERS)
        )
        for text, _ in words
    )
